"""Shrink an uncolourable region to a small part that is to blame.

Each vertex and each fixed colour is an assumption. SAT names the ones that its refutation used,
and each of those is then dropped in turn if the rest stays uncolourable. Every step leaves a
true culprit, so the work can stop at any time.
"""

from collections.abc import Iterator
from contextlib import suppress

from flipwise.encodings import graph_colouring as cnf
from flipwise.solver.colouring.region import Region
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import OutOfTime
from flipwise.solver.common.sat import Sat

_MOST_SECONDS = 5.0
_CONFLICTS = 20_000  # for each vertex that might be dropped


def shrink(region: Region, deadline: Deadline) -> tuple[Region, bool]:
    """A part that has no colouring either, and whether it needs each vertex and fixed colour."""
    if len(clique := region.clique()) == 5:
        whole = region.keep(clique)
        return Region(whole.vertices, whole.edges, {}), True
    best = region, False
    share = deadline.within(min(_MOST_SECONDS, deadline.remaining() / 2))
    with suppress(OutOfTime):
        for smaller in _smaller_parts(share, region):
            best = smaller
    return best


def _smaller_parts(deadline: Deadline, region: Region) -> Iterator[tuple[Region, bool]]:
    n = len(region.vertices)
    vertex_of = {cnf.present(n, v): v for v in range(n)}
    vertex_of |= {cnf.has(v, colour): v for v, colour in region.fix.items()}

    def part(literals: list[int]) -> Region:
        chosen = set(literals)
        fix = {v: colour for v, colour in region.fix.items() if cnf.has(v, colour) in chosen}
        return Region(region.vertices, region.edges, fix).keep(
            sorted({vertex_of[literal] for literal in literals})
        )

    with Sat(deadline) as sat:
        sat.add(cnf.clauses(n, region.edges, guarded=True))
        if not region.fix:
            for colour, v in enumerate(region.clique()):
                sat.add([[-cnf.present(n, v), cnf.has(v, colour)]])
        needed: list[int] = []
        doubtful, minimal = list(vertex_of), True
        tried = None  # at first nothing is dropped; then the vertices furthest out go first
        while True:
            verdict = sat.solve(needed + doubtful, _CONFLICTS if tried else float("inf"))
            if verdict is False:
                used = set(sat.core or needed + doubtful)
                doubtful = [literal for literal in doubtful if literal in used]
                yield part(needed + doubtful), False
            elif tried:
                needed.append(tried)
                minimal &= verdict is True
            if not doubtful:
                break
            tried = doubtful.pop()
        yield part(needed), minimal
