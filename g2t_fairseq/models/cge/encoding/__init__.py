"""From graphs and texts to tokens, and back."""
