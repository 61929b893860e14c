"""Naming entities, and ranking and choosing their facts."""
