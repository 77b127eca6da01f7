"""The positions within some slack of one end of a problem: the arrays of `search_kernel`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.bounds.flow import Potential
from flipwise.solver.flips.bounds.quads import cube_of_triangles
from flipwise.solver.flips.engines import search_kernel as k
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import Diagonal, triangles

_FIRST_NODES = 1 << 12
_KEYS = np.frombuffer(np.random.PCG64(0).random_raw(1 << 16), np.int64).reshape(256, 256) >> 1


class Ball:
    def __init__(self, problem: Problem, potential: Potential, forwards: bool, memory: int) -> None:
        n = self._n = problem.n
        width = -(-n // 4) * 4
        self.room = memory // (8 * k.COLUMNS + 2 * width + 8 + 4)
        self.radius = -1  # up to which the ball is complete
        self.aim: int | None = None  # the radius of the round under way
        self._looked_up, self._full = 0, False
        self._nodes = np.zeros((_FIRST_NODES, k.COLUMNS), np.int64)
        self._shapes = np.zeros((_FIRST_NODES, 2, width), np.uint8)
        self._dues = np.zeros(_FIRST_NODES, np.int64)
        self._heads = np.zeros(_FIRST_NODES, np.int32)
        self._state = state = np.zeros(k.STATE_SIZE, np.int64)
        state[[k.COUNT, k.SCALE, k.RISE]] = 1, potential.scale, potential.rise
        state[[k.DIRECTION, k.COLOURED]] = -1 if forwards else 1, problem.rule is not Rule.FREE
        white = np.zeros((n, n), np.int64)
        for diagonal in problem.white:
            white[diagonal] = 1
        weights = potential.weights.take(cube_of_triangles(n))
        colours = np.array(problem.colouring or range(n), np.int64)
        self._fixed = (np.zeros((3, n), np.int64), weights, _KEYS, colours, white)
        if forwards:
            self._root(problem.start, problem.red, problem.wild)
        else:
            self._root(problem.target, frozenset(), problem.target)

    def __len__(self) -> int:
        return int(self._state[k.COUNT])

    def begin_round(self, aim: int) -> None:
        self.aim = min(aim, k.NEVER - 1)  # a barred flip is due at NEVER
        self._state[[k.CURSOR, k.NEXT_DUE]] = 0, k.NEVER

    def grow(self, best: int, work: int, deadline: Deadline) -> None:
        """Go on with the round. Positions on no sequence shorter than `best` are left out."""
        if self._full:
            self._enlarge()
        self._state[k.BEST] = best
        arrays = (self._nodes, self._shapes, self._words(), self._heads, self._dues, self._state)
        outcome = k.grow(deadline, *arrays, *self._fixed, self.aim, work)
        self._full = outcome == k.FULL
        if outcome == k.ROUND_DONE:
            self.radius, self.aim = int(self._state[k.NEXT_DUE]) - 1, None

    def meet(self, other: "Ball", best: int, deadline: Deadline) -> list[set[Diagonal]] | None:
        """The boards from this end to the other, where a new node gives fewer than `best` flips."""
        state = self._state
        state[k.BEST] = best
        theirs = (other._nodes, other._words(), other._heads)
        k.meet(deadline, self._nodes, self._words(), state, self._looked_up, *theirs)
        self._looked_up = len(self)
        if state[k.BEST] == best:
            return None
        return self._back(int(state[k.MET_HERE]))[::-1] + other._back(int(state[k.MET_THERE]))[1:]

    def _words(self) -> NDArray[np.int64]:
        return self._shapes.reshape(len(self._shapes), -1).view(np.int64)

    def _root(
        self, diagonals: frozenset[Diagonal], red: frozenset[Diagonal], wild: frozenset[Diagonal]
    ) -> None:
        node, last = self._nodes[0], self._n - 1
        self._shapes[0, k.LO, last] = 255  # so that the root triangle is nobody's left child
        for lo, middle, hi in triangles(self._n, diagonals):
            self._shapes[0, :, middle] = lo, hi
            node[k.KEY] ^= _KEYS[middle, hi]
            if self._state[k.COLOURED]:
                node[k.RED] |= ((lo, hi) in red) << middle
                node[k.WILD] |= ((lo, hi) in wild or hi - lo == last) << middle

    def _enlarge(self) -> None:
        """Grow the hash table. The nodes get their full room once: unused pages cost nothing."""

        def roomy(array: NDArray[Any]) -> NDArray[Any]:
            larger = np.empty((self.room, *array.shape[1:]), array.dtype)
            larger[: len(array)] = array
            return larger

        if len(self._nodes) < self.room:
            self._nodes, self._shapes = roomy(self._nodes), roomy(self._shapes)
            self._dues = roomy(self._dues)
        self._heads = np.zeros(min(8 * len(self._heads), 1 << self.room.bit_length()), np.int32)
        self._state[k.HASHED] = 0

    def _back(self, node: int) -> list[set[Diagonal]]:
        """The boards from a node back to this ball's end."""
        line = [node]
        while line[-1]:
            line.append(int(self._nodes[line[-1], k.ORIGIN]) & k.NODE)
        return [
            set(zip(*self._shapes[at, :, 1 : self._n - 1].tolist(), strict=True)) for at in line
        ]
