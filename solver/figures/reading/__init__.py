"""Figures as people have them: regions and lines, segments, typed lines and SVG."""
