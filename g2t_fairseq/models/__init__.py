"""The model families, a folder each, and the protocol through which everything uses them."""
