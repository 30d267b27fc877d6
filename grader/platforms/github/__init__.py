"""GitHub Actions: an assignment's repository, and what a run of its workflow shows."""
