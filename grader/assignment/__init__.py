"""Assignments: the folder format, the answer key, and the notebooks made from them."""
