"""SVG drawings of results."""
