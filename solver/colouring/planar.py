"""Four-colouring for callers that know their graph to be planar."""

from collections import Counter
from collections.abc import Iterable, Sequence

from flipwise.solver.colouring.check import check_colouring
from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.search import search
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed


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


def use_all_four(n: int, edges: Iterable[Sequence[int]], deadline: Deadline) -> list[int]:
    """A colouring of a planar graph in which every colour occurs, given four vertices."""
    colours = four_colour(n, edges, deadline)
    if colours is None:
        raise CheckFailed("a planar graph was found to have no four-colouring")
    for unused in {0, 1, 2, 3} - set(colours):
        counts = Counter(colours)
        colours[next((v for v in reversed(range(n)) if counts[colours[v]] > 1), -1)] = unused
    return colours
