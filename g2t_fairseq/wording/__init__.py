"""What predicates mean, as sentences with slots."""
