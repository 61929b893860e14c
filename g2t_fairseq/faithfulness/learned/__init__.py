"""The learned checker. Only `network`, which trains and converts it, needs torch."""
