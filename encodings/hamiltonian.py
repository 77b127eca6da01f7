"""A Hamiltonian cycle of an undirected graph, as a CP-SAT model.

Variables: a Boolean for each edge in each direction, true if the cycle runs along it that way;
and one for each optional vertex, true if the cycle leaves it out.

Constraints: the chosen arcs form one circuit through all the vertices that are not left out.
"""

from collections.abc import Callable, Iterable, Mapping

from ortools.sat.python import cp_model

Arcs = Mapping[tuple[int, int], cp_model.IntVar]


def encode(
    edges: Iterable[tuple[int, int]], optional: Iterable[int] = ()
) -> tuple[cp_model.CpModel, Arcs]:
    """For a graph in which each vertex has an edge."""
    model = cp_model.CpModel()
    arcs = {arc: model.new_bool_var("") for u, v in edges for arc in ((u, v), (v, u))}
    skips = [(v, v, model.new_bool_var("")) for v in optional]
    model.add_circuit([(u, v, chosen) for (u, v), chosen in arcs.items()] + skips)
    return model, arcs


def decode(arcs: Arcs, is_true: Callable[[cp_model.IntVar], bool]) -> list[int]:
    """The vertices in the order of the cycle, from the least."""
    after = {u: v for (u, v), chosen in arcs.items() if is_true(chosen)}
    cycle = [min(after)]
    while len(cycle) < len(after):
        cycle.append(after[cycle[-1]])
    return cycle
