"""Drawings of results: described once as shapes, and written as SVG, PDF, PNG or TikZ."""
