"""One polygon, taken whole: a first sequence at once, then the exact method and annealing."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed
from flipwise.solver.flips.bounds.flow import MAX_FLOW_VERTICES, demand
from flipwise.solver.flips.bounds.groups import Colouring, rule_out
from flipwise.solver.flips.building.ears import Ears
from flipwise.solver.flips.colourings import colourings, one_colouring
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.choices import Engine, Rule
from flipwise.solver.flips.record import Branch, Record
from flipwise.solver.flips.strategy.closing import close
from flipwise.solver.flips.strategy.effort import Effort, alongside, attempt

MAX_ENUMERATED_VERTICES = 64  # past this, the common colourings are far too many
_ANNEALING_SECONDS_A_VERTEX = 0.005  # before the exact method, where both must share one thread
_WORTH_ANNEALING = {Rule.FREE: 60, Rule.SIGNED: 28}


class Single:
    """A problem under the free rule, one colouring, or the signed rule."""

    def __init__(self, problem: Problem, record: Record, deadline: Deadline) -> None:
        """Puts a sequence into the record, unless no colouring permits one."""
        self.problem, self.record = problem, record
        self._colouring = problem.colouring
        record.prove(problem.missing, "missing diagonals")
        if problem.rule is Rule.SIGNED:
            self._colouring = one_colouring(problem, deadline)
        self.possible = problem.rule is Rule.FREE or self._colouring is not None
        if self.possible:
            record.offer(self._ears(0).path(), "construction")

    @property
    def is_small(self) -> bool:
        """Whether the exact method stands a chance."""
        signed = self.problem.rule is Rule.SIGNED
        return self.problem.n <= (MAX_ENUMERATED_VERTICES if signed else MAX_FLOW_VERTICES)

    def improve(self, effort: Effort) -> None:
        if self.record.closed:
            return
        anneals = effort.engine is Engine.AUTO or not self.is_small
        with ExitStack() as stack:
            if anneals and self.problem.n >= _WORTH_ANNEALING[self.problem.rule]:
                if effort.threads > 1:
                    stack.enter_context(alongside(partial(self.anneal, 1), effort))
                    effort = replace(effort, threads=effort.threads - 1)
                else:
                    brief = effort.deadline.within(self.problem.n * _ANNEALING_SECONDS_A_VERTEX)
                    attempt(partial(self.anneal, 1), replace(effort, deadline=brief))
            if self.is_small:
                attempt(self._exactly, effort)
            if anneals and not self.record.closed and effort.deadline.remaining() < float("inf"):
                self.anneal(2, effort)

    def anneal(self, seed: int, effort: Effort) -> None:
        # Only from the start is every common colouring open to the solver.
        recolour = self.problem.rule is Rule.SIGNED and self.problem.wild == self.problem.start
        self._ears(seed).shorten(self.record, effort.deadline, recolour)

    def _ears(self, seed: int) -> Ears:
        problem = self.problem
        return Ears(problem.n, [*problem.start], [*problem.target], self._colouring, seed)

    def _exactly(self, effort: Effort) -> None:
        if self.problem.rule is Rule.FREE:
            close(self.problem, self.record, effort)
        else:
            over_colourings(self.problem, self.record, effort)


def over_colourings(problem: Problem, record: Record, effort: Effort) -> None:
    """The signed distance is the least over the colourings. Three colours permit no flip.

    A hard colouring waits until the end, when a shorter sequence has often made it needless.
    """
    method = "flow"
    r, deadline = demand(problem.n, problem.start, problem.target), effort.deadline
    waiting: list[tuple[Branch, Colouring]] = []

    def work_on(branch: Branch, colouring: Colouring, briefly: bool) -> None:
        nonlocal method
        close(problem.under(colouring), branch, effort, briefly)
        if branch.bound_by not in ("flow", record.bound_by):
            method = branch.bound_by

    for group, potential in rule_out(
        colourings(problem, deadline), r, lambda: record.upper, deadline
    ):
        effort.counts.update(colourings=len(group), groups=1)
        if potential is None:
            work_on(branch := Branch(record), group[0], briefly=True)
            if not branch.closed:
                waiting.append((branch, group[0]))
        if record.closed:
            return
    for branch, colouring in sorted(waiting, key=lambda case: case[0].lower):
        record.prove(min(branch.lower, int(record.upper)), f"{method}, for each colouring")
        work_on(branch, colouring, briefly=False)
        if not branch.closed:
            raise CheckFailed("a colouring was left open")
    record.prove(int(record.upper), f"{method}, for each colouring")
