"""From a line of a batch to its row of results."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import FlipwiseError, InputError, OutOfTime, Unwinnable
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.jobs.lines import Line

FORMAT_VERSION = 1

Row = dict[str, Any]


class Cause(StrEnum):
    """Why a row holds an error."""

    INPUT = "input"
    TIME = "time"
    FAULT = "fault"


@dataclass(frozen=True)
class Order:
    line: Line
    rule: Rule
    time_limit: float | None
    one_of_many: bool = False  # then the worker loads its kernels first, outside the time limit

    def opening(self) -> Row:
        """The members that tie a row to its line and its rule."""
        return {
            "id": self.line.id,
            "line": self.line.number,
            "digest": self.line.digest,
            "format_version": FORMAT_VERSION,
            "rule": str(self.rule),
        }

    def failure(self, error: Exception) -> Row:
        cause, where = Cause.FAULT, f"line {self.line.number}"
        if isinstance(error, InputError | OutOfTime):
            cause = Cause.INPUT if isinstance(error, InputError) else Cause.TIME
        message = str(error) if isinstance(error, FlipwiseError) else repr(error)
        message = message if message.startswith(where) else f"{where}: {message}"
        return self.opening() | {"error": message, "cause": str(cause)}


@cache
def _load_kernels() -> None:
    from flipwise.solver.flips.warm import warm_up

    warm_up()


def solve_line(order: Order, deadline: Deadline) -> Row:
    """Run on a worker. Only workers load the solver."""
    from flipwise.solver.flips.reading.puzzles import read_puzzle
    from flipwise.solver.flips.solve import solve

    try:
        puzzle = read_puzzle(order.line.puzzle(), f"line {order.line.number}")
        if order.one_of_many:
            _load_kernels()
        limit = deadline.within(order.time_limit)
        solution = solve(puzzle, rule=order.rule, time_limit=limit, threads=1)
    except Unwinnable as error:
        return order.opening() | error.to_json()
    except Exception as error:  # whatever one line does, the rest go on
        return order.failure(error)
    return order.opening() | solution.to_json()
