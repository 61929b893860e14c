"""Drafting a wording for a user's data, which they then review."""
