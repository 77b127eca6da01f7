"""The CP engine: the horizon model, and integer flows, given to CP-SAT."""

from collections.abc import Callable

from ortools.sat.python import cp_model

from flipwise.encodings.horizon import Arc, Horizon
from flipwise.encodings.horizon_cp import HorizonModel
from flipwise.encodings.integer_flow import FlowModel
from flipwise.solver.common.cp_sat import run_cp_sat
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed, OutOfTime
from flipwise.solver.flips.model.puzzle import triangles

MAX_FLIP_VARIABLES = 200_000


def sequence_within(question: Horizon, deadline: Deadline, threads: int) -> list[Arc] | None:
    """A sequence within the horizon, or None if there is none."""
    encoding = HorizonModel(question, deadline.check)
    value = _solve(encoding.model, deadline, num_workers=threads, cp_model_probing_level=0)
    return None if value is None else encoding.decode(value)


def flow_within(question: Horizon, deadline: Deadline, orderly: bool) -> list[Arc] | None:
    """An integer flow within the horizon, or None if there is none."""
    first, last = (triangles(question.n, side) for side in (question.start, question.target))
    encoding = FlowModel(question, first, last, orderly)
    value = _solve(encoding.model, deadline, num_workers=1, linearization_level=1)
    return None if value is None else encoding.decode(value)


def _solve(
    model: cp_model.CpModel, deadline: Deadline, **parameters: int
) -> Callable[[cp_model.IntVar], int] | None:
    solver = cp_model.CpSolver()
    for name, value in parameters.items():
        setattr(solver.parameters, name, value)
    status = run_cp_sat(solver, model, deadline)
    if status == cp_model.MODEL_INVALID:
        raise CheckFailed(f"CP-SAT refused a model: {model.validate()}")
    if status == cp_model.UNKNOWN:
        raise OutOfTime("no answer within the time limit")
    return None if status == cp_model.INFEASIBLE else solver.value
