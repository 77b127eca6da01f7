"""What a puzzle, a position and an answer are, as plain data."""
