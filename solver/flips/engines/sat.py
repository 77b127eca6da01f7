"""The SAT engine: the horizon formula, given to CaDiCaL."""

from pysat.solvers import Cadical195

from flipwise.encodings.horizon import Arc, Horizon
from flipwise.encodings.horizon_cnf import HorizonCnf
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.isolate import call_isolated

MAX_FLIP_VARIABLES = 400_000  # about 2.5 million clauses

# A formula this small is first tried here, for as many conflicts as take a moment. Anything
# longer goes to a process that can be killed, since CaDiCaL cannot be interrupted.
_SMALL, _FEW_CONFLICTS = 10_000, 1000


def sequence_within(question: Horizon, deadline: Deadline, threads: int) -> list[Arc] | None:
    """A sequence within the horizon, or None if there is none."""
    if len(question.arcs) * question.steps <= _SMALL:
        decided, arcs = _decide(question, _FEW_CONFLICTS)
        if decided:
            return arcs
    return call_isolated(deadline, _decide, question, -1)[1]


def refutation(question: Horizon, deadline: Deadline) -> list[str] | None:
    """The lines of a DRAT proof that no sequence is within the horizon; None if one is."""
    return call_isolated(deadline, _refute, question)


def _decide(question: Horizon, conflicts: int) -> tuple[bool, list[Arc] | None]:
    formula = HorizonCnf(question)
    with Cadical195(bootstrap_with=formula.clauses()) as solver:
        solver.conf_budget(conflicts)
        verdict = solver.solve_limited()
        return verdict is not None, formula.decode(solver.get_model()) if verdict else None


def _refute(question: Horizon) -> list[str] | None:
    with Cadical195(bootstrap_with=HorizonCnf(question).clauses(), with_proof=True) as solver:
        return None if solver.solve() else [*solver.get_proof(), "0"]
