"""The question that the SAT and CP encodings share: is there a sequence of at most K flips?

Both tighten it in three ways, none of which loses a shortest sequence.

- Slack filter. `arcs` holds only the flips whose slack fits into `budget`.
- Detour count. Each missing target diagonal takes a flip, so at most `K - missing` diagonals
  outside start and target ever appear.
- Order. A flip is not undone at once. Two flips in a row that share no triangle commute under
  every rule, so the one that removes the smaller diagonal comes first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

Pair = tuple[int, int]


class Arc(NamedTuple):
    """A flip that a sequence may use, and what it loses against the potential."""

    remove: Pair
    add: Pair
    slack: int = 0

    def sides(self, n: int) -> Iterator[Pair]:
        """The sides of its quadrilateral that are diagonals of the polygon."""
        for u in self.remove:
            for v in self.add:
                if 1 < abs(u - v) < n - 1:
                    yield min(u, v), max(u, v)


@dataclass(frozen=True)
class Horizon:
    """`rule` is free (any arc), signed (one colouring permits them all) or maze."""

    n: int
    start: frozenset[Pair]
    target: frozenset[Pair]
    steps: int
    arcs: list[Arc]
    budget: int = 0
    rule: str = "free"
    wild: frozenset[Pair] = frozenset()  # diagonals of `start` that are neither green nor red
    red: frozenset[Pair] = frozenset()
    white: frozenset[Pair] = frozenset()  # under the maze rule, those that are always wild

    def diagonals(self) -> list[Pair]:
        ends = {diagonal for arc in self.arcs for diagonal in arc[:2]}
        return sorted(self.start | self.target | ends)

    def detours(self) -> int:
        return self.steps - len(self.target - self.start)

    def arcs_by_step(self) -> Iterator[list[int]]:
        """For each step, the arcs whose quadrilateral can be there by then, and gone in time."""
        since, until = self._earliest(self.start, 0), self._earliest(self.target, 1)
        for t in range(self.steps):
            yield [i for i in range(len(self.arcs)) if since[i] <= t < self.steps - until[i]]

    def _earliest(self, first: frozenset[Pair], end: int) -> list[int]:
        when = [self.steps] * len(self.arcs)
        waiting = {i: {arc[end], *arc.sides(self.n)} for i, arc in enumerate(self.arcs)}
        seen: set[object] = set(first)
        for t in range(self.steps):
            for i in [i for i, needs in waiting.items() if needs <= seen]:
                when[i] = t
                seen.add(self.arcs[i][1 - end])
                del waiting[i]
        return when

    def apexes(self, diagonal: Pair) -> list[int]:
        """The other two corners of the quadrilateral around a diagonal of `start`."""
        return [
            v
            for v in range(self.n)
            if all(
                abs(u - v) in (1, self.n - 1) or (min(u, v), max(u, v)) in self.start
                for u in diagonal
            )
        ]
