"""The mathematics of the course."""
