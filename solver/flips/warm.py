"""Loading the compiled kernels ahead of time, for a process that will serve many requests."""

from flipwise.solver.common.kernel import expect_long_work
from flipwise.solver.flips.model.game import game_puzzle
from flipwise.solver.flips.solve import solve


def warm_up() -> None:
    """Solve a puzzle that needs the flow, the colourings and the search."""
    expect_long_work()
    solve(game_puzzle(17, 17), time_limit=None, threads=1)
