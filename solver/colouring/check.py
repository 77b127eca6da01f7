"""Checkers for colourings and for claims that there is none. They share no logic with the engines.

A refutation is repeated by another solver on another encoding: two bits for each vertex.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from operator import eq

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.region import Region
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed
from flipwise.solver.common.sat import Sat


def check_colouring(graph: Graph, fix: Mapping[int, int], colours: Sequence[int]) -> None:
    if len(colours) != graph.n or not set(colours) <= {0, 1, 2, 3}:
        raise CheckFailed("a vertex has none of the four colours")
    colour_of = bytes(colours).__getitem__
    if any(map(eq, map(colour_of, graph.tails), map(colour_of, graph.heads))):
        raise CheckFailed("the ends of an edge have the same colour")
    if any(colours[v] != colour for v, colour in fix.items()):
        raise CheckFailed("a fixed colour was changed")


def check_refutation(
    graph: Graph, fix: Mapping[int, int], region: Region, deadline: Deadline
) -> None:
    """Confirm that the region is part of the problem, and that it cannot be coloured."""
    vertex, inside = region.vertices, set(region.vertices)
    given = {(u, v) for u, v in graph.edges() if u in inside and v in inside}
    for i, j in region.edges:
        if (vertex[i], vertex[j]) not in given and (vertex[j], vertex[i]) not in given:
            raise CheckFailed("the subgraph to blame has an edge that the graph lacks")
    if any(fix.get(vertex[i]) != colour for i, colour in region.fix.items()):
        raise CheckFailed("a colour to blame was never fixed")
    if _colourable(deadline, region):
        raise CheckFailed("the subgraph to blame can be coloured")


def _colourable(deadline: Deadline, region: Region) -> bool:
    def differs(v: int, colour: int) -> list[int]:
        low, high = 2 * v + 1, 2 * v + 2
        return [-low if colour & 1 else low, -high if colour & 2 else high]

    held = region.fix
    if not held and region.edges:  # rename the colours after an edge, or a triangle on it
        around = region.neighbours()
        u, v = max(region.edges, key=lambda edge: len(around[edge[0]] & around[edge[1]]))
        held = dict(zip([u, v, *around[u] & around[v]], range(3), strict=False))
    clauses = (differs(u, c) + differs(v, c) for (u, v), c in product(region.edges, range(4)))
    with Sat(deadline, solver="glucose4") as sat:
        sat.add(clauses)
        sat.add([-literal] for v, colour in held.items() for literal in differs(v, colour))
        return bool(sat.solve())
