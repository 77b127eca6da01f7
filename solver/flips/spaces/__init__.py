"""Flip spaces: the triangles that a triangulation can hold, and the flips between them."""
