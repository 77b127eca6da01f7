"""Distances between all pairs of a polygon's triangulations."""
