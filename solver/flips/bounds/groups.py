"""One potential for many colourings at once.

Why it is sound: the programme of a group has every quadrilateral that any member four-colours, so
its potential holds for each member. Most colourings are far from the best one, and thousands of
similar ones then fall in about as many rounds as one would.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.bounds.flow import Flow, Potential
from flipwise.solver.flips.bounds.groups_kernel import mark
from flipwise.solver.flips.bounds.quads import Quads, all_quads

Colouring = tuple[int, ...]
Group = tuple[list[Colouring], Potential | None]

_FIRST_BATCH, _LARGEST_BATCH = 64, 1 << 16
_LARGEST_GROUP = 8192
_STEP = 5.0  # long steps pass a bound soonest, though they settle slowly
_MOST_ROUNDS = 170


def rule_out(
    colourings: Iterable[Colouring],
    r: NDArray[np.int8],
    goal: Callable[[], float],
    deadline: Deadline,
) -> Iterator[Group]:
    """Groups with a potential that proves the goal, and single colourings (with None) that resist.

    The goal may fall between one group and the next. Three-coloured ones are left out.
    """
    stream, size = (colouring for colouring in colourings if 3 in colouring), _FIRST_BATCH
    while batch := sorted(islice(stream, size)):
        yield from _divide(batch, all_quads(len(batch[0])), r, goal, deadline)
        size = min(8 * size, _LARGEST_BATCH)


def _divide(
    group: list[Colouring],
    quads: Quads,
    r: NDArray[np.int8],
    goal: Callable[[], float],
    deadline: Deadline,
) -> Iterator[Group]:
    if len(group) <= _LARGEST_GROUP:
        quads = _four_coloured_by_any(quads, group, deadline)
        flow = Flow(len(group[0]), quads, r, _STEP)
        while flow.potential.bound < goal() and not flow.settled and flow.rounds < _MOST_ROUNDS:
            flow.step(deadline)
        if flow.potential.bound >= goal():
            yield group, flow.potential
            return
    if len(group) == 1:
        yield group, None
        return
    for part in _parts(group):
        yield from _divide(part, quads, r, goal, deadline)


def _parts(group: list[Colouring]) -> list[list[Colouring]]:
    """Cut a sorted group by the shortest prefix that makes three parts, or as many as there are."""
    colours = _rows(group)
    differs_at = (colours[1:] != colours[:-1]).argmax(axis=1)
    cuts = np.flatnonzero(differs_at <= np.sort(differs_at)[:2].max()) + 1
    return [group[begin:end] for begin, end in pairwise([0, *cuts.tolist(), len(group)])]


def _four_coloured_by_any(quads: Quads, group: list[Colouring], deadline: Deadline) -> Quads:
    if len(group) == 1:
        return quads.four_coloured(group[0])
    colours = _rows(group + group[:1] * (-len(group) % 64))
    n = colours.shape[1]
    planes = (np.packbits(colours & bit, axis=0).T.copy().view(np.uint64) for bit in (1, 2))
    low, high = (plane[:, None] ^ plane[None, :] for plane in planes)
    words = (low | high).reshape(n * n, -1)
    shown = np.zeros(len(quads), bool)
    mark(deadline, quads.corners, words, n, shown)
    return quads.pick(np.flatnonzero(shown))


def _rows(group: list[Colouring]) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(map(bytes, group)), np.uint8).reshape(len(group), -1)
