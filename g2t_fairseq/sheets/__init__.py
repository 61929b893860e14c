"""A table in, and the same table out with a description in each row."""
