"""List every four-colouring once, up to renaming the colours that are not fixed.

The search backtracks, and colours at once each vertex that has one colour left. Unused colours are
interchangeable, so a branch tries only the lowest of them.
"""

import heapq
from collections.abc import Iterator, Mapping

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.common.deadline import Deadline

_ANY = 0b1111
_COLOUR_OF = {1: 0, 2: 1, 4: 2, 8: 3}


def list_colourings(
    graph: Graph, fix: Mapping[int, int], deadline: Deadline
) -> Iterator[list[int]]:
    around = graph.neighbours(deadline)
    order = tight_order(around, fix, deadline)
    allowed = [_ANY] * graph.n  # a bit for each colour
    trail: list[tuple[int, int]] = []

    def assign(vertex: int, bit: int) -> int:
        """The colours that this uses, with all that it forces; 0 on a clash."""
        trail.append((vertex, allowed[vertex]))
        allowed[vertex] &= bit
        forced, used = [vertex], allowed[vertex]
        for v in forced:
            taken = allowed[v]
            used |= taken
            for u in around[v]:
                if allowed[u] & taken:
                    trail.append((u, allowed[u]))
                    allowed[u] ^= taken
                    if not allowed[u]:
                        return 0
                    if allowed[u] in _COLOUR_OF:
                        forced.append(u)
        return used

    used = 0
    for v, colour in fix.items():
        if not (more := assign(v, 1 << colour)):
            return
        used |= more
    branches = [(-1, 0, used, len(trail))]  # place in the order, colour, colours used, trail
    while branches:
        deadline.check()
        place, bit, used, depth = branches.pop()
        while len(trail) > depth:
            v, before = trail.pop()
            allowed[v] = before
        if bit:
            if not (more := assign(order[place], bit)):
                continue
            used |= more
        place += 1
        while place < graph.n and allowed[order[place]] in _COLOUR_OF:
            place += 1
        if place == graph.n:
            yield [_COLOUR_OF[bit] for bit in allowed]
            continue
        options = allowed[order[place]] & (used | (used + 1))
        branches += [(place, bit, used, len(trail)) for bit in (8, 4, 2, 1) if options & bit]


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
