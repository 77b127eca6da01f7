"""A Hamiltonian cycle of a triangulation that has no separating triangle.

Whitney (1931) proved that there is one. CP-SAT finds it outright in a small graph, but not in one
of some hundred vertices. There a cycle is grown greedily, and CP-SAT reroutes it within a ball
around each vertex that is left out. A ball that fails grows, at last to the whole graph.
"""

from collections.abc import Mapping
from itertools import count, groupby

from ortools.sat.python import cp_model

from flipwise.encodings import hamiltonian
from flipwise.solver.common.cp_sat import run_cp_sat
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed

_OUTRIGHT = 40  # vertices
_FIRST_BALL = 16

Adjacency = Mapping[int, set[int]]


def hamiltonian_cycle(around: Adjacency, deadline: Deadline) -> list[int]:
    """The vertices in order, from the least."""
    cycle = _grow(around) if len(around) > _OUTRIGHT else []
    size = _FIRST_BALL if cycle else len(around)
    for attempt in count():
        on_cycle = set(cycle)
        missing = [v for v in around if v not in on_cycle]
        if not missing:
            break
        near = [v for v in missing if around[v] & on_cycle] or missing
        ball = _ball(around, near[attempt % len(near)], size)
        if longer := _reroute(around, cycle, ball, attempt, deadline):
            cycle, size = longer, _FIRST_BALL
        else:
            size += size // 2
    steps = zip(cycle, cycle[1:] + cycle[:1], strict=True)
    if sorted(cycle) != sorted(around) or any(v not in around[u] for u, v in steps):
        raise CheckFailed("the cycle is not Hamiltonian")
    first = cycle.index(min(cycle))
    return cycle[first:] + cycle[:first]


def _grow(around: Adjacency) -> list[int]:
    """Replace edges of a cycle by detours over one vertex, the most hemmed in first."""
    first = min(around)
    second = min(around[first])
    after, edges = {first: second, second: first}, [(first, second), (second, first)]
    while edges:
        u, v = edges.pop()
        if options := [w for w in around[u] & around[v] if w not in after]:
            w = min(options, key=lambda w: len(around[w]))
            after[u], after[w] = w, v
            edges += sorted([(u, w), (w, v)], key=lambda e: _urgency(around, after, *e))
    cycle = [first]
    while after[cycle[-1]] != first:
        cycle.append(after[cycle[-1]])
    return cycle


def _urgency(around: Adjacency, after: Mapping[int, int], u: int, v: int) -> int:
    """Higher for an edge whose detour is over a vertex with few free neighbours."""
    thirds = [w for w in around[u] & around[v] if w not in after]
    return -min((sum(x not in after for x in around[w]) for w in thirds), default=0)


def _ball(around: Adjacency, centre: int, size: int) -> list[int]:
    ball, seen = [centre], {centre}
    for v in ball:
        if len(ball) >= size:
            break
        ball += sorted(around[v] - seen)
        seen |= around[v]
    return ball[:size]


def _reroute(
    around: Adjacency, cycle: list[int], ball: list[int], seed: int, deadline: Deadline
) -> list[int] | None:
    """A cycle that keeps its stretches outside the ball, loses no vertex, and gains the centre."""
    place = {v: i for i, v in enumerate(ball)}
    edges = [(place[u], place[v]) for u in ball for v in around[u] & place.keys() if u < v]
    first = next((i for i, v in enumerate(cycle) if v in place), 0)
    if cycle and cycle[first] not in place:
        return None
    walk = cycle[first:] + cycle[: first + 1]
    runs = [list(run) for _, run in groupby(walk, place.__contains__)]
    stretches = {}  # each is one more vertex of the model, with an edge to either end
    for i in range(1, len(runs), 2):
        node, entry = len(ball) + i // 2, place[runs[i - 1][-1]]
        stretches[node] = entry, runs[i]
        edges += [(entry, node), (node, place[runs[i + 1][0]])]
    optional = [place[v] for v in set(ball[1:]).difference(cycle)] if cycle else []
    model, arcs = hamiltonian.encode(edges, optional)

    solver = cp_model.CpSolver()
    options = solver.parameters
    options.num_workers, options.random_seed = 1, seed
    options.cp_model_presolve = False
    options.linearization_level = options.cp_model_probing_level = options.symmetry_level = 0
    options.max_number_of_conflicts = 200 * len(ball) if len(ball) < len(around) else 2**62
    status = run_cp_sat(solver, model, deadline)
    if status == cp_model.INFEASIBLE and len(ball) == len(around):
        raise CheckFailed("a piece has no Hamiltonian cycle")
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    nodes, longer = hamiltonian.decode(arcs, solver.boolean_value), []
    for i, node in enumerate(nodes):
        if node in stretches:
            entry, stretch = stretches[node]
            longer += stretch if nodes[i - 1] == entry else stretch[::-1]
        else:
            longer.append(ball[node])
    return longer
