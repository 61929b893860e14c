"""The layers that are trained."""
