"""The Triangle Game: every triangle in a figure of straight lines, and the sum inside each."""
