"""The exact engine: SAT on a region of the graph, which may be all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from flipwise.encodings import graph_colouring as cnf
from flipwise.solver.colouring.graph import Edge
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.sat import Sat

_CLIQUE_STARTS = 200


@dataclass(frozen=True)
class Region:
    """A subgraph. `edges` and `fix` number its vertices by their places in `vertices`."""

    vertices: list[int]
    edges: list[Edge]
    fix: dict[int, int]

    def keep(self, places: Sequence[int]) -> "Region":
        """The part of this region on some of its vertices."""
        new = {old: i for i, old in enumerate(places)}
        return Region(
            [self.vertices[old] for old in places],
            [(new[u], new[v]) for u, v in self.edges if u in new and v in new],
            {new[v]: colour for v, colour in self.fix.items() if v in new},
        )

    def neighbours(self) -> list[set[int]]:
        around: list[set[int]] = [set() for _ in self.vertices]
        for u, v in self.edges:
            around[u].add(v)
            around[v].add(u)
        return around

    def clique(self) -> list[int]:
        """A clique of up to five vertices, grown greedily from the busiest ones."""
        around = self.neighbours()
        busiest = sorted(range(len(around)), key=lambda v: -len(around[v]))
        best: list[int] = []
        for v in dict.fromkeys([*busiest[:_CLIQUE_STARTS], 0] if busiest else []):
            clique, common = [v], around[v]
            while common and len(clique) < 5:
                clique.append(max(common, key=lambda u: len(around[u] & common)))
                common = common & around[clique[-1]]
            best = max(best, clique, key=len)
            if len(best) == 5:
                break
        return best

    def prescribed(self) -> list[int]:
        """The literals of the fixed colours or, where there are none, those that break symmetry."""
        if not self.fix:
            return cnf.break_symmetry(self.clique())
        return [literal for v, colour in self.fix.items() for literal in cnf.exactly(v, colour)]


def solve_region(
    deadline: Deadline, region: Region, taken: list[tuple[int, int]], conflicts: float
) -> list[int] | Literal["impossible", "undecided"]:
    """Colours that avoid each (vertex, colour) in `taken`, or why there are none.

    "impossible" means that the region has no colouring at all, whatever surrounds it.
    """
    n = len(region.vertices)
    with Sat(deadline) as sat:
        sat.add(cnf.clauses(n, region.edges))
        if taken:
            fixed = region.prescribed() if region.fix else []
            if sat.solve([*fixed, *(-cnf.has(v, c) for v, c in taken)], conflicts):
                return cnf.decode(n, sat.model)
        sat.add([literal] for literal in region.prescribed())
        verdict = sat.solve([], conflicts)
        if verdict and not taken:
            return cnf.decode(n, sat.model)
        return "impossible" if verdict is False else "undecided"
