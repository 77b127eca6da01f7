"""Loading the compiled kernels ahead of time, for a process that will serve many requests."""

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.tiered import hurry
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.game import game_puzzle
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.record import Record
from flipwise.solver.flips.strategy.effort import Effort
from flipwise.solver.flips.strategy.plan import begin


def warm_up() -> None:
    """Solve, in this thread, a puzzle that needs both the flow and the search."""
    hurry()
    work = begin(Position(game_puzzle(17, 17), Rule.MAZE), Record(), Deadline())
    work(Effort(Deadline()))
