"""What every other folder shares: records, graphs, names, settings, limits and errors."""
