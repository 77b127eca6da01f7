"""Moving points until given lines are straight, by damped Gauss-Newton steps.

Points are complex numbers. The terms are the bend at each inner vertex of a line, weighted more
in each round; the logarithm of each edge's length; and a barrier that keeps each corner open.
SciPy's `least_squares` has no sparse direct solver, and crawls at the weights of the last rounds.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, identity
from scipy.sparse.linalg import spsolve

from flipwise.solver.common.deadline import Deadline

Points = NDArray[np.complex128]

_BEND_WEIGHTS = (2.0, 10.0, 100.0, 3000.0)
_STEPS = 40


class Corner(NamedTuple):
    """The angle at `vertex` from `after` round to `before`. With no ideal, either way will do."""

    before: int
    vertex: int
    after: int
    ideal: float | None

    def as_in(self, points: Points) -> "Corner":
        """The corner, with the angle that it has as its ideal."""
        back, ahead = points[[self.before, self.after]] - points[self.vertex]
        return self._replace(ideal=float(np.angle(back / ahead) % (2 * np.pi)))


def straighten(
    start: Points,
    lines: list[list[int]],
    corners: list[Corner],
    even: float,
    deadline: Deadline,
) -> Points:
    """Edges tend to one length where `even` is 1, and to the lengths they start with at 0."""
    terms = _Terms(lines, corners)
    lengths = abs(start[terms.edges[0]] - start[terms.edges[1]])
    points: Points = start / np.median(lengths)
    terms.lengths = (lengths / np.median(lengths)) ** (1 - even)
    unit = identity(2 * len(points), format="csc")
    with np.errstate(all="ignore"):
        for weight in _BEND_WEIGHTS:
            damping = 1.0
            errors, slopes = terms.at(points, weight)
            for _ in range(_STEPS):
                deadline.check()
                if not np.isfinite(errors).all():
                    return points
                step = spsolve((slopes.T @ slopes + damping * unit).tocsc(), -slopes.T @ errors)
                moved = points + step[::2] + 1j * step[1::2]
                new_errors, new_slopes = terms.at(moved, weight)
                gain = errors @ errors - new_errors @ new_errors
                if gain > 0:
                    points, errors, slopes = moved, new_errors, new_slopes
                    damping = max(damping / 5, 1e-4)
                    if gain < 1e-5 * (1 + errors @ errors):
                        break
                else:
                    damping *= 8
    return points


class _Terms:
    def __init__(self, lines: list[list[int]], corners: list[Corner]) -> None:
        self.edges = np.array([edge for line in lines for edge in pairwise(line)]).T
        bends = [line[i : i + 3] for line in lines for i in range(len(line) - 2)]
        self.angles = (
            np.array(bends + [list(corner[:3]) for corner in corners], int).reshape(-1, 3).T
        )
        self.bends, self.lengths = len(bends), np.ones(self.edges.shape[1])
        self.ideals = np.array([corner.ideal or np.nan for corner in corners])

    def at(self, points: Points, weight: float) -> tuple[NDArray[np.float64], Any]:
        """The errors and their Jacobian. A gradient is held as the complex number dx + i dy."""
        (u, v), (p, q, r) = self.edges, self.angles
        edge, back, ahead = points[u] - points[v], points[p] - points[q], points[r] - points[q]
        angle = np.angle(back / ahead) % (2 * np.pi)
        bend, corner = angle[: self.bends] - np.pi, angle[self.bends :]
        either_way = np.isnan(self.ideals)
        opening = np.where(
            either_way,
            np.log(abs(np.sin(corner))) / 2,
            np.log(np.tan(corner / 4) / np.tan(self.ideals / 4)),
        )
        rate = np.where(either_way, 0.5 / np.tan(corner), 0.5 / np.sin(corner / 2))
        errors = np.concatenate([weight * bend, opening, np.log(abs(edge) / self.lengths)])
        rates = np.concatenate([np.full(self.bends, weight), rate])
        by_p, by_r = rates * 1j / back.conj(), rates * -1j / ahead.conj()
        gradients = np.concatenate([by_p, by_r, -by_p - by_r, 1 / edge.conj(), -1 / edge.conj()])
        angle_rows, edge_rows = np.arange(len(p)), len(p) + np.arange(len(u))
        rows = np.concatenate([angle_rows] * 3 + [edge_rows] * 2)
        columns = 2 * np.concatenate([p, r, q, u, v])
        entries = np.concatenate([gradients.real, gradients.imag])
        places = np.tile(rows, 2), np.concatenate([columns, columns + 1])
        return errors, coo_array((entries, places), shape=(len(errors), 2 * len(points))).tocsr()
