"""The quadrilaterals of a polygon, as arrays.

Triangle `a < b < c` has the index `C(c,3) + C(b,2) + a`. Flipping quadrilateral `a < b < c < d`
*forwards* replaces `ac` by `bd`: it takes the triangles `abc` and `acd`, and gives `abd` and `bcd`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Quads:
    corners: NDArray[np.uint8]  # rows a, b, c, d
    triangles: NDArray[np.int32]  # rows abc, acd, abd, bcd

    def __len__(self) -> int:
        return int(self.corners.shape[1])

    def pick(self, chosen: NDArray[np.intp]) -> "Quads":
        return Quads(self.corners.take(chosen, axis=1), self.triangles.take(chosen, axis=1))

    def four_coloured(self, colouring: Sequence[int]) -> "Quads":
        bits = (1 << np.array(colouring, np.uint8)).tobytes().ljust(256, b"\0")
        shown = np.frombuffer(self.corners.tobytes().translate(bits), np.uint8).reshape(4, -1)
        return self.pick(np.flatnonzero(np.bitwise_or.reduce(shown) == 15))

    def gains(self, weights: NDArray[Any]) -> NDArray[Any]:
        """By how much each forward flip raises the total weight."""
        abc, acd, abd, bcd = self.triangles
        gains: NDArray[Any] = weights.take(abd)
        gains += weights.take(bcd)
        gains -= weights.take(abc)
        gains -= weights.take(acd)
        return gains


def triangle_index(a: Any, b: Any, c: Any) -> Any:
    return c * (c - 1) * (c - 2) // 6 + b * (b - 1) // 2 + a


@lru_cache(maxsize=2)
def cube_of_triangles(n: int) -> NDArray[np.int32]:
    """The index of triangle `a, b, c` at `[a, b, c]`, in any order; 0 where corners repeat."""
    a, b, c = np.sort(np.indices((n, n, n), np.int32), axis=0)
    return np.where((a < b) & (b < c), triangle_index(a, b, c), 0).astype(np.int32)


@lru_cache(maxsize=2)
def all_quads(n: int) -> Quads:
    c, b, a = np.indices((n, n, n), np.int32).reshape(3, -1)
    rising = (a < b) & (b < c)
    a, b, c = a[rising], b[rising], c[rising]
    corners, triangles = np.empty((4, comb(n, 4)), np.uint8), np.empty((4, comb(n, 4)), np.int32)
    pairs = b * (b - 1) // 2 + a, c * (c - 1) // 2 + a, c * (c - 1) // 2 + b
    for d in range(3, n):
        below, block = comb(d, 3), slice(comb(d, 4), comb(d + 1, 4))
        corners[:3, block], corners[3, block] = (a[:below], b[:below], c[:below]), d
        ab, ac, bc = (pair[:below] + below for pair in pairs)
        triangles[:, block] = np.arange(below), ac, ab, bc
    return Quads(corners, triangles)
