"""Write down the evidence for a solution's lower bound. docs/commands.md describes the format."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import CheckFailed, OutOfTime
from flipwise.solver.flips.bounds.flow import MAX_FLOW_VERTICES, Potential, demand
from flipwise.solver.flips.bounds.groups import rule_out
from flipwise.solver.flips.checking import certificate as checker
from flipwise.solver.flips.checking.evidence import Polygon, Rejected
from flipwise.solver.flips.colourings import colourings
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.engines.sat import refutation
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import FORMAT_VERSION
from flipwise.solver.flips.model.solution import Solution
from flipwise.solver.flips.pieces import Piece, direct_flips, split
from flipwise.solver.flips.record import Record
from flipwise.solver.flips.strategy.effort import Effort, supervise
from flipwise.solver.flips.strategy.single import MAX_ENUMERATED_VERTICES, Single

Json = dict[str, Any]

MAX_WEIGHTS = 20_000_000
MAX_PROOF_LINES = 100_000  # the checker is written in Python
_PROOF_SECONDS = 15.0


def certify(
    solution: Solution, time_limit: float | Deadline | None = DEFAULT_TIME_LIMIT
) -> dict[str, Any]:
    """A certificate, as JSON, that the checker has accepted.

    Its `lower_bound` is what it proves. That is less than the solution's where time ran out, or
    where search closed a gap for which SAT finds no short proof.
    """
    writer = _Writer(solution)
    supervise(writer.strengthen, Effort(Deadline.of(time_limit)))
    return writer.best


class _Writer:
    """Adds evidence in the order of its cost, until the solution's bound is certified."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._problem = Problem.at(Position.after_moves(solution.puzzle, solution.rule))
        self._direct, self._free_pieces = direct_flips(self._problem)
        self._proofs = False
        self.best: Json = {"lower_bound": -1}
        self._offer(free=self._free(lambda piece: {}))

    def strengthen(self, effort: Effort) -> None:
        problem, rule = self._problem, self._solution.rule
        from_start = rule is not Rule.FREE and not self._solution.puzzle.moves

        def free(piece: Piece) -> Json:
            goal = _distance(piece.problem, effort) if self._proofs else float("inf")
            return self._evidence(piece.problem, _polygon(piece.problem), goal, effort.deadline)

        def signed(piece: Piece) -> Json:
            goal = _distance(piece.problem, effort)
            groups = self._groups(piece.problem, _polygon(piece.problem), goal, effort.deadline)
            return {"vertices": list(piece.vertices), **groups}

        def whole() -> Json:
            polygon = checker.whole_polygon(self._solution.puzzle, rule)
            write = self._groups if rule is Rule.SIGNED else self._evidence
            return write(problem, polygon, self._solution.lower_bound, effort.deadline)

        pieces = split(problem.n, problem.start, problem.target, Rule.SIGNED)
        sections: dict[str, Callable[[], object]] = {"free": lambda: self._free(free)}
        if from_start:
            sections["pieces"] = lambda: [signed(piece) for piece in pieces]
        stages = [(False, key) for key in sections] + [(True, key) for key in reversed(sections)]
        if rule is not Rule.FREE:
            sections["whole"] = whole
            stages.insert(len(stages) if from_start else 1, (True, "whole"))
        for self._proofs, key in stages:
            if self.best["lower_bound"] < self._solution.lower_bound:
                self._offer(**{key: sections[key]()})

    def _offer(self, **sections: object) -> None:
        puzzle, rule = self._solution.puzzle, self._solution.rule
        head = {"format_version": FORMAT_VERSION, "rule": str(rule), "lower_bound": 0}
        draft = head | {"puzzle": checker.subject(puzzle)} | self.best | sections
        try:
            draft["lower_bound"] = proved = checker.proved_bound(puzzle, rule, draft)
        except Rejected as error:
            raise CheckFailed(f"our own certificate was rejected: {error}") from None
        if proved > self._solution.length:
            raise CheckFailed(f"a certificate proves {proved} flips, yet a sequence is shorter")
        if proved >= self.best["lower_bound"]:
            self.best = draft | {"sha256": checker.digest(draft)}

    def _free(self, evidence: Callable[[Piece], Json]) -> Json:
        return {
            "direct": [[end, *flip.remove, *flip.add] for end, flip in self._direct],
            "pieces": [
                {"vertices": list(piece.vertices), "evidence": evidence(piece)}
                for piece in self._free_pieces
            ],
        }

    def _groups(self, problem: Problem, polygon: Polygon, goal: float, deadline: Deadline) -> Json:
        if goal <= problem.missing or problem.n > MAX_ENUMERATED_VERTICES:
            return {"evidence": {}}
        r, groups = demand(problem.n, problem.start, problem.target), []
        for group, potential in rule_out(colourings(problem, deadline), r, lambda: goal, deadline):
            if potential is None:
                evidence = self._evidence(problem.under(group[0]), polygon, goal, deadline)
            else:
                evidence = _weights(potential, problem.n)
            names = ["".join(map(str, colouring)) for colouring in group]
            groups.append({"colourings": names, "evidence": evidence})
            if len(groups) * len(r) > MAX_WEIGHTS:
                return {"evidence": {}}
        return {"groups": groups}

    def _evidence(
        self, problem: Problem, polygon: Polygon, goal: float, deadline: Deadline
    ) -> Json:
        if problem.n > MAX_FLOW_VERTICES or goal <= problem.missing:
            return {}
        potential = problem.flow().reach(goal, deadline)
        if self._proofs and potential.bound < goal:
            weights, steps = potential.weights.tolist(), int(goal) - 1
            with suppress(OutOfTime, Rejected):
                group = None if problem.colouring is None else [problem.colouring]
                question = polygon.horizon(weights, group, steps)
                lines = refutation(question, deadline.within(_PROOF_SECONDS))
                if lines is None:
                    raise CheckFailed(f"SAT found {steps} flips, which the solver had ruled out")
                if len(lines) <= MAX_PROOF_LINES:
                    return {"weights": weights, "horizon": steps, "drat": "\n".join(lines)}
            self._proofs = False  # one gap without a proof leaves the whole bound where it is
        return _weights(potential, problem.n)


def _weights(potential: Potential, n: int) -> Json:
    """Coarser weights make a smaller file.

    Rounding moves a gain by at most 2 and the rise by at most `n`, so the margin over the next
    lower bound says how coarse they may be.
    """
    margin = -potential.slack(potential.bound - 1)
    divisor = max(1, margin // (2 * potential.bound + n))
    return {"weights": ((potential.weights + divisor // 2) // divisor).tolist()}


def _polygon(problem: Problem) -> Polygon:
    return checker.piece_polygon(tuple(range(problem.n)), problem.start, problem.target)


def _distance(problem: Problem, effort: Effort) -> int:
    """The bound that the solver itself proves for one piece."""
    single = Single(problem, Record(), effort.deadline)
    if single.is_small:
        single.improve(effort.share(0.5))
    return single.record.lower
