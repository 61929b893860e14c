"""From a trained network to texts."""
