"""Records, readers, and the way from text to tokens and back. No torch."""
