"""Reading graphs from files and Python objects."""
