"""The working memory of `kempe`: lists for most graphs, arrays and machine code for huge ones."""

import threading
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from flipwise.solver.colouring import kempe
from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.kempe import BLANK, GAP, PAUSED, STEPS, STUCK, Ints
from flipwise.solver.common.deadline import Deadline

COMPILE_FROM_EDGES = 400_000  # below this, the work takes less time than loading Numba
_SLICE = 200_000  # looks at an edge between looks at the clock


class Greedy:
    """A partial colouring that grows. `colours[v]` is BLANK until `v` has its turn."""

    def __init__(
        self, graph: Graph, fix: Mapping[int, int], deadline: Deadline, seed: int | None = None
    ) -> None:
        n, m = graph.n, len(graph.tails)
        self._compiled = m >= COMPILE_FROM_EDGES
        self._code = _load_compiled(deadline) if self._compiled else kempe
        self._varied = seed is not None
        filled = self._filled
        self.start, self.adjacent = filled(n + 1), filled(2 * m)
        self._order, self._chain = filled(n), filled(n)
        self._fixed, self.colours = filled(n, "uint8"), filled(n, "uint8", BLANK)
        self._mark, self._state = filled(n, "int64"), filled(5, "int64")
        self._state[GAP] = -1
        self._state[kempe.RANDOM] = 1 + (seed or 0) * 2654435761 % 2147483646
        for v, colour in fix.items():
            self._fixed[v], self.colours[v] = 1, colour
        tails, heads = self._view(graph.tails), self._view(graph.heads)
        self._code.link(n, tails, heads, self.start, self.adjacent, filled(n, "int64"))
        deadline.check()
        self._core_size = self._code.peel(
            n, self.start, self.adjacent, self._fixed, self._order, self._chain, filled(3 * n)
        )

    def _filled(self, size: int, kind: str = "int32", value: int = 0) -> Ints:
        if not self._compiled:
            return [value] * size
        import numpy as np

        return np.full(size, value, kind)

    def _view(self, ends: Ints) -> Ints:
        if not self._compiled:
            return ends
        import numpy as np

        return np.frombuffer(ends, np.int32)

    def listed(self, values: Ints) -> list[int]:
        return values.tolist() if self._compiled else values  # type: ignore[no-any-return]

    def neighbours(self, v: int) -> list[int]:
        return self.listed(self.adjacent[self.start[v] : self.start[v + 1]])

    def core(self) -> list[int]:
        """The vertices that matter: any colouring of them extends to the rest."""
        return self.listed(self._order[: self._core_size])

    def advance(self, patience: int, deadline: Deadline) -> int | None:
        """Colour on. Returns the vertex at which that got stuck, or None when all are coloured."""
        self._state[STEPS], outcome = 0, PAUSED
        while outcome == PAUSED:
            deadline.check()
            outcome = self._code.extend(
                *(self.start, self.adjacent, self._fixed, self._order, self.colours),
                *(self._mark, self._chain, self._state, self._varied, patience, _SLICE),
            )
        return int(self._state[GAP]) if outcome == STUCK else None


def _load_compiled(deadline: Deadline) -> Any:
    """The first compilation takes seconds, so a thread does it while this one minds the clock."""
    name = "flipwise.solver.colouring.compiled"
    loader = threading.Thread(target=import_module, args=(name,), daemon=True)
    loader.start()
    while loader.is_alive():
        deadline.check()
        loader.join(0.02)
    return import_module(name)
