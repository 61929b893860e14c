"""From models and graphs to sets of texts."""
