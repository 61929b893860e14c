"""The compact family: a graph encoder and a decoder that copies names, trained from scratch."""
