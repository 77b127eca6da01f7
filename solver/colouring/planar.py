"""Four-colouring for callers that know their graph to be planar."""

from collections.abc import Iterable, Sequence

from flipwise.solver.colouring.check import check_colouring
from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.search import search
from flipwise.solver.common.deadline import Deadline


def four_colour(
    n: int, edges: Iterable[Sequence[int]], deadline: Deadline, seed: int | None = None
) -> list[int] | None:
    """Checked colours 0..3 for the vertices 0..n-1, or None where there is no four-colouring.

    Edges may repeat. Without a seed low colours are preferred, so the fourth may go unused; each
    seed makes its own random choices. Raises `OutOfTime` at the deadline.
    """
    graph = Graph.of(range(n), edges)
    colours = search(graph, {}, deadline, seed)
    if not isinstance(colours, list):
        return None
    check_colouring(graph, {}, colours)
    return colours
