"""Classify whole texts."""
