"""Classroom 50: the autograder that a teacher publishes, and the result that it writes."""
