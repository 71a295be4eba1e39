"""Metrics, explanations and the HTML report."""
