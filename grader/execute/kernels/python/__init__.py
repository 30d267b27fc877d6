"""Our code inside a Python kernel."""
