"""Planar embeddings, their faces, and the subgraph that rules one out. networkx does the work."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import networkx as nx

from flipwise.solver.colouring.graph import Edge
from flipwise.solver.common.deadline import Deadline

Embedding: TypeAlias = Any  # networkx.PlanarEmbedding


def embed(n: int, edges: Iterable[Edge]) -> Embedding | None:
    """An embedding in the plane, or None where there is none."""
    graph = nx.empty_graph(n)
    graph.add_edges_from(edges)
    return nx.check_planarity(graph)[1]


def faces(embedding: Embedding) -> list[list[int]]:
    """The vertices around each face, all in the same sense."""
    seen: set[Edge] = set()
    return [embedding.traverse_face(*edge, seen) for edge in embedding.edges() if edge not in seen]


def kuratowski_edges(edges: list[Edge], deadline: Deadline) -> list[Edge]:
    """The edges of a subdivided K5 or K3,3 in a graph that is not planar.

    networkx tests planarity once for each edge. Dropping runs of edges that halve in length takes
    far fewer tests, and can be stopped.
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
    return edges
