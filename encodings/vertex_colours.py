"""The 4-colourings of a polygon's vertices as CNF, with one model for each renaming.

Variables: colour(v, c), and seen(v): some vertex up to v has colour 2.
Clauses: each vertex has exactly one colour. The ends of a side, and of each pair in `differ`, have
different colours; those of a pair in `same` have one. Colours first appear in the order 0, 1, 2, 3.
"""

from collections.abc import Iterable, Iterator, Sequence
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


def uncovered_clauses(
    n: int,
    differ: Iterable[tuple[int, int]],
    same: Iterable[tuple[int, int]],
    cases: Iterable[Sequence[int]],
) -> Iterator[list[int]]:
    """The colourings that use all four colours, and give two to some class of every case.

    A case has a class for each vertex. apart(u, v) implies that u and v differ in colour.
    """
    pool = IDPool()
    yield from colouring_clauses(n, differ, same, pool)
    colour = colour_variables(n, pool)
    yield [choices[3] for choices in colour]
    for classes in cases:
        pairs = [(u, v) for v, name in enumerate(classes) if (u := classes.index(name)) < v]
        for u, v in pairs:
            if ("apart", u, v) not in pool.obj2id:
                apart = pool.id(("apart", u, v))
                yield from ([-apart, -x, -y] for x, y in zip(colour[u], colour[v], strict=True))
        yield [pool.id(("apart", u, v)) for u, v in pairs]
