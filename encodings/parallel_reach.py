"""Which flips a sequence of at most K parallel steps can use, and at which steps.

A triangle is *in reach* after `t` steps if it is there at the start, or if a flip makes it from two
that are in reach after `t - 1`. That ignores whether the two can be there together, so it includes
every triangle of every real sequence. Two empty triangles that form a convex quadrilateral flip to
two empty triangles, so no emptiness is ever tested, and the work is in proportion to the reach.

The first half of a sequence is in reach of the start, and the second of the target. Of those flips,
one is kept for step `t` if it takes triangles that are in reach after `t` steps, and gives some
from which the target is in reach in the rest. Dropping a flip can put others out of reach, so that
is repeated. If a triangle of either end is lost, no sequence has K steps.
"""

from collections.abc import Callable, Iterator, Sequence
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
    return _joined(np.minimum(u, v), np.maximum(u, v))


def edge_names(edges: Sequence[tuple[int, int]]) -> NDArray[np.int64]:
    return edge_name(*np.array(edges, np.int64).reshape(-1, 2).T)


def among(names: NDArray[np.int64], known: NDArray[np.int64]) -> NDArray[np.bool_]:
    """As `np.isin`, for a `known` that is sorted."""
    return np.asarray(np.append(known, -1)[np.searchsorted(known, names)] == names)


def avoiding(edges: Sequence[tuple[int, int]]) -> Permits:
    """The flips that neither add nor remove one of these edges: the forbidden and the kept."""
    names = np.sort(edge_names(edges))
    return lambda flips: (
        ~(among(edge_name(*flips[::2]), names) | among(edge_name(*flips[1::2]), names))
    )


class Reach:
    """The triangles and flips in reach of one triangulation, which are listed as they are needed.

    Triangles are numbered as they are found. A flip's corners go round as `a b c d`: it takes `abc`
    and `acd`, and gives `abd` and `bcd`.
    """

    def __init__(
        self, triangles: Sequence[Sequence[int]], turns: Turns, permits: Permits, watch: Watch
    ) -> None:
        self._turns, self._permits, self._watch = turns, permits, watch
        a, b, c = np.array(triangles, np.int32).T
        left = turns(a, b, c) > 0
        # For each step, what it is the first to reach.
        self._triangles: list[NDArray[np.int64]] = []
        self._flips = [np.empty((4, 0), np.int32)]
        # Each triangle from each of its corners, in order, and its number.
        self._sides, self._owners = np.empty(0, np.int64), np.empty(0, np.int32)
        self._add(np.sort(_triangle_name(a, np.where(left, b, c), np.where(left, c, b))))

    def within(self, steps: int) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """The triangles' names, and for each flip a column with the numbers of its four."""
        while len(self._flips) <= steps and len(self._triangles[-1]):
            self._step()
        wanted = np.s_[: steps + 1]
        return np.concatenate(self._triangles[wanted]), np.concatenate(self._flips[wanted], axis=1)

    def _step(self) -> None:
        taken, given, size = [], [], sum(flips.shape[1] for flips in self._flips)
        for flips in self._new_flips():
            a, b, c, d = flips[:4]
            taken.append(flips[4:].copy())
            given.append(np.array([_triangle_name(a, b, d), _triangle_name(b, c, d)]))
            self._watch(size := size + len(a))
        names, places = np.unique(np.concatenate(given, axis=1), return_inverse=True)
        numbers, new = _numbered(names, self._sides, self._owners, len(self._sides) // 3)
        self._flips.append(np.vstack([np.concatenate(taken, axis=1), numbers[places]]))
        self._add(new)

    def _new_flips(self) -> Iterator[NDArray[np.int32]]:
        """Pair each of the newest triangles with all those across each of its sides.

        A column has the four corners, and the numbers of the two triangles.
        """
        sides, owners = self._sides, self._owners
        is_new = owners >= len(sides) // 3 - len(self._triangles[-1])
        new = np.flatnonzero(is_new)
        c, a, _ = _corners(sides[new])
        across = _joined(a, c) << 16
        begin = np.searchsorted(sides, across)
        count = np.searchsorted(sides, across | 0xFFFF, "right") - begin
        cuts = np.flatnonzero(np.diff(count.cumsum() // _PAIRS_AT_ONCE)) + 1
        for block in np.split(np.arange(len(new)), cuts):
            each = count[block]
            one = np.repeat(new[block], each)
            other = np.arange(len(one)) + np.repeat(begin[block] - each.cumsum() + each, each)
            once = (one < other) | ~is_new[other]
            one, other = one[once], other[once]
            (c, a, b), d = _corners(sides[one]), _corners(sides[other])[2]
            convex = (self._turns(d, a, b) > 0) & (self._turns(b, c, d) > 0)
            flips = np.array([a, b, c, d, owners[one], owners[other]]).compress(convex, axis=1)
            yield flips.compress(self._permits(flips[:4]), axis=1)

    def _add(self, names: NDArray[np.int64]) -> None:
        numbers = np.arange(len(names), dtype=np.int32) + len(self._sides) // 3
        sides = np.concatenate([self._sides, names, _next(names), _next(_next(names))])
        order = np.argsort(sides, kind="stable")
        self._sides = sides[order]
        self._owners = np.concatenate([self._owners, numbers, numbers, numbers])[order]
        self._triangles.append(names)


@dataclass(frozen=True, eq=False)
class Timetable:
    """Flip `i` can be made at the steps `opens[i] <= t < closes[i]`, from 0.

    Its column `a b c d` of `flips` says that it removes `ac` and adds `bd`.
    """

    steps: int
    flips: NDArray[np.int32]
    opens: NDArray[np.int16]
    closes: NDArray[np.int16]

    @property
    def size(self) -> int:
        return int((self.closes - self.opens).sum())


def timetable(start: Reach, target: Reach, steps: int, watch: Watch) -> Timetable | None:
    """None if the ends are out of each other's reach."""
    (names, early), (others, late) = start.within(steps - steps // 2), target.within(steps // 2)
    order = np.argsort(names)
    numbers, new = _numbered(others, names[order], order, len(names))
    names, flips = np.concatenate([names, new]), np.hstack([early, numbers[late[::-1]]])
    first = np.arange(len(start.within(0)[0]))
    last, until = numbers[: len(first)], np.zeros(len(names), np.int16)
    while True:
        since = _earliest(flips, first, steps - until, watch)
        if since[last].max() > steps:
            return None
        until = _earliest(flips[::-1], last, steps - since, watch)
        if until[first].max() > steps:
            return None
        opens, closes = since[flips[:2]].max(axis=0), steps - until[flips[2:]].max(axis=0)
        if (usable := opens < closes).all():
            break
        flips = flips.compress(usable, axis=1)
    taken = np.sort(flips[:2], axis=0).astype(np.int64)
    once = np.unique(taken[0] << 32 | taken[1], return_index=True)[1]
    # Each triangle of a flip lacks one corner, and each corner is in three triangles.
    sums = np.add.reduce(_corners(names), dtype=np.int32)[flips[:, once]]
    d, b, c, a = sums.sum(axis=0, dtype=np.int32) // 3 - sums
    return Timetable(steps, np.array([a, b, c, d]), opens[once], closes[once])


def _numbered(
    names: NDArray[np.int64], known: NDArray[np.int64], numbers: Numbers, first_free: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Numbers for distinct names, and the names that are new. `known` is sorted."""
    at = np.searchsorted(known, names) % len(known)
    new = known[at] != names
    return np.where(new, new.cumsum() + first_free - 1, numbers[at]).astype(np.int32), names[new]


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


def _joined(u: Numbers, v: Numbers) -> NDArray[np.int64]:
    return np.asarray(u.astype(np.int64) << 16 | v)


def _triangle_name(a: Numbers, b: Numbers, c: Numbers) -> NDArray[np.int64]:
    """The corners in their turn, from the least, as one number."""
    name = _joined(_joined(a, b), c)
    return np.asarray(np.minimum(np.minimum(name, _next(name)), _next(_next(name))))


def _next(names: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.asarray((names & 0xFFFFFFFF) << 16 | names >> 32)


def _corners(names: NDArray[np.int64]) -> list[NDArray[np.int32]]:
    return [(names >> shift & 0xFFFF).astype(np.int32) for shift in (32, 16, 0)]
