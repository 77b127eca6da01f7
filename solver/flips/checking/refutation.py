"""Check a proof that no sequence is within a horizon. It trusts the SAT encoding, and no solver."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from flipwise.encodings.horizon import Arc, Horizon
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.checking.drat import check_proof
from flipwise.solver.flips.checking.rejection import Rejected

MAX_FLIP_VARIABLES = 400_000


def question_within(
    ends: Horizon,
    quads: NDArray[np.integer],
    gains: NDArray[np.int64],
    scale: int,
    rise: int,
    steps: int,
) -> Horizon:
    """The question that a proof must refute: all flips whose slack fits, in order.

    `quads` has a column `a b c d` for each quadrilateral, and `gains` what its flip from `ac` to
    `bd` gains.
    """
    budget = steps * scale - rise
    fits = scale - np.abs(gains) <= budget
    if not 0 < steps <= 1000 or np.count_nonzero(fits) * steps > MAX_FLIP_VARIABLES:
        raise Rejected(f"a horizon of {steps} is not one that can be checked")
    arcs: list[Arc] = []
    for (a, b, c, d), gain in zip(quads[:, fits].T.tolist(), gains[fits].tolist(), strict=True):
        arcs += Arc((a, c), (b, d), scale - gain), Arc((b, d), (a, c), scale + gain)
    arcs = [arc for arc in arcs if arc.slack <= budget]
    known = {*ends.start, *ends.target, *(arc.add for arc in arcs)}
    arcs = [arc for arc in arcs if {arc.remove, *arc.sides(ends.n)} <= known]
    return replace(ends, steps=steps, arcs=arcs, budget=budget)


def check_refutation(question: Horizon, proof: str, deadline: Deadline) -> None:
    from flipwise.encodings.horizon_cnf import HorizonCnf

    try:
        check_proof(HorizonCnf(question).clauses(), proof, deadline)
    except Rejected as error:
        raise Rejected(f"a DRAT proof does not refute {question.steps} flips: {error}") from None
