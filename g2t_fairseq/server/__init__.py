"""`g2t serve`: the models behind HTTP, and a page from which to try them."""
