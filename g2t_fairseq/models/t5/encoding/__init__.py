"""From plans and texts to tokens, and back. None of it needs torch."""
