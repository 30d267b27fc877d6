"""The local page in which an instructor marks by hand."""
