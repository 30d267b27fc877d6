"""One graded notebook, in the forms that CI systems and course platforms read."""
