"""List every four-colouring once, up to renaming the colours that are not fixed.

The search backtracks, and colours at once each vertex that has one colour left. Unused colours are
interchangeable, so a branch tries only the lowest of them.
"""

import heapq
from collections.abc import Iterator, Mapping
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.kernel import elementwise_kernel

Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]

_MOST_BYTES = 2**22  # in a block
_SLICE = 300_000  # looks at a vertex between looks at the clock
_DEPTH, _TRAILED, _FOUND = range(3)  # the places in `state`


def colouring_blocks(
    graph: Graph, fix: Mapping[int, int], deadline: Deadline, size: int = 4096
) -> Iterator[Bytes]:
    """The colourings, unchecked, as new arrays with a row a vertex and up to `size` columns.

    At the deadline it yields those that it has, and then raises `OutOfTime`.
    """
    n, around = graph.n, graph.neighbours(deadline)
    order = np.array(tight_order(around, fix, deadline), np.int32)
    start = np.cumsum([0, *map(len, around)], dtype=np.int32)
    adjacent = np.fromiter(chain.from_iterable(around), np.int32)
    allowed = np.full(n, 0b1111, np.uint8)
    allowed[list(fix)] = [1 << colour for colour in fix.values()]
    forced, trail = order.copy(), np.empty(3 * n, np.int32)
    branches, state = np.zeros((n + 1, 4), np.int32), np.zeros(3, np.int32)
    branches[0] = -1, 1, 0, 0
    size = max(1, min(size, _MOST_BYTES // max(n, 1)))
    block = np.empty((max(n, 1), size | 64), np.uint8)  # rows 4,096 apart would share a cache line
    work = start, adjacent, order, len(fix), allowed, forced, trail, branches, state, block, size
    while state[_DEPTH] >= 0:
        deadline.check()
        _search(deadline, 0, *work)  # a slice is short
        if (found := state[_FOUND]) and (found == size or state[_DEPTH] < 0 or deadline.expired()):
            state[_FOUND] = 0
            yield block[:n, :found].copy()


@elementwise_kernel
def _search(
    start: Ints,
    adjacent: Ints,
    order: Ints,
    fixed: int,
    allowed: Bytes,
    forced: Ints,
    trail: Ints,
    branches: Ints,
    state: Ints,
    block: Bytes,
    size: int,
) -> None:
    """Go on until `block` has `size` colourings, the slice is spent, or the depth is -1: the end.

    `allowed` has a bit for each colour that a vertex may still take, and `trail` its earlier
    values, each above its vertex. A branch is a place in `order`, the colours left to try there,
    the colours used before it, and the trail's length. The first stands for the `fixed` vertices.
    """
    n, budget = len(order), _SLICE
    depth, trailed, found = state[_DEPTH], state[_TRAILED], state[_FOUND]
    while depth >= 0 and budget > 0 and found < size:
        place, untried, used = branches[depth, 0], branches[depth, 1], branches[depth, 2]
        if not untried:
            depth -= 1
            continue
        while trailed > branches[depth, 3]:
            trailed -= 1
            allowed[trail[trailed] >> 4] = trail[trailed] & 15
        branches[depth, 1] = untried & (untried - 1)
        done, waiting = 0, fixed
        if depth:
            v, waiting = order[place], 1
            forced[0], trail[trailed] = v, v << 4 | allowed[v]
            trailed += 1
            allowed[v] = untried & -untried
        while done < waiting:
            v = forced[done]
            done += 1
            taken = allowed[v]
            used |= taken
            budget -= start[v + 1] - start[v] + 1
            for u in adjacent[start[v] : start[v + 1]]:
                if allowed[u] & taken:
                    left = allowed[u] ^ taken
                    if not left:
                        waiting = -1
                        break
                    trail[trailed] = u << 4 | allowed[u]
                    trailed += 1
                    allowed[u] = left
                    if not left & (left - 1):
                        forced[waiting] = u
                        waiting += 1
        if waiting < 0:
            continue
        place += 1
        while place < n and not allowed[order[place]] & (allowed[order[place]] - 1):
            place += 1
            budget -= 1
        if place < n:
            depth += 1
            branches[depth, 0], branches[depth, 2], branches[depth, 3] = place, used, trailed
            branches[depth, 1] = allowed[order[place]] & (used | (used + 1))
        else:
            for v in range(n):
                block[v, found] = (allowed[v] >> 1) - (allowed[v] >> 3)
            found += 1
            budget -= n
    state[_DEPTH], state[_TRAILED], state[_FOUND] = depth, trailed, found


def tight_order(around: list[set[int]], fix: Mapping[int, int], deadline: Deadline) -> list[int]:
    """Each vertex in turn is the one with the most neighbours before it."""
    before = [len(around) * (v in fix) for v in range(len(around))]
    heap = sorted((-count, v) for v, count in enumerate(before))
    order: dict[int, None] = {}
    while heap:
        deadline.check()
        v = heapq.heappop(heap)[1]
        if v not in order:
            order[v] = None
            for u in around[v]:
                if u not in order:
                    before[u] += 1
                    heapq.heappush(heap, (-before[u], u))
    return list(order)
