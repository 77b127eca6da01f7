"""The result of a solve. The only way to one leads through the checker."""

from dataclasses import dataclass, field
from typing import Any, Literal

from flipwise.solver.common.errors import CheckFailed, OutOfTime
from flipwise.solver.flips.checking.replay import replay
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import FORMAT_VERSION, Flip, Puzzle, Triangle
from flipwise.solver.flips.record import Record

Status = Literal["optimal", "feasible"]


def status_of(lower: int, upper: float) -> Status:
    return "optimal" if lower == upper else "feasible"


@dataclass(frozen=True)
class Solution:
    """A permitted sequence from the puzzle's position, and a bound on any other.

    Vertices count from 0 here; `to_json` gives them in the puzzle's numbering. `signs` (of the
    start's triangles) and `colouring` are None under the free rule, and for a maze game that no
    single colouring permits.
    """

    puzzle: Puzzle
    rule: Rule
    flips: tuple[Flip, ...]
    lower_bound: int
    signs: dict[Triangle, int] | None = None
    colouring: tuple[int, ...] | None = None
    statistics: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def length(self) -> int:
        return len(self.flips)

    @property
    def status(self) -> Status:
        return status_of(self.lower_bound, self.length)

    def to_json(self) -> dict[str, Any]:
        base = self.puzzle.base
        return {
            "format_version": FORMAT_VERSION,
            "rule": str(self.rule),
            "n": self.puzzle.n,
            "status": self.status,
            "length": self.length,
            "lower_bound": self.lower_bound,
            "flips": [flip.to_json(base) for flip in self.flips],
            "signs": self.signs
            and [
                {"triangle": [v + base for v in triangle], "sign": sign}
                for triangle, sign in self.signs.items()
            ],
            "colouring": self.colouring and list(self.colouring),
            "statistics": self.statistics,
        }


def _until_won(puzzle: Puzzle, path: list[Flip]) -> list[Flip]:
    """An unproved sequence may pass the target on its way, and the game ends there."""
    target, missing, end = set(puzzle.target), 0, len(path)
    for at in reversed(range(len(path))):
        missing += (path[at].add in target) - (path[at].remove in target)
        end = end if missing else at
    return path[:end]


def checked(puzzle: Puzzle, rule: Rule, record: Record, statistics: dict[str, Any]) -> Solution:
    lower, path = record.lower, record.path
    if path is None:
        raise OutOfTime("no sequence was found within the time limit")
    path = _until_won(puzzle, path)
    result = replay(puzzle, path, rule)
    if result.reason is not None:
        raise CheckFailed(f"the sequence found by {record.found_by} is wrong: {result.reason}")
    if lower > len(path):
        raise CheckFailed(f"the bound {lower} from {record.bound_by} exceeds {len(path)} flips")
    methods = {"found_by": str(record.found_by), "bound_by": str(record.bound_by)}
    signs, colouring = result.signs, result.colouring
    return Solution(puzzle, rule, tuple(path), lower, signs, colouring, methods | statistics)
