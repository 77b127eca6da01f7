"""What a census remembers of the pairs that it has measured."""

from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any

HARDEST_KEPT = 10


@dataclass(frozen=True)
class Tally:
    """Counts of ordered pairs. Tallies add up to the same total in any order and any split."""

    histogram: tuple[int, ...] = ()  # by distance, up to the greatest
    hardest: tuple[tuple[int, int], ...] = ()  # the first pairs at the greatest, by their numbers
    unjoined: int = 0
    uncoloured: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        counts = tuple(map(sum, zip_longest(self.histogram, other.histogram, fillvalue=0)))
        farthest = [part for part in (self, other) if len(part.histogram) == len(counts)]
        hardest = sorted({pair for part in farthest for pair in part.hardest})
        return Tally(
            counts,
            tuple(hardest[:HARDEST_KEPT]),
            self.unjoined + other.unjoined,
            self.uncoloured + other.uncoloured,
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Tally":
        hardest = tuple((start, target) for start, target in record["hardest"])
        return cls(tuple(record["histogram"]), hardest, record["unjoined"], record["uncoloured"])
