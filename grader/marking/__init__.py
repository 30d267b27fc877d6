"""What the instructor decides by hand: marks, and the names of answers."""
