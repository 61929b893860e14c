"""`g2t serve`: the models behind HTTP, and a page that turns a file into reviewed texts."""
