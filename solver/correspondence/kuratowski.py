"""The witness that a graph is not planar: K5 or K3,3, with its edges drawn out into paths."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

import networkx as nx

from flipwise.solver.colouring.graph import Edge, Graph
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed


@dataclass(frozen=True)
class Kuratowski:
    kind: Literal["K5", "K3,3"]
    branch_vertices: tuple[Hashable, ...]
    edges: tuple[tuple[Hashable, Hashable], ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "branch_vertices": [str(v) for v in self.branch_vertices],
            "edges": [[str(u), str(v)] for u, v in self.edges],
        }


def find_kuratowski(graph: Graph, edges: list[Edge], deadline: Deadline) -> Kuratowski:
    """`edges` are some of the graph's, and not planar.

    networkx's own search tests planarity once for each edge. Dropping runs of edges that halve in
    length takes far fewer tests, and can be stopped.
    """
    run = len(edges)
    while run > 1:
        run, at = (run + 1) // 2, 0
        while at < len(edges):
            deadline.check()
            rest = edges[:at] + edges[at + run :]
            if nx.is_planar(nx.Graph(rest)):
                at += run
            else:
                edges = rest
    kind, branches = classify(edges)
    names = graph.names
    named = tuple((names[u], names[v]) for u, v in edges)
    return Kuratowski(kind, tuple(names[v] for v in branches), named)


def classify(edges: list[Edge]) -> tuple[Literal["K5", "K3,3"], list[int]]:
    """Check the witness with no planarity test: smooth its paths away, and see what is left."""
    left = nx.Graph(edges)
    for v in [v for v, degree in left.degree if degree == 2]:
        if len(left[v]) == 2:
            left.add_edge(*left[v])
            left.remove_node(v)
    if nx.is_isomorphic(left, nx.complete_graph(5)):
        return "K5", sorted(left)
    if nx.is_isomorphic(left, nx.complete_bipartite_graph(3, 3)):
        return "K3,3", sorted(left)
    raise CheckFailed("the subgraph is no subdivision of K5 or K3,3")
