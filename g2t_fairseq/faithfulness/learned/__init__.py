"""The learned checker. This is the only part of `faithfulness` that needs torch."""
