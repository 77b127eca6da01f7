"""The 4-colourings of the polygon's own sides, up to renaming, rotation and reflection.

With colours as two bits, a side's ends differ in the first, the second or both. A colouring is then
two sets of sides, `x` and `y`. Renaming the colours permutes `x`, `y` and `x ^ y`, so the least and
the middle one of those three are a key that ignores the names.
"""

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.listing import colouring_blocks
from flipwise.solver.common.deadline import Deadline

Colours = NDArray[np.uint8]
Longs = NDArray[np.int64]

_BLOCK = 1 << 16


def colouring_classes(n: int, deadline: Deadline) -> tuple[Colours, Longs]:
    """A row for one colouring of each class, and how many, up to renaming, each stands for."""
    cycle = Graph.of(range(n), ((v, (v + 1) % n) for v in range(n)))
    parts = [_least(block.T) for block in colouring_blocks(cycle, {}, deadline, _BLOCK)]
    return np.vstack([part[0] for part in parts]), np.hstack([part[1] for part in parts])


def _least(colourings: Colours) -> tuple[Colours, Longs]:
    """Those whose key no symmetry lowers, and the sizes of their classes."""
    n = colourings.shape[1]
    sides, full = colourings ^ np.roll(colourings, 1, axis=1), (1 << n) - 1
    bits, kept = 1 << np.arange(n), np.arange(len(colourings))
    own = _key((sides >> 1) @ bits, (sides & 1) @ bits, n)
    copies = np.zeros(len(kept), np.int64)  # how many symmetries fix each colouring
    for places in (bits, bits[::-1]):
        x, y = (sides[kept] >> 1) @ places, (sides[kept] & 1) @ places
        for _ in range(n):
            x, y = (x << 1 | x >> n - 1) & full, (y << 1 | y >> n - 1) & full
            key = _key(x, y, n)
            copies += own == key
            least = own <= key
            x, y, own, copies, kept = x[least], y[least], own[least], copies[least], kept[least]
    return np.ascontiguousarray(colourings[kept]), 2 * n // copies


def _key(x: Longs, y: Longs, n: int) -> Longs:
    low, high = np.minimum(np.minimum(x, y), x ^ y), np.maximum(np.maximum(x, y), x ^ y)
    key: Longs = low << n | low ^ high
    return key
