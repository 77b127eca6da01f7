"""Count the four-colourings of a connected graph by sweeping over its vertices.

All that the future needs to know of a partial colouring is which waiting vertices each colour is
barred from. So partial colourings that agree on those four sets, in any order, are counted
together. Time and memory grow exponentially with the number that wait, and not with the count.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import OutOfTime

MAX_STATE_BYTES = 2**30
PACKED_WIDTHS = range(11, 17)  # wide enough to repay NumPy, and four sets fit one word

_TOO_WIDE = "the graph is too wide to count within the memory limit"


def sweep(around: Mapping[int, set[int]], order: list[int], deadline: Deadline) -> int:
    """The number of colourings with named colours. Raises `OutOfTime`, also for lack of memory."""
    width = max(barred.bit_length() for _, barred in _steps(around, order, deadline))
    steps = _steps(around, order, deadline)
    return _sweep_packed(steps) if width in PACKED_WIDTHS else _sweep_any(steps, width, deadline)


def _steps(
    around: Mapping[int, set[int]], order: list[int], deadline: Deadline
) -> Iterator[tuple[int, int]]:
    """For each vertex, its own bit and those of its waiting neighbours. Bits are used again."""
    place_of, done = {order[0]: 0}, set()
    spare: list[int] = []
    for v in order:
        deadline.check()
        done.add(v)
        own, barred = place_of.pop(v), 0
        spare.append(own)
        for u in around[v] - done:
            if u not in place_of:
                place_of[u] = spare.pop() if spare else len(place_of)
            barred |= 1 << place_of[u]
        yield 1 << own, barred


def _sweep_any(steps: Iterator[tuple[int, int]], width: int, deadline: Deadline) -> int:
    ways: Mapping[tuple[int, ...], int] = {(0, 0, 0, 0): 1}
    for done, (own, barred) in enumerate(steps):
        most = MAX_STATE_BYTES // (600 + width + done // 2)
        following: defaultdict[tuple[int, ...], int] = defaultdict(int)
        keep = ~own
        for i, ((a, b, c, d), number) in enumerate(ways.items()):
            if not i & 255:
                deadline.check()
                if len(following) > most:
                    raise OutOfTime(_TOO_WIDE)
            p, q, r, s = a & keep, b & keep, c & keep, d & keep
            # A vertex that is barred from all four colours ends the line.
            if p == a and not barred & q & r & s:
                following[tuple(sorted((p | barred, q, r, s)))] += number
            if q == b and not barred & p & r & s:
                following[tuple(sorted((p, q | barred, r, s)))] += number
            if r == c and not barred & p & q & s:
                following[tuple(sorted((p, q, r | barred, s)))] += number
            if s == d and not barred & p & q & r:
                following[tuple(sorted((p, q, r, s | barred)))] += number
        ways = following
    return sum(ways.values())


def _sweep_packed(steps: Iterator[tuple[int, int]]) -> int:
    import numpy as np

    states, ways = np.zeros(1, np.uint64), np.ones(1, np.uint64)
    for done, (own, barred) in enumerate(steps):
        if ways.dtype != object and ways.sum() >= 2**61:
            ways = ways.astype(object)
        if len(states) * (150 + done * (ways.dtype == object)) > MAX_STATE_BYTES:
            raise OutOfTime(_TOO_WIDE)
        before = np.ascontiguousarray(states.view(np.uint16).reshape(-1, 4).T)
        kept = before & np.uint16(0xFFFF ^ own)
        parts, numbers = [], []
        for colour in range(4):
            q, r, s = (kept[other] for other in range(4) if other != colour)
            alive = np.flatnonzero((kept[colour] == before[colour]) & (q & r & s & barred == 0))
            sets = [kept[colour][alive] | barred, q[alive], r[alive], s[alive]]
            for i, j in ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2)):  # a sorting network
                sets[i], sets[j] = np.minimum(sets[i], sets[j]), np.maximum(sets[i], sets[j])
            parts.append(np.stack(sets, axis=1).view(np.uint64).ravel())
            numbers.append(ways[alive])
        states = np.concatenate(parts)
        order = np.argsort(states)
        states = states[order]
        firsts = np.flatnonzero(np.concatenate([[True], states[1:] != states[:-1]]))
        states, ways = states[firsts], np.add.reduceat(np.concatenate(numbers)[order], firsts)
    return int(ways.sum())
