"""The way through: one submission from file to grade, and a class into an output folder."""
