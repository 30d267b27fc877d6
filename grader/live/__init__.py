"""Checking answers in a notebook that is running, with the code that will grade them."""
