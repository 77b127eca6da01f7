"""The way in: any position, under any rule."""

from dataclasses import replace

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import Unwinnable
from flipwise.solver.flips.building.ears import reverse, without_undoing
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.record import Record
from flipwise.solver.flips.strategy.closing import close
from flipwise.solver.flips.strategy.divided import Divided
from flipwise.solver.flips.strategy.effort import Effort, Work, attempt
from flipwise.solver.flips.strategy.single import Single

_SEARCHED_AT_ONCE = 22  # vertices; past this a mid-game search may not end, so prepare a fallback


def begin(position: Position, record: Record, deadline: Deadline) -> Work:
    """Put a first sequence into the record, and return the work that improves on it."""
    problem = Problem.at(position)
    if position.won:
        record.offer([], "construction")
    record.prove(problem.missing, "missing diagonals")
    if record.closed:
        return lambda effort: None
    if problem.rule is Rule.FREE or problem.wild == problem.start:
        return Divided(problem, record).improve
    if problem.rule is Rule.MAZE:
        return _Midgame(position, record).improve
    single = Single(problem, record, deadline)
    if not single.possible:
        raise Unwinnable(
            "no signed sequence reaches the target after these moves: "
            "no 4-colouring that permits them also colours the target and uses all four colours",
            str(problem.rule),
            problem.n,
        )
    return single.improve


class _Midgame:
    """Every maze move can be undone, so going back and on under one colouring always wins."""

    def __init__(self, position: Position, record: Record) -> None:
        self._position, self._record = position, record
        self._restart = Divided(self._earlier(0), self._after_undoing(0))

    def improve(self, effort: Effort) -> None:
        problem = Problem.at(self._position)
        if problem.n > _SEARCHED_AT_ONCE:
            attempt(self._fallback, effort.share(0.3))
        attempt(lambda effort: close(problem, self._record, effort), effort)
        if not self._record.closed and not effort.deadline.expired():
            self._fallback(effort)

    def _fallback(self, effort: Effort) -> None:
        attempt(self._go_back_a_little, effort.share(0.5))
        self._restart.improve(effort)

    def _go_back_a_little(self, effort: Effort) -> None:
        played, undone = len(self._position.history), 0
        while undone < played:
            kept = played - undone
            single = Single(self._earlier(kept), self._after_undoing(kept), effort.deadline)
            if single.possible:
                single.improve(effort)
                return
            undone = max(1, 2 * undone)

    def _earlier(self, kept: int) -> Problem:
        position = Position(self._position.puzzle, Rule.MAZE)
        for flip in self._position.history[:kept]:
            position.flip(flip.remove)
        return replace(Problem.at(position), rule=Rule.SIGNED, white=frozenset())

    def _after_undoing(self, kept: int) -> Record:
        """A record for an earlier position, whose sequences also reach the real record."""
        back, earlier = reverse(self._position.history[kept:]), Record()

        def pass_on() -> None:
            if earlier.path is not None:
                self._record.offer(without_undoing(back + earlier.path), earlier.found_by)

        earlier.on_change = pass_on
        return earlier
