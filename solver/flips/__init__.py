"""Shortest permitted flip sequences, and hints for the Triangulation Maze."""
