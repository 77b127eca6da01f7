"""Hints for a position of the Triangulation Maze."""
