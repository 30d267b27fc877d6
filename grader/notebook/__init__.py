"""A notebook's source: its cells, the files that hold them, and what its code shows."""
