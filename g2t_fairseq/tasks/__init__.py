"""The fairseq task, its dataset and its checkpoints."""
