"""Exact geometry on whole arrays of points at once."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.model.geometry import Edge, Point, Triangle

Numbers = NDArray[np.integer]


class Plane:
    """Works in floating point, and again in Python's integers where rounding could matter."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = points
        exact = np.array(points, object)
        self._exact = (exact - exact.min(axis=0)).T
        self._rounded = np.ascontiguousarray(self._exact, float)
        width, height = self._rounded.max(axis=1)
        # Each difference is off by under 2^-51 of the box's side, and each product by 2^-49 of
        # its area. In a small box nothing is rounded at all.
        self._error = width * height * 2.0**-47 if width * height > 2.0**52 else 0.0

    def turns(self, p: Numbers, q: Numbers, r: Numbers) -> NDArray[np.float64]:
        """For each `pqr`, 1 if it turns left, -1 if right, and 0 on one line."""
        areas = _areas(self._rounded, p, q, r)
        if len(unsure := np.flatnonzero(np.abs(areas) < self._error)):
            areas[unsure] = np.sign(_areas(self._exact, p[unsure], q[unsure], r[unsure]))
        return np.sign(areas)

    def crossings(
        self, edges: Iterable[Edge], triangles: Iterable[Triangle], deadline: Deadline
    ) -> NDArray[np.int64]:
        """How many edges of a triangulation cross each of these, which it must not have.

        All the edges are walked at once: round the first end until it faces the second, and then
        from triangle to triangle. The time is that of the crossings themselves.
        """
        u, v = np.array([*edges], np.intp).reshape(-1, 2).T
        corners = np.array([*triangles], np.intp)
        clockwise = self.turns(*corners.T) < 0
        corners[clockwise] = corners[clockwise, ::-1]
        # Side `3 t + k` runs from corner `k` of triangle `t` to the next.
        tail, sides = corners.ravel(), np.arange(corners.size).reshape(-1, 3)
        after, before = np.roll(sides, -1, axis=1).ravel(), np.roll(sides, 1, axis=1).ravel()
        head, apex, n = tail[after], tail[before], len(self.points)
        order = np.argsort(tail * n + head)
        twin = order[np.searchsorted(tail * n + head, head * n + tail, sorter=order) % len(order)]
        on_hull = (tail[twin] != head) | (head[twin] != tail)
        leaving = np.empty(n, np.intp)
        leaving[tail] = sides.ravel()
        leaving[tail[on_hull]] = np.flatnonzero(on_hull)
        side, going = leaving[u], np.arange(len(u))
        while len(going):
            deadline.check()
            at, source, goal = side[going], u[going], v[going]
            faces = self.turns(source, head[at], goal) > 0
            going = going[~faces | (self.turns(source, apex[at], goal) >= 0)]
            side[going] = twin[before[side[going]]]
        counts, going, side = np.zeros(len(u), np.int64), np.arange(len(u)), twin[after[side]]
        while len(going):
            deadline.check()
            counts[going] += 1
            further = apex[side] != v
            going, side, u, v = going[further], side[further], u[further], v[further]
            side = twin[np.where(self.turns(u, v, apex[side]) > 0, after[side], before[side])]
        return counts


def _areas(
    coordinates: NDArray[np.float64], p: Numbers, q: Numbers, r: Numbers
) -> NDArray[np.float64]:
    x, y = coordinates
    px, py = x[p], y[p]
    return np.asarray((x[q] - px) * (y[r] - py) - (y[q] - py) * (x[r] - px))
