"""Puzzles and moves, from the forms in which people bring them. Nothing here opens a file."""
