"""Turn a fractional flow into a sequence, by playing it and solving again where it forks.

An optimal flow is usually a blend of several shortest sequences. A flip that carries a whole unit
is in all of them. Where none is playable, take the one that carries most, and let the programme
settle on the sequences that remain. It keeps only the quadrilaterals that had flow, so it is tiny.
"""

import numpy as np

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.bounds.flow import Flow
from flipwise.solver.flips.bounds.flow_kernel import rounds
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import Flip

_TRACE, _SOME, _WHOLE = 0.001, 0.05, 0.95
_ROUNDS, _STEP = 100, 0.1


def dive(problem: Problem, flow: Flow, most: float, deadline: Deadline) -> list[Flip] | None:
    """A sequence of at most `most` flips, or None where the flow leads nowhere."""
    carrying = np.flatnonzero(np.abs(flow.x) > _TRACE)
    quads, x = flow.quads.pick(carrying), flow.x[carrying]
    used, places = np.unique(quads.triangles.T, return_inverse=True)
    columns = np.ascontiguousarray(places.reshape(-1, 4), np.uint32)
    r, y = flow.r[used], flow.y[used]
    arcs = {}
    for at, (a, b, c, d) in enumerate(quads.corners.T.tolist()):
        arcs[(a, c), (b, d)], arcs[(b, d), (a, c)] = (at, 1), (at, -1)
    board, path = Board(problem.n, problem.start), list[Flip]()
    while board.diagonals != problem.target:
        found = ((d, arcs.get((d, board.opposite(d)))) for d in sorted(board.diagonals))
        playable = [(arc[1] * x[arc[0]], d, *arc) for d, arc in found if arc]
        share, diagonal, at, way = max(playable, default=(0.0, (0, 0), 0, 0))
        if share < _SOME or len(path) >= most:
            return None
        path.append(board.flip(diagonal))
        x[at] -= way * min(share, 1)
        r[columns[at]] += np.array([way, way, -way, -way], r.dtype)
        if share < _WHOLE:
            deadline.check()
            rounds(deadline, columns, r, x, y, _STEP, 0.998 / (problem.n * _STEP), _ROUNDS)
    return path
