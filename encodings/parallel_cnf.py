"""Is there a sequence of at most K parallel steps? As CNF, after the Shadoks team (CG:SHOP 2026).

Variables:

- `edge(t, e)`: edge `e` is there after `t` steps.
- `flip(t, f)`: step `t` makes flip `f`, for the steps at which the timetable offers it.

Clauses:

- Before a flip, the edge that it removes is there and the one that it adds is not. After it, the
  reverse.
- The four sides of its quadrilateral are there before and after. The quadrilateral is empty, so
  its triangles are faces, and no other flip of the step can share one.
- An edge comes or goes only by a flip.

An edge that the timetable decides, as it does all at both ends, is variable 1 or its negation, and
variable 1 is true. A step may be empty, so the models cover all shorter sequences too.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from flipwise.encodings.parallel_reach import Numbers, Timetable, edge_name, edge_names

Pair = tuple[int, int]

_TRUE = 1


class ParallelCnf:
    """`start` and `target` include the edges of the boundary."""

    def __init__(self, table: Timetable, start: Sequence[Pair], target: Sequence[Pair]) -> None:
        self._table, (a, b, c, d) = table, table.flips
        named = [edge_name(*ends) for ends in ((a, c), (b, d), (a, b), (b, c), (c, d), (d, a))]
        names = np.unique(np.concatenate([*named, edge_names(start), edge_names(target)]))
        self._remove, self._add, *self._sides = (np.searchsorted(names, edges) for edges in named)
        at_start, at_target = (np.isin(names, edge_names(end)) for end in (start, target))
        steps, never = table.steps, table.steps + 1
        comes = self._least(np.where(at_start, 0, never), self._add, table.opens + 1)
        goes = self._least(np.where(at_start, never, 0), self._remove, table.opens + 1)
        left = steps - table.closes + 1
        went = self._least(np.where(at_target, 0, never), self._remove, left)
        came = self._least(np.where(at_target, never, 0), self._add, left)
        self.variables, self._contradictory = _TRUE, False
        self._edges: list[NDArray[np.int64]] = []
        for t in range(steps + 1):
            may, must = (comes <= t) & (went <= steps - t), (t < goes) | (steps - t < came)
            self._contradictory |= bool((must & ~may).any())
            self._edges.append(np.where(must, _TRUE, -_TRUE))
            self._edges[t][may & ~must] = self._fresh(int((may & ~must).sum()))
        self._offered = [
            np.flatnonzero((table.opens <= t) & (t < table.closes)) for t in range(steps)
        ]
        self._flips = [self._fresh(len(offered)) for offered in self._offered]

    def clauses(self) -> Iterator[list[int]]:
        yield [_TRUE]
        if self._contradictory:
            yield [-_TRUE]
            return
        for t, (offered, flips) in enumerate(zip(self._offered, self._flips, strict=True)):
            before, after = self._edges[t : t + 2]
            remove, add = self._remove[offered], self._add[offered]
            needs = [before[remove], -before[add], -after[remove], after[add]]
            needs += [edges[side[offered]] for side in self._sides for edges in (before, after)]
            for needed in needs:
                yield from np.column_stack([-flips, needed])[needed != _TRUE].tolist()
            for there, gone, changed in ((before, after, remove), (after, before, add)):
                edges = np.flatnonzero((there != -_TRUE) & (gone != _TRUE))
                reasons = np.column_stack([-there[edges], gone[edges]]).tolist()
                by_edge = dict(zip(edges.tolist(), reasons, strict=True))
                for edge, flip in zip(changed.tolist(), flips.tolist(), strict=True):
                    by_edge.get(edge, []).append(flip)
                yield from reasons

    def decode(self, model: Sequence[int]) -> list[tuple[Pair, Pair]]:
        """The edges that each flip removes and adds, step by step."""
        true = np.zeros(self.variables + 1, bool)
        true[[literal for literal in model if literal > 0]] = True
        made = [at[true[flips]] for at, flips in zip(self._offered, self._flips, strict=True)]
        corners = [flip for step in made for flip in self._table.flips[:, step].T.tolist()]
        return [((min(a, c), max(a, c)), (min(b, d), max(b, d))) for a, b, c, d in corners]

    def _fresh(self, count: int) -> NDArray[np.int64]:
        self.variables += count
        return np.arange(self.variables - count, self.variables) + 1

    @staticmethod
    def _least(values: NDArray[np.int64], at: Numbers, others: Numbers) -> NDArray[np.int64]:
        np.minimum.at(values, at, others.astype(np.int64))
        return values
