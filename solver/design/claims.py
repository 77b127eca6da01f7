"""Proving again the lengths that a file of puzzles claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, OutOfTime, Unwinnable
from flipwise.solver.common.text import whole_number
from flipwise.solver.flips.model.puzzle import Puzzle
from flipwise.solver.flips.solve import solve
from flipwise.solver.jobs.lines import read_lines

Finding = Literal["confirmed", "wrong", "not settled"]


@dataclass(frozen=True)
class Claim:
    line: int
    puzzle: Puzzle
    length: int

    def check(self, deadline: Deadline) -> tuple[Finding, str]:
        """The finding, and what the solver knows of the distance."""
        try:
            found = solve(self.puzzle, rule=self.puzzle.rule_for(), time_limit=deadline)
        except Unwinnable:
            return "wrong", "no sequence reaches the target"
        except OutOfTime:
            return "not settled", "no sequence was found in time"
        span = f"{found.lower_bound} to " * (found.status != "optimal") + str(found.length)
        finding: Finding = "confirmed" if found.status == "optimal" else "not settled"
        possible = found.lower_bound <= self.length <= found.length
        return finding if possible else "wrong", f"the distance is {span}"


def read_claims(content: bytes, source: str) -> Iterator[Claim]:
    """From JSON Lines: each is a puzzle with its `length`, and its `rule` unless that is maze."""
    for line in read_lines([content], source):
        where, value = f"line {line.number}", line.value()
        if not isinstance(value, dict) or "length" not in value:
            raise InputError(f"{where} has no 'length' to check")
        length = whole_number(value["length"], f"{where}: length")
        try:
            puzzle = line.puzzle()
        except InputError as error:
            raise InputError(f"{where}: {str(error).removeprefix(f'{where}: ')}") from None
        yield Claim(line.number, puzzle, length)
