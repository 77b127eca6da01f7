"""The checkers' own list of a point set's empty triangles, and of its flips.

The solver sweeps round each point. Here the points under each segment are counted instead: those in
a triangle are the difference between the count under its longest side, from left to right, and the
counts under the other two. Four points make an empty, strictly convex quadrilateral exactly when
each three of them make an empty triangle.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.checking.rejection import Rejected

MAX_POINTS = 1_500
MAX_QUADRILATERALS = 12_000_000

Rows = NDArray[np.int32]


def empty_shapes(points: Sequence[tuple[int, int]], deadline: Deadline) -> tuple[Rows, Rows]:
    """A row `a < b < c` for each empty triangle, in order of `c`, `b`, `a`, and one for each flip.

    A flip's row has the numbers of `pqr`, `prs`, `pqs` and `qrs`, where the corners go round as
    `p q r s`, `p` is the least, and `q < s`. Those rows are in order of `qrs`, then `pqr`.
    """
    if len(points) > MAX_POINTS:
        raise Rejected(f"the flips of over {MAX_POINTS:,} points are too many to check")
    left_turns = _empty_triangles(points, deadline)
    names = np.sort(_name(*left_turns.T))
    triangles = np.column_stack([names & 0xFFFF, names >> 16 & 0xFFFF, names >> 32])
    turned = np.concatenate([np.roll(left_turns, by, axis=1) for by in range(3)])
    turned = turned[turned[:, 0] == turned.min(axis=1)]
    turned = turned[np.lexsort((turned[:, 1], turned[:, 0]))]
    flips, count = [], 0
    for around in np.split(turned, np.flatnonzero(np.diff(turned[:, 0])) + 1):
        deadline.check()
        flips.append(_flips(around, names))
        if (count := count + len(flips[-1])) > MAX_QUADRILATERALS:
            raise Rejected(f"over {MAX_QUADRILATERALS:,} flips are too many to check")
    quads = np.concatenate(flips)
    return triangles.astype(np.int32), quads[np.lexsort((quads[:, 0], quads[:, 3]))]


def _empty_triangles(points: Sequence[tuple[int, int]], deadline: Deadline) -> Rows:
    """Each with its corners anticlockwise. Below, `i < j < k` are places from left to right."""
    n, order = len(points), sorted(range(len(points)), key=points.__getitem__)
    exact = np.array([points[v] for v in order], object)
    exact -= exact.min(axis=0)
    x, y = (exact.astype(np.int64) if exact.max() < 2**31 else exact).T
    under, blocked = np.zeros((n, n), np.int16), np.zeros((n, n), bool)
    found = []
    for i in reversed(range(n - 1)):
        deadline.check()
        later = np.s_[i + 1 :]
        products = np.outer(x[later] - x[i], y[later] - y[i])
        left, right = np.triu(products > products.T, 1), np.triu(products < products.T, 1)
        under[i, later] = left.sum(axis=0)  # `ijk` turns left if `j` is under `ik`
        blocked[i, later] = np.triu(~left & ~right, 1).any(axis=0)
        surplus = under[i, later] - under[i, later, None] - under[later, later]
        clear = ~(blocked[i, later] | blocked[i, later, None] | blocked[later, later])
        empty = clear & (left & (surplus == 1)) | (clear & right & (surplus == 0)).T
        second, third = np.nonzero(empty)
        found.append(np.column_stack([np.full_like(second, i), second + i + 1, third + i + 1]))
    return np.array(order, np.int32)[np.concatenate(found)]


def _flips(around: Rows, names: NDArray[np.int64]) -> Rows:
    """From the anticlockwise triangles that start at their least corner, in order of the next."""
    begin, end = (np.searchsorted(around[:, 1], around[:, 2], side) for side in ("left", "right"))
    first = np.repeat(np.arange(len(around)), end - begin)
    second = np.arange(len(first)) - np.searchsorted(first, first) + begin[first]
    (p, before, r), after = around[first].T, around[second, 2]
    q, s = np.minimum(before, after), np.maximum(before, after)
    wanted = np.column_stack([_name(p, q, r), _name(p, r, s), _name(p, q, s), _name(q, r, s)])
    numbers = np.minimum(np.searchsorted(names, wanted), len(names) - 1)
    return np.asarray(numbers[(names[numbers] == wanted).all(axis=1)], np.int32)


def _name(*corners: Rows) -> NDArray[np.int64]:
    a, b, c = np.sort(np.array(corners, np.int64), axis=0)
    return np.asarray(c << 32 | b << 16 | a)
