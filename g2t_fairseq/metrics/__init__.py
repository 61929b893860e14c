"""Measures for sets of descriptions. No torch."""
