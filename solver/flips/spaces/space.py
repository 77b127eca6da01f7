"""What bounds and engines know of the ground that a puzzle is played on.

The triangles `a < b < c` of a space are numbered in the order of `c`, then `b`, then `a`. A set of
flips is an array `Quads` with a row for each quadrilateral: the numbers of the two triangles that
its *forward* flip takes, and of the two that it gives. Rows rise in the order of `quad_keys`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, Triangle

Quads = NDArray[np.int32]
Weights = NDArray[np.float32]  # one for each triangle; NaN leaves a triangle out


class TooLarge(Exception):
    """A table or a model would not fit into memory. The bounds found so far stand."""


class FlipSpace(ABC):
    """Making one is cheap. Its tables are built on first use, and may raise `TooLarge`."""

    n: int
    sides: frozenset[Diagonal]  # the edges of the boundary
    convex: bool  # a polygon: every diagonal can flip, and the lemmas on shared diagonals hold

    @abstractmethod
    def triangles(self, diagonals: Iterable[Diagonal]) -> list[Triangle]:
        """The triangles of the triangulation with these inner edges."""

    @abstractmethod
    def list_triangles(self, deadline: Deadline) -> NDArray[np.int32]:
        """A row `a, b, c` for each triangle of the space. Later calls are free."""

    @abstractmethod
    def anticlockwise(self) -> NDArray[np.bool_]:
        """For each triangle, whether `a, b, c` turns anticlockwise."""

    @abstractmethod
    def crossing(self, edge: Diagonal) -> NDArray[np.bool_]:
        """For each triangle, whether one of its sides crosses this edge."""

    @abstractmethod
    def steep(self, weights: Weights, least: float, most: int, deadline: Deadline) -> Quads:
        """The quadrilaterals whose flip changes the total weight by more than `least`, either way.

        Raises `TooLarge` if there are more than `most`.
        """

    def can_flip(self, flip: Flip) -> bool:
        """Whether the quadrilateral of two neighbouring triangles is strictly convex."""
        return True

    @property
    def corners(self) -> NDArray[np.int32]:
        """`list_triangles`, for callers that come after it."""
        return self.list_triangles(Deadline())

    def numbers(self, triangles: Iterable[Triangle] | NDArray[np.int32]) -> NDArray[np.intp]:
        rows = triangles if isinstance(triangles, np.ndarray) else np.array([*triangles])
        return np.searchsorted(self._ranks, triangle_rank(rows))

    def flips(self, quads: Quads) -> list[Flip]:
        """The forward flip of each quadrilateral."""
        return [Flip((a, b), (c, d)) for (a, b), (c, d) in self.diagonals(quads).tolist()]

    def diagonals(self, quads: Quads) -> NDArray[np.int32]:
        """For each quadrilateral, the ends of the edges that its forward flip removes and adds."""
        first, second = self.corners[quads[:, 0::2]], self.corners[quads[:, 1::2]]
        shared = (first[..., None] == second[..., None, :]).any(axis=-1)
        return np.asarray(first[shared].reshape(-1, 2, 2))

    @cached_property
    def _ranks(self) -> NDArray[np.int64]:
        return triangle_rank(self.corners)


def triangle_rank(rows: NDArray[np.int32]) -> NDArray[np.int64]:
    """The place of each triangle `a < b < c` among all triples."""
    a, b, c = rows.astype(np.int64).T
    return np.asarray(c * (c - 1) * (c - 2) // 6 + b * (b - 1) // 2 + a)


def quad_keys(quads: Quads) -> NDArray[np.int64]:
    return np.asarray(quads[:, 3].astype(np.int64) << 32 | quads[:, 0])


def gains(quads: Quads, weights: Weights) -> Weights:
    """By how much each forward flip raises the total weight."""
    taken = weights.take(quads)
    return np.asarray(taken[:, 2] + taken[:, 3] - taken[:, 0] - taken[:, 1])


def steep_among(quads: Quads, weights: Weights, least: float, most: int) -> Quads:
    """`FlipSpace.steep`, for a space that has all its quadrilaterals in a table."""
    chosen = np.flatnonzero(np.abs(gains(quads, weights)) > least)
    if len(chosen) > most:
        raise TooLarge
    return quads.take(chosen, axis=0)
