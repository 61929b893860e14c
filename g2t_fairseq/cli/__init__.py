"""The `g2t` command: argument parsing and printing, a file per command."""
