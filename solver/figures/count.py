"""The count and the sum, without visiting the triangles.

Three lines that meet pairwise make a triangle unless they share a vertex. So the count is the
number of such triples, found by counting bits, less C(k, 3) for each vertex on k lines.

Where lines a < b < c are sorted by angle, the circuit along a, b and c always runs the same way
round, so the triangle holds D(a, c) - D(a, b) - D(b, c), with D as in `search`. That is 0 for lines
through one vertex. The sum is therefore that of D(a, b) over the pairs that meet, each times the
lines meeting both that lie between the two, less those that do not. Without coordinates there is
no such order, and the sum comes from the search.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.flows import potentials, whole_values
from flipwise.solver.figures.model import Figure, Value, simplest
from flipwise.solver.figures.pace import paced


class Tally:
    """`has_sum` tells whether `of` gives the sum as well as the count."""

    def __init__(self, figure: Figure, deadline: Deadline) -> None:
        self._lines, self._deadline = figure.lines, deadline
        self._potentials: list[list[int]] | None = None
        self._scale = 1
        regions = figure.regions
        self.has_sum = regions is None or not any(regions.values) or figure.geometry is not None
        if self.has_sum and regions is not None and any(regions.values):
            values, self._scale = whole_values(regions)
            self._potentials = potentials(regions, values, deadline)

    def of(self, among: Sequence[int] | None = None) -> tuple[int, Value]:
        """The totals over the triangles whose sides lie on the given lines, or on any."""
        chosen = range(len(self._lines)) if among is None else sorted(among)
        through: dict[int, list[tuple[int, int]]] = {}
        for a, index in enumerate(chosen):
            self._deadline.check()
            line = self._lines[index]
            levels = [0] * len(line) if self._potentials is None else self._potentials[index]
            for vertex, level in zip(line, levels, strict=True):
                through.setdefault(vertex, []).append((a, level))
        meets = [0] * len(chosen)  # as bits
        for lines in paced(through.values(), self._deadline):
            bits = sum([1 << a for a, _ in lines])
            for a, _ in lines:
                meets[a] |= bits
        meets = [bits & ~(1 << a) for a, bits in enumerate(meets)]
        earlier = [bits & ((1 << a) - 1) for a, bits in enumerate(meets)]
        count, total = -sum(comb(len(lines), 3) for lines in through.values()), 0
        for a, index in enumerate(chosen):
            self._deadline.check()
            mine, later = meets[a], meets[a] ^ earlier[a]
            for vertex in self._lines[index]:
                others = through[vertex]
                level = others.pop(0)[1]
                for b, other_level in others:
                    between = (later & earlier[b]).bit_count()
                    count += between
                    if level != other_level:
                        both = (mine & meets[b]).bit_count()
                        total += (level - other_level) * (2 * between - both)
        return count, simplest(Fraction(total, self._scale))


def totals(drawn: Figure, deadline: Deadline) -> tuple[int, Value]:
    """The count and the sum of a figure with coordinates."""
    return Tally(drawn, deadline).of()
