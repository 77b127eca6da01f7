"""The search for the two triangulations that lie furthest apart.

A hard pair is nearly always a hard pair of one vertex fewer, grown by a vertex. So the search
sweeps from the square up to the size wanted, and at each size solves some variations of the best
pairs so far. Each sweep tries twice as many as the last, so there is an answer early.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import OutOfTime
from flipwise.solver.design.choices import require
from flipwise.solver.design.symmetry import Pair, least_image
from flipwise.solver.design.variations import busiest, flipped, grown
from flipwise.solver.flips.model.choices import Rule, choose
from flipwise.solver.flips.model.game import SEEDS
from flipwise.solver.flips.model.puzzle import Flip, Puzzle
from flipwise.solver.flips.solve import solve
from flipwise.solver.jobs.local import ProcessPool, count_jobs
from flipwise.solver.jobs.pool import Pool, run_tasks

SIZES = range(4, 41)

_SQUARE: Pair = (((0, 2),), ((1, 3),))
_FIRST_WIDTH = 2  # pairs for each worker, at the end of the first sweep
_EXTRA_A_VERTEX, _MOST_EXTRA = 1.2, 4  # smaller pairs are quicker to solve, so try more of them
_PAIRS_A_PARENT = 8
_SOLVE_SHARE, _SOLVE_SECONDS = 0.25, 60.0  # one pair may take this much of what is left, at most
# Flipping both ends to the fan at a vertex takes 2n - 6 flips, less the diagonals that meet there.
# From 13 vertices some vertex has four, so the farthest free pairs have no more at any.
_BUSIEST = 4


@dataclass(frozen=True)
class Hardest:
    """The farthest pair that was found. Its distance is proved; that none is farther is not."""

    puzzle: Puzzle
    flips: tuple[Flip, ...] = field(repr=False)
    tried: int

    @property
    def length(self) -> int:
        return len(self.flips)

    def to_json(self) -> dict[str, Any]:
        found = {"status": "optimal", "length": self.length, "tried": self.tried}
        return self.puzzle.to_json() | found


def hardest(
    n: int,
    *,
    rule: Rule | str = Rule.MAZE,
    seed: int = 0,
    jobs: int | None = None,
    time_limit: float | Deadline = DEFAULT_TIME_LIMIT,
    progress: Callable[[Hardest], None] | None = None,
) -> Hardest:
    """Search until the time limit, unless there is nothing left to try or to gain.

    `progress` is given each pair that is the best so far of its size, which may be below `n`.
    """
    require("n", n, SIZES)
    require("seed", seed, SEEDS)
    search = _Search(choose(Rule, rule), seed, Deadline.of(time_limit), progress)
    workers = count_jobs(jobs)
    with closing(ProcessPool(workers)) as pool, suppress(OutOfTime):
        search.run(n, pool, _FIRST_WIDTH * workers)
    if n not in search.best:
        raise OutOfTime(
            f"no pair of {n} vertices was proved within the time limit: the search had grown to "
            f"{max(search.best, default=0)} vertices. Allow more time"
        )
    return replace(search.best[n], tried=len(search.tried))


@dataclass(frozen=True)
class _Trial:
    """A pair to solve, which is of no use if it takes fewer flips than `wanted`."""

    puzzle: Puzzle
    wanted: int
    seconds: float


def _prove(trial: _Trial, deadline: Deadline) -> tuple[Flip, ...] | None:
    """Run on a worker. A shortest sequence, if one was proved."""
    limit = deadline.within(trial.seconds)

    def give_up_if_easy(lower: int, upper: int) -> None:
        if upper < trial.wanted:
            limit.cancel()

    with suppress(OutOfTime):
        rule = trial.puzzle.rule_for()
        found = solve(
            trial.puzzle, rule=rule, time_limit=limit, threads=1, progress=give_up_if_easy
        )
        if found.status == "optimal":
            return found.flips
    return None


class _Search:
    def __init__(
        self, rule: Rule, seed: int, deadline: Deadline, progress: Callable[[Hardest], None] | None
    ) -> None:
        self._rule, self._deadline, self._progress = rule, deadline, progress
        self._random = random.Random(seed)
        self._lengths: dict[int, dict[Pair, int]] = {size: {} for size in SIZES}
        self.best: dict[int, Hardest] = {}
        self.tried: set[Pair] = set()

    def run(self, n: int, pool: Pool, width: int) -> None:
        while not self._is_diameter(n):
            before = len(self.tried)
            for size in range(SIZES[0], n + 1):
                tries = int(width * min(_MOST_EXTRA, _EXTRA_A_VERTEX ** (n - size)))
                trials = islice(self._trials(size, max(2, tries // _PAIRS_A_PARENT)), tries)
                for trial, future in run_tasks(pool, _prove, trials, self._deadline):
                    if (flips := future.result()) is not None:
                        self._keep(trial.puzzle, flips)
            if len(self.tried) == before and width >= _PAIRS_A_PARENT * before:
                return
            width *= 2

    def _is_diameter(self, n: int) -> bool:
        """Sleator, Tarjan and Thurston: no free distance exceeds 2n - 10 from 13 vertices on."""
        known = self._rule is Rule.FREE and n >= 13 and n in self.best
        return known and self.best[n].length == 2 * n - 10

    def _trials(self, size: int, parents: int) -> Iterator[_Trial]:
        for pair in self._variations(size, parents):
            self._deadline.check()
            name = min(least_image(*pair), least_image(*pair[::-1]))
            if name not in self.tried:
                self.tried.add(name)
                seconds = min(_SOLVE_SECONDS, _SOLVE_SHARE * self._deadline.remaining())
                wanted = self.best[size].length if size in self.best else 0
                yield _Trial(Puzzle(size, *name, rule=self._rule), wanted, seconds)

    def _variations(self, size: int, parents: int) -> list[Pair]:
        """The most promising first. A pair that shares a diagonal is two smaller puzzles."""
        if size == SIZES[0]:
            return [_SQUARE]
        ranked = []
        for source, vary in ((size - 1, grown), (size, flipped)):
            lengths = self._lengths[source]
            leaders = sorted(lengths, key=lambda pair: (-lengths[pair], self._random.random()))
            for parent in leaders[:parents]:
                self._deadline.check()
                behind = lengths[leaders[0]] - lengths[parent]
                for pair in vary(parent):
                    if set(pair[0]).isdisjoint(pair[1]):
                        crowding = max(0, busiest(pair) - _BUSIEST)
                        ranked.append((2 * crowding + behind + 2 * self._random.random(), pair))
        return [pair for _, pair in sorted(ranked)]

    def _keep(self, puzzle: Puzzle, flips: tuple[Flip, ...]) -> None:
        self._lengths[puzzle.n][puzzle.start, puzzle.target] = len(flips)
        if puzzle.n not in self.best or len(flips) > self.best[puzzle.n].length:
            self.best[puzzle.n] = Hardest(puzzle, flips, len(self.tried))
            if self._progress is not None:
                self._progress(self.best[puzzle.n])
