"""Barzilay and Lapata's entity grid, its baselines and its experiments. Imports no torch."""
