"""Graphs given as Python objects: a networkx graph, or a list of edges."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from flipwise.solver.colouring.graph import Graph, check_size
from flipwise.solver.common.errors import InputError, quote


def from_object(value: Any, source: str) -> Graph:
    """Directions, repeated edges and attributes are ignored."""
    if callable(getattr(value, "edges", None)) and hasattr(value, "nodes"):
        return _from_edges(value.edges(), value.nodes, source)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping) or not isinstance(value, Iterable):
        kinds = "a networkx graph, a list of edges or a graph file's content"
        raise InputError(f"{source} must be {kinds}, not {quote(value)}")
    return _from_edges(value, (), source)


def _from_edges(edges: Iterable[Any], nodes: Iterable[Hashable], source: str) -> Graph:
    number_of = {node: i for i, node in enumerate(nodes)}
    graph = Graph.of((), ())
    for i, edge in enumerate(edges, 1):
        if not _is_edge(edge):
            raise InputError(f"{source}, edge {i}: {quote(edge)} is not a pair of vertices")
        try:
            u, v = (number_of.setdefault(end, len(number_of)) for end in edge[:2])
        except TypeError:
            raise InputError(f"{source}, edge {i}: {quote(edge)} does not name vertices") from None
        if u == v:
            fault = f"a loop at vertex {quote(edge[0])}, so no colouring exists"
            raise InputError(f"{source}, edge {i}: {fault}")
        graph.tails.append(u)
        graph.heads.append(v)
        check_size(len(number_of), i, source)
    _check_names(number_of, source)
    return Graph(list(number_of), graph.tails, graph.heads)


def _is_edge(edge: Any) -> bool:
    if not isinstance(edge, list | tuple) or len(edge) < 2 or edge[0] is None or edge[1] is None:
        return False
    return len(edge) == 2 or (len(edge) == 3 and isinstance(edge[2], Mapping))


def _check_names(names: Iterable[Hashable], source: str) -> None:
    """JSON keys are text, so two vertices must not read the same."""
    seen: dict[str, Hashable] = {}
    for name in names:
        try:
            first = seen.setdefault(str(name), name)
        except ValueError:
            raise InputError(f"{source}: a vertex is named by {quote(name)}") from None
        if first is not name:
            raise InputError(f"{source}: the vertices {quote(first)} and {quote(name)} read alike")
