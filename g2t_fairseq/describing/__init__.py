"""From graphs to checked sets of texts: the loop, and `Describer`."""
