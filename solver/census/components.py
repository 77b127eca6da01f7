"""The components of the signed flip graph, whose states are triangulations with signs.

Renaming the colours by an even permutation keeps the signs, and an odd one reverses them all. So
each colouring up to renaming stands for two copies of its subgraph.
"""

from dataclasses import dataclass

import numpy as np

from flipwise.solver.census.catalogue import catalogue
from flipwise.solver.census.colourings import subgraphs
from flipwise.solver.common.deadline import Deadline


@dataclass(frozen=True)
class Components:
    count: int  # isolated states included
    isolated: int
    largest: int
    states: int


def count_components(n: int, deadline: Deadline) -> Components:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = isolated = largest = states = 0
    for subgraph in subgraphs(catalogue(n, deadline), deadline):
        edges, size, copies = subgraph.edges(), len(subgraph.members), 2 * subgraph.weight
        graph = coo_array((np.ones(len(edges)), edges.T.astype(np.int32)), shape=(size, size))
        sizes = np.bincount(connected_components(graph, directed=False)[1])
        count += copies * len(sizes)
        isolated += copies * int((sizes == 1).sum())
        states += copies * size
        largest = max(largest, int(sizes.max()))
    return Components(count, isolated, largest, states)
