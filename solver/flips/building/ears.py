"""A permitted sequence at any size, from a common 4-colouring, and its gradual shortening."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.tiered import hurry
from flipwise.solver.flips.building import ears_kernel as k
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, ordered, polygon_sides, triangles
from flipwise.solver.flips.record import Record

_VERTICES_A_CALL = 150_000  # about 50 ms of trials
_FIRST_TRIALS_A_VERTEX = 20
_HOT, _COLD = 0.5, 0.12


class Ears:
    """The kernel's arrays for one pair of triangulations. Without a colouring, flips are free."""

    def __init__(
        self,
        n: int,
        start: Sequence[Diagonal],
        target: Sequence[Diagonal],
        colouring: Sequence[int] | None,
        seed: int = 0,
    ) -> None:
        self.n = n
        self.random = np.random.default_rng(seed)
        self.mesh, self.verts = _mesh(n, start, target)
        self.graph = _adjacency(n, {*polygon_sides(n), *start, *target})
        ranks = self.random.integers(k.RANKS, size=n)
        self.genes = np.array([colouring or range(n), ranks], np.int32)
        self.state = np.zeros(k.STATE_SIZE, np.int32)
        self.state[k.COLOURED] = colouring is not None
        self.log = np.empty((8 * n, 5), np.int32)

    def run(self, trials: NDArray[np.int32], deadline: Deadline | None) -> int:
        scratch = (np.empty_like(self.mesh), np.empty_like(self.verts))
        tree, work = np.zeros(2 * self.n, np.int64), np.empty((3, 4 * self.n), np.int32)
        arrays = (self.mesh, self.verts, *scratch, self.genes, self.state, tree, self.log, work)
        return int(k.anneal(deadline, *arrays, self.graph, trials))

    def path(self) -> list[Flip]:
        """The sequence for the present colouring and ranks."""
        no_trials = np.empty((0, 4), np.int32)
        while (length := self.run(no_trials, None)) > len(self.log):
            self.log = np.empty((length, 5), np.int32)
        halves: tuple[list[Flip], list[Flip]] = ([], [])
        for side, a, b, c, d in self.log[:length].tolist():
            halves[side].append(Flip(ordered(a, b), ordered(c, d)))
        return without_undoing(halves[0] + reverse(halves[1]))

    def shorten(self, record: Record, deadline: Deadline, recolour: bool) -> None:
        """Anneal the ranks, and the colouring too, in ever longer rounds until time is up."""
        hurry()
        batch = max(1, _VERTICES_A_CALL // self.n)
        calls = -(-_FIRST_TRIALS_A_VERTEX * self.n // batch)
        while True:
            for heat in np.geomspace(_HOT, _COLD, calls + 1)[1:]:
                if deadline.expired() or record.closed:
                    return
                trials = np.empty((batch, 4), np.int32)
                trials[:, 0] = self.random.integers(self.n, size=batch)
                trials[:, 1] = self.random.integers(4, size=batch) if recolour else 0
                trials[:, 2] = self.random.integers(k.RANKS, size=batch)
                trials[:, 3] = self.random.exponential(heat, size=batch)
                if self.run(trials, deadline) < record.upper:
                    record.offer(self.path(), "annealing")
            calls *= 3


def coloured_path(
    n: int, start: Sequence[Diagonal], target: Sequence[Diagonal], colouring: Sequence[int] | None
) -> list[Flip]:
    """Flips that this common colouring permits. It must use all four colours."""
    if set(start) == set(target):
        return []
    if colouring is not None and (
        set(colouring) != {0, 1, 2, 3}
        or any(colouring[a] == colouring[b] for a, b in (*polygon_sides(n), *start, *target))
    ):
        raise ValueError("not a common colouring that uses all four colours")
    return Ears(n, start, target, colouring).path()


def reverse(flips: Sequence[Flip]) -> list[Flip]:
    return [flip.undo() for flip in reversed(flips)]


def without_undoing(flips: Sequence[Flip]) -> list[Flip]:
    """Drop each flip and its undoing where nothing between them used its two triangles."""
    kept: list[Flip | None] = []
    made: dict[Diagonal, list[int]] = {}
    replaced: dict[Diagonal, list[int]] = {}
    for flip in flips:
        at = made[flip.remove][-1] if made.get(flip.remove) else -1
        if at >= 0 and kept[at] == flip.undo():
            sides = (replaced[side][-1] for side in flip.sides() if replaced.get(side))
            if all(when < at for when in sides):
                kept[at] = None
                made[flip.remove].pop()
                replaced[flip.add].pop()
                continue
        made.setdefault(flip.add, []).append(len(kept))
        replaced.setdefault(flip.remove, []).append(len(kept))
        kept.append(flip)
    return [flip for flip in kept if flip is not None]


def _mesh(n: int, *both: Sequence[Diagonal]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    following, origin = [-1] * (8 * n - 12), list[int]()
    verts = np.zeros((k.QUEUE + 1, n), np.int32)
    verts[k.BEFORE], verts[k.AFTER] = np.roll(range(n), 1), np.roll(range(n), -1)
    for side, diagonals in enumerate(both):
        half = {}
        for a, b in (*polygon_sides(n), *sorted(diagonals)):
            half[a, b], half[b, a] = len(origin), len(origin) + 1
            origin += a, b
        for a, b, c in triangles(n, diagonals):
            x, y, z = half[a, b], half[b, c], half[c, a]
            following[x], following[y], following[z] = y, z, x
        verts[k.FIRST + side] = [half[v, (v + 1) % n] for v in range(n)]
        verts[k.DEGREE + side] = np.bincount(np.ravel(diagonals), minlength=n)
    return np.array([following, origin], np.int32), verts


def _adjacency(n: int, edges: set[Diagonal]) -> NDArray[np.int32]:
    """One array: entries `v` and `v + 1` bound the stretch that lists the neighbours of `v`."""
    arcs = np.array(sorted([*edges, *((b, a) for a, b in edges)]))
    offsets = n + 1 + np.searchsorted(arcs[:, 0], np.arange(n + 1))
    return np.concatenate([offsets, arcs[:, 1]]).astype(np.int32)
