"""Which flips a sequence of at most K parallel steps can use, and at which steps.

A triangle is *in reach* after `t` steps if it is there at the start, or if a flip makes it from two
that are in reach after `t - 1`. That ignores whether the two can be there together, so it includes
every triangle of every real sequence. Two empty triangles that form a convex quadrilateral flip to
two empty triangles, so no emptiness is ever tested, and the work is in proportion to the reach.

The first half of a sequence is in reach of the start, and the second of the target. Of those flips,
one is kept for step `t` if it takes triangles that are in reach after `t` steps, and gives some from
which the target is in reach in the rest. Dropping a flip can put others out of reach, so that is
repeated. If a triangle of either end is lost, no sequence has K steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer]
Turns = Callable[[Numbers, Numbers, Numbers], NDArray[np.number]]  # above 0 for a left turn
Permits = Callable[[Numbers], NDArray[np.bool_]]  # for each column of flips
Watch = Callable[[int], None]  # is told the flips so far, and may raise to stop the work

_PAIRS_AT_ONCE = 1 << 18
_NEVER = 16_000


def edge_name(u: Numbers, v: Numbers) -> NDArray[np.int64]:
    """One number for an edge between two of at most 65,536 points."""
    return _directed(np.minimum(u, v), np.maximum(u, v))


def edge_names(edges: Sequence[tuple[int, int]]) -> NDArray[np.int64]:
    return edge_name(*np.array(edges, np.int64).reshape(-1, 2).T)


def among(names: NDArray[np.int64], known: NDArray[np.int64]) -> NDArray[np.bool_]:
    """As `np.isin`, for a `known` that is sorted."""
    return np.asarray(np.append(known, -1)[np.searchsorted(known, names)] == names)


def avoiding(edges: Sequence[tuple[int, int]]) -> Permits:
    """The flips that neither add nor remove one of these edges: the forbidden and the kept."""
    names = np.sort(edge_names(edges))
    return lambda flips: ~among(edge_name(flips[:2], flips[2:]), names).any(axis=0)


class Reach:
    """The flips that are in reach of one triangulation, which are listed as they are asked for.

    A flip is a column `a b c d`, anticlockwise, that removes `ac` and adds `bd`.
    """

    def __init__(
        self, triangles: Sequence[Sequence[int]], turns: Turns, permits: Permits, watch: Watch
    ) -> None:
        self._turns, self._permits, self._watch = turns, permits, watch
        a, b, c = np.array(triangles, np.int32).T
        left = turns(a, b, c) > 0
        self.triangles = np.sort(_triangle_name(a, np.where(left, b, c), np.where(left, c, b)))
        self._newest = self.triangles
        self._sides = _turned(self.triangles)  # of all the triangles in reach, in order
        self._flips = [np.empty((4, 0), np.int32)]  # by the first step at which they can be made

    @property
    def exhausted(self) -> bool:
        return not len(self._newest)

    def flips(self, steps: int) -> NDArray[np.int32]:
        while len(self._flips) <= steps and not self.exhausted:
            self._step()
        return np.concatenate(self._flips[: steps + 1], axis=1)

    def _step(self) -> None:
        """Pair each of the newest triangles with all those across each of its sides."""
        new, sides = _turned(self._newest), self._sides
        new = np.sort((new >> 16 & 0xFFFF) << 32 | (new >> 32) << 16 | new & 0xFFFF)
        begin = np.searchsorted(sides, new & ~0xFFFF)
        count = np.searchsorted(sides, new | 0xFFFF, "right") - begin
        is_new = np.zeros(len(sides), bool)
        is_new[np.searchsorted(sides, _turned(self._newest))] = True
        cuts = np.flatnonzero(np.diff(count.cumsum() // _PAIRS_AT_ONCE)) + 1
        found, size = [], sum(flips.shape[1] for flips in self._flips)
        for block in np.split(np.arange(len(new)), cuts):
            self._watch(size)
            each = count[block]
            other = np.arange(each.sum()) + np.repeat(begin[block] - each.cumsum() + each, each)
            (a, c, b), d = _corners(np.repeat(new[block], each)), _corners(sides[other])[2]
            flips = np.array([a, b, c, d])[:, (a < c) | ~is_new[other]]
            for corner in ([3, 0, 1], [1, 2, 3]):
                flips = flips[:, self._turns(*flips[corner]) > 0]
            found.append(flips[:, self._permits(flips)])
            size += found[-1].shape[1]
        self._watch(size)
        self._flips.append(np.concatenate(found, axis=1))
        given = _distinct(np.concatenate(_given(self._flips[-1])))
        self._newest = given[~among(given, sides)]
        self._sides = np.sort(np.concatenate([sides, _turned(self._newest)]), kind="stable")


@dataclass(frozen=True, eq=False)
class Timetable:
    """Column `i` of `flips` can be made at the steps `opens[i] <= t < closes[i]`, from 0."""

    steps: int
    flips: NDArray[np.int32]
    opens: NDArray[np.int16]
    closes: NDArray[np.int16]

    @property
    def size(self) -> int:
        return int((self.closes - self.opens).sum())


def timetable(start: Reach, target: Reach, steps: int, watch: Watch) -> Timetable | None:
    """None if the ends are out of each other's reach."""
    early, late = start.flips(steps - steps // 2), np.roll(target.flips(steps // 2), 1, axis=0)
    flips = np.concatenate([early, late], axis=1)
    flips = np.where(flips[0] < flips[2], flips, np.roll(flips, 2, axis=0))
    names = np.array([*_given(np.roll(flips, -1, axis=0)), *_given(flips)])
    known = _distinct(np.concatenate([names.ravel(), start.triangles, target.triangles]))
    watch(0)
    numbers = np.empty(names.shape, np.int32)
    for row, named in zip(numbers, names, strict=True):
        order = np.argsort(named)
        row[order] = np.searchsorted(known, named[order])
        watch(0)
    first, last = (np.searchsorted(known, end.triangles) for end in (start, target))
    kept, until = np.arange(flips.shape[1]), np.zeros(len(known), np.int16)
    while True:
        since = _earliest(numbers, first, steps - until, watch)
        until = _earliest(numbers[::-1], last, steps - since, watch)
        if max(since[last].max(), until[first].max()) > steps:
            return None
        opens, closes = since[numbers[:2]].max(axis=0), steps - until[numbers[2:]].max(axis=0)
        if (usable := opens < closes).all():
            once = np.unique(numbers[0].astype(np.int64) << 32 | numbers[1], return_index=True)[1]
            return Timetable(steps, flips[:, kept[once]], opens[once], closes[once])
        numbers, kept = numbers[:, usable], kept[usable]


def _earliest(
    flips: NDArray[np.int32], there: Numbers, latest: NDArray[np.int16], watch: Watch
) -> NDArray[np.int16]:
    """The steps to each triangle, if a flip must give both its triangles by their `latest`."""
    steps = np.full(len(latest), _NEVER, np.int16)
    steps[there] = 0
    closes = latest[flips[2:]].min(axis=0)
    waiting = np.flatnonzero(closes > 0)
    for step in range(int(latest.max())):
        watch(0)
        ready = steps.take(flips[0].take(waiting)) <= step
        ready[ready] = steps.take(flips[1].take(waiting[ready])) <= step
        given = flips[2:, waiting[ready]]
        steps[given] = np.minimum(steps[given], step + 1)
        waiting = waiting[~ready & (closes.take(waiting) > step + 1)]
    return steps


def _directed(u: Numbers, v: Numbers) -> NDArray[np.int64]:
    return np.asarray(u.astype(np.int64) << 16 | v)


def _triangle_name(a: Numbers, b: Numbers, c: Numbers) -> NDArray[np.int64]:
    """The corners in their turn, from the least, as one number."""
    name = _directed(_directed(a, b), c)
    return np.asarray(np.minimum(np.minimum(name, _next(name)), _next(_next(name))))


def _next(names: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.asarray((names & 0xFFFFFFFF) << 16 | names >> 32)


def _turned(names: NDArray[np.int64]) -> NDArray[np.int64]:
    """These triangles, starting from each of their corners, in order."""
    return np.sort(np.concatenate([names, _next(names), _next(_next(names))]))


def _corners(names: NDArray[np.int64]) -> list[NDArray[np.int32]]:
    return [(names >> shift & 0xFFFF).astype(np.int32) for shift in (32, 16, 0)]


def _given(flips: NDArray[np.int32]) -> list[NDArray[np.int64]]:
    a, b, c, d = flips
    return [_triangle_name(a, b, d), _triangle_name(b, c, d)]


def _distinct(names: NDArray[np.int64]) -> NDArray[np.int64]:
    """As `np.unique`, which hashes, and is many times slower."""
    names = np.sort(names)
    return names[np.diff(names, prepend=-1) != 0]
