"""Answers as plain data, and how draws and numbers are read from them."""
