"""SVG drawings: the straight strokes that a browser shows are the figure, and text is the numbers.

Coordinates are in the units of the view box. Nothing outside the file is ever loaded.
"""
