"""The horizon formula as DIMACS, for people with a SAT solver of their own."""

from collections.abc import Iterator

from flipwise.encodings.horizon_cnf import HorizonCnf
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.flips.bounds.flow import MAX_FLOW_VERTICES
from flipwise.solver.flips.engines.problem import Problem, TooLarge
from flipwise.solver.flips.engines.sat import MAX_FLIP_VARIABLES
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import FORMAT_VERSION, Puzzle

MAX_HORIZON = 1000


def dimacs(puzzle: Puzzle, rule: Rule, steps: int) -> Iterator[str]:
    """Lines of a formula, satisfiable exactly when at most `steps` flips reach the target."""
    if not 0 <= steps <= MAX_HORIZON:
        raise InputError(f"the horizon must be from 0 to {MAX_HORIZON:,}, not {steps}")
    if puzzle.n > MAX_FLOW_VERTICES:
        raise InputError(f"encode takes up to {MAX_FLOW_VERTICES} vertices, not {puzzle.n}")
    problem = Problem.at(Position.after_moves(puzzle, rule))
    potential = problem.flow().reach(steps + 1, Deadline())
    try:
        question = problem.horizon(potential, steps, MAX_FLIP_VARIABLES // max(1, steps))
    except TooLarge:
        raise InputError(
            f"a horizon of {steps} needs more than the limit of {MAX_FLIP_VARIABLES:,} flip "
            f"variables; the nearer it is to {potential.bound}, the smaller the formula"
        ) from None
    formula = HorizonCnf(question)
    clauses = [" ".join(map(str, (*clause, 0))) for clause in formula.clauses()]
    yield f"c flipwise format_version {FORMAT_VERSION}"
    yield f"c {puzzle.n} vertices, {rule} rule, at most {steps} flips; steps count from 0"
    yield "c The legend is 'c var NUMBER MEANING'. The true flip variables are the sequence."
    for variable, (kind, *details) in formula.pool.id2obj.items():
        if kind == "flip":
            details[1:] = question.arcs[details[1]][:2]
        elif kind in ("colour", "seen"):
            details[0] += puzzle.base
        words = (puzzle.label(item) if isinstance(item, tuple) else str(item) for item in details)
        yield f"c var {variable} {kind} {' '.join(words)}"
    yield f"p cnf {formula.pool.top} {len(clauses)}"
    yield from clauses
