"""Every 4-colouring of a polygon's vertices, thousands at a time in NumPy.

A block of partial colourings grows by one vertex at a time, depth first, so memory stays small.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.listing import tight_order
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.model.puzzle import Diagonal

_BLOCK = 4096
_COLOURS = np.arange(4, dtype=np.uint8)


def many_colourings(
    n: int, differ: Sequence[Diagonal], same: Sequence[Diagonal], deadline: Deadline
) -> Iterator[tuple[int, ...]]:
    """Once for each renaming: colours first appear in the order 0, 1, 2, 3.

    `differ` must hold the sides, and a triangle on the side from 0 to 1.
    """
    unlike, like = (Graph.of(range(n), pairs).neighbours(deadline) for pairs in (differ, same))
    fixed = {0: 0, 1: 1, min(unlike[0] & unlike[1]): 2}
    order = tight_order([a | b for a, b in zip(unlike, like, strict=True)], fixed, deadline)
    blocks = [(0, np.zeros((1, n), np.uint8))]
    while blocks:
        deadline.check()
        done, block = blocks.pop()
        if done == n:
            swapped = block[np.arange(len(block)), (block > 1).argmax(axis=1)] == 3
            block ^= (block >> 1) & swapped[:, None]
            yield from map(tuple, block.tolist())
            continue
        v, before = order[done], set(order[:done])
        fits = np.tile(fixed[v] == _COLOURS if v in fixed else np.ones(4, bool), (len(block), 1))
        for u in unlike[v] & before:
            fits &= block[:, u, None] != _COLOURS
        for u in like[v] & before:
            fits &= block[:, u, None] == _COLOURS
        rows, colours = np.nonzero(fits)
        block = block[rows]
        block[:, v] = colours
        blocks += [(done + 1, block[at : at + _BLOCK]) for at in range(0, len(block), _BLOCK)]
