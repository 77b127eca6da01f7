"""Shortest permitted flip sequences."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import CheckFailed
from flipwise.solver.flips.building.ears import coloured_path
from flipwise.solver.flips.checking.replay import sign_of
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.choices import Engine, Rule, choose
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import Puzzle, triangles
from flipwise.solver.flips.model.solution import Solution, checked
from flipwise.solver.flips.reading.puzzles import PuzzleLike, read_puzzle
from flipwise.solver.flips.record import Record
from flipwise.solver.flips.strategy.effort import Effort, supervise
from flipwise.solver.flips.strategy.plan import begin
from flipwise.solver.flips.strategy.single import Single

Progress = Callable[[int, int], None]


def solve(
    puzzle: PuzzleLike,
    *,
    rule: Rule | str = Rule.MAZE,
    engine: Engine | str = Engine.AUTO,
    time_limit: float | Deadline | None = DEFAULT_TIME_LIMIT,
    threads: int = 2,
    progress: Progress | None = None,
) -> Solution:
    """The shortest sequence from the puzzle's position, or the best one when time is up.

    During long work, `progress(lower_bound, length)` is called about twenty times a second.
    """
    effort = Effort(Deadline.of(time_limit), choose(Engine, engine), threads)
    position = Position.after_moves(read_puzzle(puzzle), choose(Rule, rule))
    return solve_position(position, Record(), effort, progress)


def solve_position(
    position: Position, record: Record, effort: Effort, progress: Progress | None = None
) -> Solution:
    """Solve from what the record already knows. The position's puzzle must hold its moves."""
    began = time.perf_counter()

    def report() -> None:
        if progress is not None:
            progress(record.lower, int(record.upper))

    work = begin(position, record, effort.deadline)
    if not record.closed:
        supervise(work, effort, report)
    statistics = {"engine": str(effort.engine), "seconds": round(time.perf_counter() - began, 4)}
    return checked(position.puzzle, position.rule, record, statistics | dict(effort.counts))


def solve_coloured(
    puzzle: Puzzle,
    colouring: Sequence[int],
    time_limit: float | Deadline | None = DEFAULT_TIME_LIMIT,
) -> Solution:
    """The shortest sequence from the start that this common colouring, in four colours, permits."""
    effort, record = Effort(Deadline.of(time_limit)), Record()
    record.offer(coloured_path(puzzle.n, puzzle.start, puzzle.target, colouring), "construction")
    if not record.closed:
        ends = frozenset(puzzle.start), frozenset(puzzle.target)
        problem = Problem(puzzle.n, *ends).under(tuple(colouring))
        supervise(Single(problem, record, effort.deadline).improve, effort)
    solution = checked(replace(puzzle, moves=()), Rule.SIGNED, record, dict(effort.counts))
    if any(colouring[a] == colouring[b] for _, (a, b) in solution.flips):
        raise CheckFailed("a sequence left its colouring")
    signs = {t: sign_of([colouring[v] for v in t]) for t in triangles(puzzle.n, puzzle.start)}
    return replace(solution, signs=signs, colouring=tuple(colouring))
