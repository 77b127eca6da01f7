"""The 4-colourings of a polygon's vertices as CNF, with one model for each renaming.

Variables: colour(v, c), and seen(v): some vertex up to v has colour 2.
Clauses: each vertex has exactly one colour. The ends of a side, and of each pair in `differ`, have
different colours; those of a pair in `same` have one. Colours first appear in the order 0, 1, 2, 3.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

from pysat.formula import IDPool


def colouring_clauses(
    n: int, differ: Iterable[tuple[int, int]], same: Iterable[tuple[int, int]], pool: IDPool
) -> Iterator[list[int]]:
    colour = colour_variables(n, pool)
    yield from ([colour[0][0]], [colour[1][1]], [-pool.id(("seen", 0))])
    for v in range(n):
        yield colour[v]
        yield from ([-x, -y] for x, y in combinations(colour[v], 2))
        if v:
            seen, before = pool.id(("seen", v)), pool.id(("seen", v - 1))
            yield from ([-seen, before, colour[v][2]], [-colour[v][2], seen], [-before, seen])
            yield [-colour[v][3], before]
    for a, b in (*((v - 1, v) for v in range(n)), *differ):
        yield from ([-x, -y] for x, y in zip(colour[a], colour[b], strict=True))
    for a, b in same:
        yield from ([-x, y] for x, y in zip(colour[a], colour[b], strict=True))


def colour_variables(n: int, pool: IDPool) -> list[list[int]]:
    return [[pool.id(("colour", v, c)) for c in range(4)] for v in range(n)]
