"""The flow bound, and the potential that proves it.

Why it is sound: give each triangle an integer weight, and let `scale` be the most by which any
permitted flip changes the total. The total must rise by `rise` from start to target, so a sequence
has at least `rise / scale` flips. That holds for any weights. Floating point only chooses them:
`scale` and `rise` are exact.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.bounds.flow_kernel import rounds
from flipwise.solver.flips.bounds.quads import Quads, triangle_index
from flipwise.solver.flips.model.puzzle import Diagonal, triangles

MAX_FLOW_VERTICES = 128  # 10.7 million quadrilaterals, about 600 MB at the peak

_UNIT = 1 << 16
_ALL_AT_ONCE = 20_000
_NEARLY_TIGHT = 0.85
_FIRST_ROUNDS, _MOST_ROUNDS = 20, 30_000


@dataclass(frozen=True)
class Potential:
    weights: NDArray[np.int32]
    scale: int
    rise: int

    @classmethod
    def of(
        cls, weights: NDArray[np.int32], gains: NDArray[np.int32], r: NDArray[np.int8]
    ) -> "Potential":
        """From the gains of all permitted flips, and the `demand`."""
        rise = int(np.multiply(weights, r).sum(dtype=np.int64))
        return cls(weights, max(1, int(gains.max(initial=0)), -int(gains.min(initial=0))), rise)

    @property
    def bound(self) -> int:
        return -(-self.rise // self.scale)

    def slack(self, horizon: int) -> int:
        """What a sequence of this many flips may lose, in all, against gaining `scale` a flip."""
        return horizon * self.scale - self.rise


@lru_cache(maxsize=2)
def demand(n: int, start: frozenset[Diagonal], target: frozenset[Diagonal]) -> NDArray[np.int8]:
    """The target's triangles minus the start's."""
    r = np.zeros(comb(n, 3), np.int8)
    for sign, diagonals in ((-1, start), (1, target)):
        r[[triangle_index(*triangle) for triangle in triangles(n, diagonals)]] += sign
    return r


class Flow:
    """The programme over some quadrilaterals, solved a step at a time."""

    def __init__(self, n: int, quads: Quads, r: NDArray[np.int8], step: float) -> None:
        self.quads, self.r = quads, r
        self.x, self.y = np.zeros(len(quads)), np.zeros(len(r))
        self.potential = Potential(np.zeros(len(r), np.int32), 1, 0)
        self.rounds = 0
        self.settled = False
        self._gap = float("inf")
        self._tau, self._sigma = step / n, 0.998 / step
        self._count = _FIRST_ROUNDS
        # Most quadrilaterals never carry flow, so a large programme works on the likely ones.
        self._working = np.full(len(quads), len(quads) <= _ALL_AT_ONCE)
        if len(quads) > _ALL_AT_ONCE:
            self._working |= (r != 0).take(quads.triangles).any(axis=0)

    def step(self, deadline: Deadline) -> None:
        deadline.check()
        large = len(self.quads) > _ALL_AT_ONCE
        chosen = np.flatnonzero(self._working) if large else slice(None)
        x = self.x[chosen]
        columns = np.ascontiguousarray(self.quads.triangles[:, chosen].T, np.uint32)
        rounds(deadline, columns, self.r, x, self.y, self._tau, self._sigma, self._count)
        self.x[chosen] = x
        self.rounds += self._count
        self._count = min(self._count * 13 // 10, 200)

        weights = np.rint(self.y * _UNIT).astype(np.int32)
        gains = self.quads.gains(weights)
        latest = Potential.of(weights, gains, self.r)
        if latest.rise * self.potential.scale > self.potential.rise * latest.scale:
            self.potential = latest
        gap = abs(float(np.abs(x).sum()) - latest.rise / latest.scale)
        self.settled = (gap < 0.02 and self._gap < 0.5) or self.rounds > _MOST_ROUNDS
        self._gap = gap
        if large:
            self._working = np.abs(gains) > _NEARLY_TIGHT * _UNIT
            self._working[chosen] |= x != 0

    def reach(self, bound: float, deadline: Deadline) -> Potential:
        """Go on until the potential proves this bound, or the programme is solved."""
        while self.potential.bound < bound and not self.settled:
            self.step(deadline)
        return self.potential
