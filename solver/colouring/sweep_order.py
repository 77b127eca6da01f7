"""An order in which to sweep a connected graph, so that few vertices wait at any time.

A vertex waits from when a neighbour is swept until it is swept itself.
"""

import heapq
from collections.abc import Mapping
from typing import Any

from flipwise.solver.common.deadline import Deadline

_MOST_ORDERED = 10_000  # vertices
_MOST_BEAM_STEPS = 500_000


def narrow_order(
    around: Mapping[int, set[int]], vertices: list[int], deadline: Deadline
) -> list[int]:
    """Ever wider beam searches, while they cost less than they might save.

    `vertices` comes in breadth-first order, which is kept for a very large graph.
    """
    if len(vertices) > _MOST_ORDERED:
        return vertices
    place = {v: i for i, v in enumerate(vertices)}
    masks = [sum(1 << place[u] for u in around[v]) for v in vertices]
    beam, best = 1, _beam_search(masks, 1, deadline)
    while (beam := 4 * beam) * len(vertices) < min(best[0] / 50, _MOST_BEAM_STEPS):
        best = min(best, _beam_search(masks, beam, deadline))
    return [vertices[i] for i in best[1]]


def _beam_search(masks: list[int], beam: int, deadline: Deadline) -> tuple[float, list[int]]:
    """An order and its cost, which doubles at each step for each waiting vertex."""
    # For each set of swept vertices: how many wait, the cost, which wait, and the steps in reverse.
    level: dict[int, tuple[int, float, int, Any]] = {
        0: (0, 0.0, (1 << len(masks)) - 1 if beam > 1 else 1 << len(masks) - 1, None)
    }
    for _ in masks:
        following: dict[int, tuple[int, float, int, Any]] = {}
        for done, (_, cost, front, steps) in level.items():
            deadline.check()
            untried = front
            while untried:
                v = untried.bit_length() - 1
                untried ^= 1 << v
                swept = done | 1 << v
                waiting = (front | masks[v]) & ~swept if done else masks[v]
                width = waiting.bit_count()
                total = cost + 2.0 ** min(width, 900)
                if swept not in following or total < following[swept][1]:
                    following[swept] = width, total, waiting, (v, steps)
                if done and not waiting & ~front:
                    break  # a vertex that opens no new one is as good as any
        level = dict(heapq.nsmallest(beam, following.items(), key=lambda item: item[1][:2]))
    ((_, cost, _, steps),) = level.values()
    order = []
    while steps:
        v, steps = steps
        order.append(v)
    return cost, order[::-1]
