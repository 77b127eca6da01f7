"""Loading the compiled kernels ahead of time, for a process that will serve many requests."""

from flipwise.solver.flips.bounds.flow_kernel import rounds
from flipwise.solver.flips.engines.search_kernel import grow, meet
from flipwise.solver.flips.solve import solve


def warm_up() -> None:
    """Solve a puzzle that needs the flow and the search, with each on its compiled tier."""
    for kernel in (rounds, grow, meet):
        kernel.hurry()
    solve("?n=17&seed=17", time_limit=None, threads=1)
