"""Upper bounds: sequences built directly, at any size."""
