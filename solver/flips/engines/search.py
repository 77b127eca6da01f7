"""The search engine: grow balls of slack around both ends until they meet.

Why its bound is sound: a sequence of `K` flips has slack exactly `K * scale - rise`, and every
sequence with slack up to the sum of the two radii has been met or beaten.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.bounds.flow import Potential
from flipwise.solver.flips.engines import search_kernel
from flipwise.solver.flips.engines.ball import Ball
from flipwise.solver.flips.engines.problem import Problem, TooLarge
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import Flip
from flipwise.solver.flips.record import Record

MEMORY_BYTES = 780 * 2**20
MAX_MARKED_VERTICES = 63  # red and wild diagonals are the bits of one word

_NO_PATH = 1 << 16
_SMALL, _WORTH_A_THREAD = 4000, 20_000  # nodes


class Search:
    """A search that can be taken up again with a larger allowance."""

    def __init__(self, problem: Problem, potential: Potential, threads: int = 1) -> None:
        if problem.rule is not Rule.FREE and problem.n > MAX_MARKED_VERTICES:
            raise TooLarge
        self._potential, self._threads = potential, threads
        self._balls = [
            Ball(problem, potential, forwards, MEMORY_BYTES) for forwards in (True, False)
        ]

    @property
    def nodes(self) -> int:
        return sum(map(len, self._balls))

    def run(self, record: Record, deadline: Deadline, most_nodes: float = float("inf")) -> None:
        """Close the record, or stop at about `most_nodes`. Start and target must differ."""
        with ThreadPoolExecutor(1) as helper:
            while not record.closed and self.nodes < most_nodes:
                deadline.check()
                if self.nodes + 2 * search_kernel.BATCH >= self._balls[0].room:
                    raise TooLarge
                self._step(record, deadline, helper)

    def _step(self, record: Record, deadline: Deadline, helper: ThreadPoolExecutor) -> None:
        """Both balls grow apart from each other, and only then read each other's tables."""
        forwards, backwards = self._balls
        best = int(min(record.upper, _NO_PATH))
        work = 500 if self.nodes < _SMALL else min(self.nodes // 4, 50_000)
        first, *second = self._to_grow(record.lower)

        def meet(ball: Ball) -> None:
            boards = ball.meet(backwards if ball is forwards else forwards, best, deadline)
            if boards is not None:
                boards = boards if ball is forwards else boards[::-1]
                paths[ball is backwards] = [Flip(*x - y, *y - x) for x, y in pairwise(boards)]

        paths: dict[bool, list[Flip]] = {}
        for phase in (lambda ball: ball.grow(best, work, deadline), meet):
            beside = [helper.submit(phase, ball) for ball in second]
            phase(first)
            for future in beside:
                future.result()
        for _, path in sorted(paths.items()):
            record.offer(path, "search")
        if forwards.radius >= 0 and backwards.radius >= 0:
            covered = self._potential.rise + (forwards.radius + backwards.radius) // 2
            record.prove(int(min(covered // self._potential.scale + 1, record.upper)), "search")

    def _to_grow(self, lower: int) -> list[Ball]:
        """The ball whose round is under way, or else the smaller; both where a thread pays."""
        balls = sorted(
            self._balls, key=lambda ball: (ball.aim is None, ball.radius >= 0, len(ball))
        )
        small, large = sorted(map(len, balls))
        both = self._threads > 1 and self.nodes > _WORTH_A_THREAD and large < 2 * small
        scale = self._potential.scale
        for ball in balls[: 1 + both]:
            if ball.aim is None:
                # Widen by half a flip, but stop where the radii refute another length.
                reached = sum(b.radius if b.aim is None else b.aim for b in balls)
                short = (2 * self._potential.slack(lower) - reached - 1) % (2 * scale) + 1
                ball.begin_round(ball.radius + min(short, scale))
        return balls[: 1 + both]
