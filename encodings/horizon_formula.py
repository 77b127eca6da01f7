"""What the two formulas of a horizon have in common: named variables, and the budget of slack.

Slack is counted in coarse units and rounded down, so a sequence within the budget always passes.
`spent(k, j)` says that the first `k + 1` items have cost at least `j` units: the weighted form of
Sinz's counter (Hölldobler, Manthey and Steinke, 2012).
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from pysat.formula import IDPool

from flipwise.encodings.horizon import Horizon

Clause = list[int]

_MOST_UNITS = 24  # in a budget


class Formula(ABC):
    """Variables are numbered as `clauses` first names them, and certificates rely on that."""

    def __init__(self, question: Horizon) -> None:
        self.question = question
        self.pool = IDPool()
        # Slacks tend to lie just under simple fractions of the scale, so the unit lies lower still.
        self._unit = max(question.scale * 2 // 25, question.budget // _MOST_UNITS) + 1

    @abstractmethod
    def clauses(self) -> Iterator[Clause]: ...

    def _id(self, *name: object) -> int:
        return int(self.pool.id(name))

    def _within_budget(self, items: Iterable[Iterable[tuple[int, int]]]) -> Iterator[Clause]:
        """Each item lists literals with their slacks, of which at most one is true."""
        most = self.question.budget // self._unit
        for k, item in enumerate(items if most >= 0 else ()):
            costs: dict[int, int] = {}
            for literal, slack in item:
                if units := slack // self._unit:
                    yield [-literal, costs.setdefault(units, self._id("cost", k, units))]
            now = {j: self._id("spent", k, j) for j in range(1, most + 2)}
            yield [-now[most + 1]]
            yield from ([-cost, now[min(units, most + 1)]] for units, cost in costs.items())
            for j in range(1, most + 1):
                yield [-now[j + 1], now[j]]
                if k:
                    before = self._id("spent", k - 1, j)
                    yield [-before, now[j]]
                    for units, cost in costs.items():
                        yield [-before, -cost, now[min(j + units, most + 1)]]
