"""Every triangle in turn, with no coordinates: three lines that meet in three vertices.

Write D(a, b) for the potential of line a less that of line b, where they meet. The flow out of
the triangle on a, b and c is D(a, b) + D(b, c) - D(a, c), or its negative if that circuit runs
clockwise. Each region weighs `value * base + 1`, so one flow gives both the value and the number
of regions, and the sign of that number gives the direction.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.flows import potentials, whole_values
from flipwise.solver.figures.model import Figure


class Found(NamedTuple):
    """The circuit runs along `lines[i]` into `corners[i]`. `value` is over `Search.scale`."""

    lines: tuple[int, int, int]
    corners: tuple[int, int, int]
    anticlockwise: bool
    size: int
    value: int


class Search:
    def __init__(self, figure: Figure, deadline: Deadline) -> None:
        self._lines, self._deadline = figure.lines, deadline
        if figure.regions is None:
            self.scale, self._half = 1, 1
            self._potentials = [[0] * len(line) for line in figure.lines]
        else:
            values, self.scale = whole_values(figure.regions)
            self._half = len(values)
            weights = [value * 2 * self._half + 1 for value in values]
            self._potentials = potentials(figure.regions, weights, deadline)

    def triangles(self, among: Sequence[int] | None = None) -> Iterator[Found]:
        """The triangles whose sides lie on the given lines, or on any."""
        chosen = range(len(self._lines)) if among is None else sorted(among)
        through: dict[int, list[tuple[int, int]]] = {}
        for a in chosen:
            self._deadline.check()
            for vertex, potential in zip(self._lines[a], self._potentials[a], strict=True):
                through.setdefault(vertex, []).append((a, potential))

        @cache
        def later(a: int) -> dict[int, tuple[int, int]]:
            """For each later line that meets this one: the vertex, and D."""
            return {
                b: (vertex, mine - theirs)
                for vertex, mine in zip(self._lines[a], self._potentials[a], strict=True)
                for b, theirs in through[vertex]
                if b > a
            }

        half, base = self._half, 2 * self._half
        for a in chosen:
            meets_a = later(a)
            for b, (ab, flow_ab) in meets_a.items():
                self._deadline.check()
                meets_b = later(b)
                for c in meets_a.keys() & meets_b.keys():
                    ac, flow_ac = meets_a[c]
                    if ac != ab:
                        bc, flow_bc = meets_b[c]
                        flow = flow_ab + flow_bc - flow_ac
                        anticlockwise = flow % base < half
                        value, size = divmod(flow if anticlockwise else -flow, base)
                        yield Found((a, b, c), (ab, bc, ac), anticlockwise, size, value)
