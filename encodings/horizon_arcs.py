"""Which flips a horizon needs. Triangles are numbers here, and rows of `corners`.

A flip needs its two triangles, and each of those comes from the start by a chain of earlier flips.
So the dearer of the two cheapest chains is spent before it. Likewise a chain leads from each of its
new triangles to the target. A flip is *reachable* if both chains and its own slack fit into the
budget. This is the `h_max` of planning (Bonet and Geffner, 2001), from both ends, and repeated
until no more flips drop out. No sequence within the horizon is lost.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipwise.encodings.horizon import Arc

Numbers = NDArray[np.integer]


class Flips(NamedTuple):
    """A row for each flip: the two triangles that it takes, and the two that it gives."""

    rows: Numbers
    slacks: NDArray[np.int64]

    @classmethod
    def of(cls, quads: Numbers, gains: NDArray[np.int64], scale: int, budget: int) -> "Flips":
        """Each quadrilateral's flip and its reverse, where the slack fits."""
        ahead, back = scale - gains <= budget, scale + gains <= budget
        rows = np.concatenate([quads[ahead], quads[back][:, [2, 3, 0, 1]]])
        return cls(rows, np.concatenate([scale - gains[ahead], scale + gains[back]]))

    def where(self, chosen: NDArray[np.bool_]) -> "Flips":
        return Flips(self.rows[chosen], self.slacks[chosen])

    def reachable(
        self, first: Numbers, last: Numbers, budget: int, pause: Callable[[], None]
    ) -> "Flips":
        """`first` and `last` are the triangles of the ends. `pause` may raise to give up."""
        costs = np.empty(max(self.rows.max(initial=0), first.max(), last.max()) + 1, np.int64)

        def spent(flips: Flips, links: Flips) -> NDArray[np.int64]:
            total = flips.slacks.copy()
            for end, way in ((first, 1), (last, -1)):
                costs.fill(budget + 1)
                costs[end] = 0
                _relax(costs, np.ascontiguousarray(links.rows.T[::way]), links.slacks, pause)
                total += np.maximum(*costs[flips.rows.T[::way][:2]])
            return total

        # Most flips cost over half the budget, and only the others can be in their chains.
        cheap = 2 * self.slacks <= budget
        flips = self.where(cheap | (spent(self, self.where(cheap)) <= budget))
        while not (fits := spent(flips, flips) <= budget).all():
            flips = flips.where(fits)
        return flips

    def arcs(self, corners: Numbers) -> list[Arc]:
        """In the order of their corners, on which the numbering of variables depends."""
        one, other = corners[self.rows[:, 0::2]], corners[self.rows[:, 1::2]]
        edges = one[(one[..., None] == other[..., None, :]).any(axis=-1)].reshape(-1, 4)
        order = np.lexsort((edges[:, 0], *np.sort(edges).T[::-1]))
        pairs = zip(edges[order].tolist(), self.slacks[order].tolist(), strict=True)
        return [Arc((a, b), (c, d), slack) for (a, b, c, d), slack in pairs]


def _relax(
    costs: NDArray[np.int64], columns: Numbers, slacks: NDArray[np.int64], pause: Callable[[], None]
) -> None:
    """Bellman and Ford's rounds: lower each triangle's cost to that of its cheapest chain."""
    while True:
        pause()
        offers = np.maximum(*costs.take(columns[:2])) + slacks
        better = np.flatnonzero(offers < np.maximum(*costs.take(columns[2:])))
        if not len(better):
            return
        for given in columns[2:]:
            np.minimum.at(costs, given[better], offers[better])
