"""Four-colouring a graph as CNF: the direct encoding.

Variables: `has(v, c)` says that vertex `v` may take colour `c`. With `guarded`, `present(n, v)`
says that the vertex belongs to the graph, so that assumptions can choose a subgraph.

Clauses: each (present) vertex may take some colour; the ends of an edge share none. No clause
forbids a second colour, since any one of a vertex's colours will do.

Symmetry: the colours can be renamed freely, so the vertices of one clique may be given the colours
0, 1, 2, 3 in turn. That holds only while no other colour is prescribed.
"""

from collections.abc import Iterable, Iterator, Sequence

COLOURS = range(4)


def has(vertex: int, colour: int) -> int:
    return 4 * vertex + colour + 1


def present(n: int, vertex: int) -> int:
    return 4 * n + vertex + 1


def clauses(n: int, edges: Iterable[tuple[int, int]], guarded: bool = False) -> Iterator[list[int]]:
    for v in range(n):
        some = [has(v, c) for c in COLOURS]
        yield [*some, -present(n, v)] if guarded else some
    for u, v in edges:
        first, second = has(u, 0), has(v, 0)
        for c in COLOURS:
            yield [-first - c, -second - c]


def exactly(vertex: int, colour: int) -> list[int]:
    """The literals that give a vertex one colour."""
    return [has(vertex, c) if c == colour else -has(vertex, c) for c in COLOURS]


def break_symmetry(clique: Sequence[int]) -> list[int]:
    """The literals that name the colours after a clique's vertices."""
    return [literal for c, v in zip(COLOURS, clique, strict=False) for literal in exactly(v, c)]


def decode(n: int, model: Sequence[int]) -> list[int]:
    """The colours, from a model that lists one literal for each variable in order."""
    return [next(c for c in COLOURS if model[has(v, c) - 1] > 0) for v in range(n)]
