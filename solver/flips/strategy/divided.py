"""A puzzle from its start, solved piece by piece between the diagonals that both ends share.

Why the bounds are sound (docs/mathematics.md has the proofs). Under the free rule the distances of
the pieces add up. Under the other two, a shortest sequence either never brings back a starting
diagonal, so that it is signable and its pieces add up, or it is at least `RESTORING_COSTS` flips
longer than the free distance.
"""

import threading
from functools import partial

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.tiered import linger
from flipwise.solver.flips.building.ears import reverse
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.game import GAME_SIZES
from flipwise.solver.flips.model.puzzle import Flip
from flipwise.solver.flips.pieces import direct_flips, split
from flipwise.solver.flips.record import Record
from flipwise.solver.flips.strategy.closing import bound, close
from flipwise.solver.flips.strategy.effort import Effort, attempt
from flipwise.solver.flips.strategy.single import Single

RESTORING_COSTS = 4


class Divided:
    def __init__(self, problem: Problem, record: Record) -> None:
        """Puts a sequence into the record."""
        self.problem, self.record = problem, record
        self._direct: list[tuple[int, Flip]] = []
        if problem.rule is Rule.FREE:
            self._direct, self._pieces = direct_flips(problem)
        else:
            self._pieces = split(problem.n, problem.start, problem.target, Rule.SIGNED)
        self._parts = [Single(piece.problem, Record(), Deadline()) for piece in self._pieces]
        self._free = [part.record.lower for part in self._parts]
        self._lock = threading.Lock()
        self._gather()
        for part in self._parts:
            part.record.on_change = self._gather

    def improve(self, effort: Effort) -> None:
        if self.problem.n <= GAME_SIZES[-1]:
            linger()
        if self.problem.rule is not Rule.FREE:
            attempt(self._free_bounds, effort.share(0.5))
        parts = [part for part in self._parts if not part.record.closed]
        for at, part in enumerate(parts):
            if self.record.closed:
                return
            # A piece that cannot be finished leaves the larger ones their part of the time.
            sizes = [later.problem.n for later in parts[at:]]
            share = max(sizes[0] / sum(sizes), 0.3 if part.is_small else 0)
            attempt(part.improve, effort.share(share))
        if not self.record.closed and all(part.record.closed for part in parts):
            self._undivided(effort)
        for part in parts:
            attempt(part.improve, effort)

    def _undivided(self, effort: Effort) -> None:
        """The pieces are solved, but a sequence that restores a diagonal might be shorter."""
        if self.problem.rule is Rule.MAZE:
            close(self.problem, self.record, effort)
        else:
            Single(self.problem, self.record, Deadline()).improve(effort)

    def _free_bounds(self, effort: Effort) -> None:
        for at, part in enumerate(self._parts):
            if not part.record.closed:
                attempt(partial(self._free_bound, at), effort)

    def _free_bound(self, at: int, effort: Effort) -> None:
        part = self._parts[at]
        direct, pieces = direct_flips(part.problem)
        records = [Record(piece.problem.missing) for piece in pieces]

        def add_up() -> None:
            self._free[at] = max(self._free[at], len(direct) + sum(r.lower for r in records))
            part.record.prove(self._free[at], "flow")
            self._gather()

        add_up()
        for piece, record in zip(pieces, records, strict=True):
            record.on_change = add_up
            if not part.record.closed:
                bound(piece.problem, record, effort)

    def _gather(self) -> None:
        with self._lock:
            records = [part.record for part in self._parts]
            largest = records[-1] if records else Record()
            if len(self._direct) + sum(r.upper for r in records) < self.record.upper:
                path = [flip for end, flip in self._direct if end == 0]
                for piece, record in zip(self._pieces, records, strict=True):
                    path += piece.lift(record.path or ())
                path += reverse([flip for end, flip in self._direct if end == 1])
                self.record.offer(path, largest.found_by or "construction")
            lower, problem = len(self._direct) + sum(r.lower for r in records), self.problem
            shares = bool(problem.start & problem.target)
            if problem.rule is Rule.MAZE or (problem.rule is Rule.SIGNED and shares):
                lower = min(lower, sum(self._free) + RESTORING_COSTS)
            self.record.prove(lower, largest.bound_by)
