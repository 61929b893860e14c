"""From a trained network to candidate texts."""
