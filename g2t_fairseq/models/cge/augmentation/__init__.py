"""Extra training examples, which teach a model what to do with facts that it has never seen."""
