"""For the author of an assignment: a folder to start from, and the checks before release."""
