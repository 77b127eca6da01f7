"""From a picture to a sketch: its ink, its lines, where they meet, and its numbers.

Points are complex numbers, in the pixels of a working copy whose size suits the reading.
`pixel` is the size there of the finest detail, and most thresholds are multiples of it.
"""
