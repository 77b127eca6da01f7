"""Loading the compiled kernels ahead of time, for a process that will serve many requests."""

from flipwise.solver.flips.bounds.flow_kernel import rounds
from flipwise.solver.flips.engines.search_kernel import grow
from flipwise.solver.flips.solve import solve


def warm_up() -> None:
    """Solve a puzzle that needs the flow and the search, with both on their compiled tier."""
    for kernel in (rounds, grow):
        kernel.hurry()
    solve("?n=17&seed=17", time_limit=None, threads=1)
