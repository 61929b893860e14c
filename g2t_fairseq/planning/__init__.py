"""Which facts each sentence has, and in which order. It knows no model's tokens."""
