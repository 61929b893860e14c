"""Checking that a text says what its graph says."""
