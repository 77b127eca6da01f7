"""Check one piece of evidence for a bound: a potential, and perhaps a DRAT proof. Integers only."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from flipwise.encodings.horizon import Horizon
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.checking.refutation import check_refutation, question_within
from flipwise.solver.flips.checking.rejection import Rejected as Rejected
from flipwise.solver.flips.checking.rejection import field as field
from flipwise.solver.flips.model.puzzle import Diagonal, polygon_sides, triangles

Group = list[tuple[int, ...]]

MAX_WEIGHTED_VERTICES = 160
MAX_WEIGHT = 2**40  # sums of weights then stay far inside 64 bits


@dataclass(frozen=True)
class Polygon:
    """A start and a target, and the game's colours where `Horizon.rule` needs them."""

    question: Horizon

    @cached_property
    def _quads(self) -> NDArray[np.uint8]:
        flat = chain.from_iterable(combinations(range(self.question.n), 4))
        return np.fromiter(flat, np.uint8).reshape(-1, 4).T

    def bound(self, evidence: object, group: Group | None = None) -> int:
        """The fewest flips that the evidence proves, under any colouring of the group if given."""
        proved = len(self.question.target - self.question.start)
        if evidence == {}:
            return proved
        weights = field(evidence, "weights", list)
        _, _, scale, rise = self._weigh(weights, group)
        proved = max(proved, -(-rise // scale))
        if isinstance(evidence, dict) and "drat" in evidence:
            steps = field(evidence, "horizon", int)
            question = self.horizon(weights, group, steps)
            check_refutation(question, field(evidence, "drat", str), Deadline())
            proved = max(proved, steps + 1)
        return proved

    def horizon(self, weights: list[int], group: Group | None, steps: int) -> Horizon:
        """The question that a DRAT proof must refute: all flips whose slack fits, in order."""
        quads, gains, scale, rise = self._weigh(weights, group)
        return question_within(self.question, quads, gains, scale, rise, steps)

    def _weigh(
        self, weights: list[int], group: Group | None
    ) -> tuple[NDArray[np.uint8], NDArray[np.int64], int, int]:
        n = self.question.n
        if n > MAX_WEIGHTED_VERTICES or len(weights) != comb(n, 3):
            raise Rejected(f"a polygon of {n} vertices cannot have {len(weights):,} weights")
        if set(map(type, weights)) != {int} or max(map(abs, weights)) > MAX_WEIGHT:
            raise Rejected("a weight is not an integer of at most 40 bits")
        c, b, a = np.indices((n, n, n), sparse=True)
        table = np.zeros((n, n, n), np.int64)
        table[(a < b) & (b < c)] = weights
        w, quads = table.T, self._quads
        if group is not None:
            quads = quads[:, _permitted(quads, group)]
        a, b, c, d = quads
        gains = w[a, b, d] + w[b, c, d] - w[a, b, c] - w[a, c, d]
        ends = self.question.start, self.question.target
        first, last = (sum(int(w[t]) for t in triangles(n, end)) for end in ends)
        return quads, gains, int(np.abs(gains).max(initial=1)), last - first


def _permitted(quads: NDArray[np.uint8], group: Group) -> NDArray[np.bool_]:
    """Which quadrilaterals show four colours in some colouring of the group."""
    one_hot = 1 << np.array(group, np.uint8).T
    permitted = np.zeros(quads.shape[1], np.bool_)
    for first in range(0, len(group), 32):
        some, undecided = one_hot[:, first : first + 32].copy(), np.flatnonzero(~permitted)
        a, b, c, d = (some.take(corner, axis=0) for corner in quads[:, undecided])
        permitted[undecided] = (a | b | c | d == 15).any(axis=1)
    return permitted


def four_colourings(n: int, diagonals: Iterable[Diagonal]) -> Iterator[tuple[int, ...]]:
    """By backtracking: the proper colourings in which 0, 1, 2 and 3 first appear in that order."""
    earlier: list[list[int]] = [[] for _ in range(n)]
    for a, b in (*polygon_sides(n), *diagonals):
        earlier[b].append(a)
    partial: list[tuple[int, ...]] = [(0,)]
    while partial:
        colours = partial.pop()
        if len(colours) < n:
            taken = {colours[v] for v in earlier[len(colours)]}
            partial += [(*colours, c) for c in range(min(4, max(colours) + 2)) if c not in taken]
        elif 3 in colours:
            yield colours
