"""The backbone and its adapters."""
