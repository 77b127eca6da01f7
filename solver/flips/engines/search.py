"""The search engine: grow balls of slack around both ends until they meet.

Why its bound is sound: a sequence of `K` flips has slack exactly `K * scale - rise`. After each
round, every sequence with slack up to the sum of the radii has been met or beaten.
"""

from itertools import pairwise

import numpy as np

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.bounds.flow import Potential
from flipwise.solver.flips.bounds.quads import triangle_index
from flipwise.solver.flips.choices import Rule
from flipwise.solver.flips.engines import search_kernel as k
from flipwise.solver.flips.engines.problem import Problem, TooLarge
from flipwise.solver.flips.model import Diagonal, Flip, triangles
from flipwise.solver.flips.record import Record

MEMORY_BYTES = 600 * 2**20
MAX_MARKED_VERTICES = 63  # red and wild diagonals are the bits of one word

_FIRST_NODES = 1 << 12
_NO_PATH = 1 << 20
_KEYS = np.frombuffer(np.random.PCG64(0).random_raw(1 << 16), np.int64).reshape(256, 256) >> 1


class Search:
    """A search that can be taken up again with a larger allowance."""

    def __init__(self, problem: Problem, potential: Potential) -> None:
        n = self._n = problem.n
        coloured = problem.rule is not Rule.FREE
        if coloured and n > MAX_MARKED_VERTICES:
            raise TooLarge
        self._potential = potential
        self._most = MEMORY_BYTES // (8 * 8 + n + 4)
        self._nodes = np.zeros((_FIRST_NODES, 8), np.int64)
        self._shapes = np.zeros((_FIRST_NODES, n), np.uint8)
        self._heads = np.zeros(_FIRST_NODES, np.int32)
        self._state = np.zeros(k.STATE_SIZE, np.int64)
        self._state[[k.COUNT, k.SCALE, k.RISE]] = 2, potential.scale, potential.rise
        self._state[[k.BEST, k.COLOURED]] = _NO_PATH, coloured
        white = np.zeros((n, n), np.int64)
        for diagonal in problem.white:
            white[diagonal] = 1
        colours = np.array(problem.colouring or range(n), np.int64)
        tree, v = np.zeros((7, n), np.int64), np.arange(n)
        tree[k.HI, 0], tree[k.LO, n - 1] = n, -1  # so that walks up the tree stop at its ends
        tree[k.CHOOSE_2], tree[k.CHOOSE_3] = triangle_index(0, v, 0), triangle_index(0, 0, v)
        self._fixed = (tree, potential.weights, _KEYS, colours, white)
        self._radii = [-1, -1]
        self._round: tuple[int, int] | None = None
        self._root(0, problem.start, problem.red, problem.wild if coloured else None)
        self._root(1, problem.target, frozenset(), problem.target if coloured else None)

    @property
    def nodes(self) -> int:
        return int(self._state[k.COUNT])

    def run(self, record: Record, deadline: Deadline, most_nodes: float = float("inf")) -> None:
        """Close the record, or stop at about `most_nodes`. Start and target must differ."""
        state = self._state
        while not record.closed and self.nodes < most_nodes:
            deadline.check()
            state[k.BEST] = min(state[k.BEST], record.upper)
            side, radius = self._round = self._round or self._next_round(record.lower)
            arrays = (self._nodes, self._shapes, self._heads, state, *self._fixed)
            outcome = k.grow(deadline, *arrays, side, radius, 20_000 if k.grow.ready else 300)
            if outcome == k.IMPROVED:
                record.offer(self._path(), "search")
            elif outcome == k.FULL:
                self._enlarge()
            elif outcome == k.ROUND_DONE:
                self._round = None
                self._radii[side] = int(state[k.NEXT_DUE + side]) - 1
                if min(self._radii) >= 0:
                    covered = self._potential.rise + sum(self._radii) // 2
                    beyond = covered // self._potential.scale + 1
                    record.prove(min(beyond, int(state[k.BEST])), "search")

    def _next_round(self, lower: int) -> tuple[int, int]:
        """Widen the smaller ball by half a flip, but no further than refuting `lower` flips takes."""
        state, radii = self._state, self._radii
        side = radii.index(-1) if -1 in radii else int(state[k.SIZES + 1] < state[k.SIZES])
        short = 2 * self._potential.slack(lower) - sum(radii)
        state[k.CURSOR], state[k.NEXT_DUE + side] = 0, k.NEVER
        return side, radii[side] + max(1, min(short, self._potential.scale))

    def _root(
        self,
        side: int,
        diagonals: frozenset[Diagonal],
        red: frozenset[Diagonal],
        wild: frozenset[Diagonal] | None,
    ) -> None:
        node = self._nodes[side]
        node[k.DEPTH] = side
        for lo, middle, hi in triangles(self._n, diagonals):
            self._shapes[side, middle] = hi
            node[k.KEY] ^= _KEYS[middle, hi]
            if wild is not None:
                node[k.RED] |= ((lo, hi) in red) << middle
                node[k.WILD] |= ((lo, hi) in wild or hi - lo == self._n - 1) << middle

    def _enlarge(self) -> None:
        """Grow the hash table. The nodes get their full room once: unused pages cost nothing."""
        count = self.nodes
        if count + k.BATCH + self._n > self._most:
            raise TooLarge
        if len(self._nodes) < self._most:
            nodes, shapes = (
                np.empty((self._most, 8), np.int64),
                np.empty((self._most, self._n), "u1"),
            )
            nodes[:count], shapes[:count] = self._nodes[:count], self._shapes[:count]
            self._nodes, self._shapes = nodes, shapes
        self._heads = np.zeros(min(8 * len(self._heads), 1 << self._most.bit_length()), np.int32)
        self._state[k.HASHED] = 0

    def _path(self) -> list[Flip]:
        halves: list[list[int]] = []
        for node in self._state[k.MET : k.MET + 2].tolist():
            halves.append([node])
            while node > 1:
                halves[-1].append(node := int(self._nodes[node, k.ORIGIN]) & k.NODE)
        boards = [self._diagonals(node) for node in halves[0][::-1] + halves[1][1:]]
        return [Flip(*(x - y), *(y - x)) for x, y in pairwise(boards)]

    def _diagonals(self, node: int) -> set[Diagonal]:
        his, los = self._shapes[node].tolist(), [0] * self._n
        for middle in range(1, self._n - 1):
            los[middle] = middle - 1
            while los[middle] and his[los[middle]] <= middle:
                los[middle] = los[los[middle]]
        return set(zip(los[1:-1], his[1:-1], strict=True))
