"""The doubts of a reading, gathered by kind."""

from flipwise.solver.figures.model import Doubt, doubt_at
from flipwise.solver.figures.vision.image import Copy


class Doubts:
    def __init__(self, copy: Copy) -> None:
        self._copy = copy
        self._places: dict[str, list[complex]] = {}

    def add(self, text: str, place: complex) -> None:
        """`text` has `{}` where its places are to be named."""
        places = self._places.setdefault(text, [])
        if all(abs(place - other) > 6 * self._copy.pixel for other in places):
            places.append(place)

    def warnings(self) -> list[Doubt]:
        return [
            doubt_at(text, [self._copy.in_picture(place) for place in places])
            for text, places in self._places.items()
        ]
