"""Answers that cannot be copied: data of each student's own, and a second run on hidden data."""
