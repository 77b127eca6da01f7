"""Checks on a finished census that use none of its tables or kernels."""

import math
from typing import TYPE_CHECKING

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed
from flipwise.solver.flips.solve import solve

if TYPE_CHECKING:
    from flipwise.solver.census.census import Census


def check_census(result: "Census", deadline: Deadline) -> None:
    """Compare the counts with closed formulas, and solve each hardest pair on its own."""
    n, histogram = result.n, (*result.histogram, 0)
    count = math.factorial(2 * n - 4) // (math.factorial(n - 1) * math.factorial(n - 2))
    _expect("triangulations", result.triangulations, count)
    _expect("pairs", sum(histogram) + result.unjoined_pairs, count**2)
    _expect("pairs at distance 0", histogram[0], count)
    _expect("pairs at distance 1", histogram[1], count * (n - 3))  # any first flip is permitted
    if (colours := result.colours) is not None:
        _expect("states", result.states, count * colours ** (n - 2))
        unlike = colours * (colours - 1) ** (n - 3)  # the triangles form a tree
        _expect("states with no flip", result.isolated_states, count * unlike)
    for puzzle in result.hardest:
        solution = solve(puzzle, rule=result.rule, time_limit=deadline)
        if solution.status != "optimal":
            deadline.check()
        _expect("flips for a hardest pair", result.diameter, solution.length)


def _expect(what: str, found: int | None, expected: int) -> None:
    if found != expected:
        raise CheckFailed(f"the census counted {found or 0:,} {what}, and there are {expected:,}")
