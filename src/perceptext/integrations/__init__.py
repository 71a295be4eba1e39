"""Thin adaptors to other libraries. Each is imported only by its users."""
