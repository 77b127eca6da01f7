"""The equivalence of signed flips and four-colouring, run in both directions."""
