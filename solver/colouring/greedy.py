"""The working memory of `kempe`, in the standard library's arrays: a small graph loads no NumPy."""

from array import array
from collections.abc import Mapping

from flipwise.solver.colouring import kempe
from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.kempe import BLANK, GAP, PAUSED, STEPS, STUCK, Ints
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.kernel import LOADING_SECONDS

_SECONDS_AN_EDGE = 3e-6  # interpreted; each kernel weighs the whole job, so all are compiled
_SLICE = 200_000  # looks at an edge between looks at the clock


class Greedy:
    """A partial colouring that grows. `colours[v]` is BLANK until `v` has its turn."""

    def __init__(
        self, graph: Graph, fix: Mapping[int, int], deadline: Deadline, seed: int | None = None
    ) -> None:
        n, m = graph.n, len(graph.tails)
        self._seconds, self._varied = m * _SECONDS_AN_EDGE, seed is not None
        self.start, self.adjacent = _filled(n + 1), _filled(2 * m)
        self._order, self._chain = _filled(n), _filled(n)
        self._fixed, self.colours = _filled(n, "B"), _filled(n, "B", BLANK)
        self._mark, self._state = _filled(n, "q"), _filled(5, "q")
        self._state[GAP] = -1
        self._state[kempe.RANDOM] = 1 + (seed or 0) * 2654435761 % 2147483646
        for v, colour in fix.items():
            self._fixed[v], self.colours[v] = 1, colour
        ends = memoryview(graph.tails), memoryview(graph.heads)
        lists = self.start, self.adjacent
        kempe.link(self._wait(deadline), self._seconds, n, *ends, *lists, _filled(n))
        deadline.check()
        self._core_size = kempe.peel(
            self._wait(deadline),
            self._seconds,
            n,
            *lists,
            self._fixed,
            self._order,
            self._chain,
            _filled(3 * n),
        )

    def _wait(self, deadline: Deadline) -> Deadline | None:
        """How long to wait for the compiler. A small graph, such as a puzzle's, never does."""
        return deadline if self._seconds > LOADING_SECONDS else None

    def neighbours(self, v: int) -> Ints:
        return self.adjacent[self.start[v] : self.start[v + 1]]

    def core(self) -> Ints:
        """The vertices that matter: any colouring of them extends to the rest."""
        return self._order[: self._core_size]

    def advance(self, patience: int, deadline: Deadline) -> int | None:
        """Colour on. Returns the vertex at which that got stuck, or None when all are coloured."""
        self._state[STEPS], outcome = 0, PAUSED
        problem = self.start, self.adjacent, self._fixed, self._order
        work = self.colours, self._mark, self._chain, self._state
        while outcome == PAUSED:
            deadline.check()
            outcome = kempe.extend(
                self._wait(deadline), self._seconds, *problem, *work, self._varied, patience, _SLICE
            )
        return self._state[GAP] if outcome == STUCK else None


def _filled(size: int, kind: str = "i", value: int = 0) -> Ints:
    return memoryview(array(kind, [value]) * size)
