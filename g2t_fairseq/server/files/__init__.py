"""A file that someone has opened on the page, from its upload to its sheet."""
