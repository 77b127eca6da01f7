"""Planar embeddings and their faces. networkx does the work."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import networkx as nx

from flipwise.solver.colouring.graph import Edge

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
