"""Readers of graph files. `graphs` recognises the format and is the way in."""
