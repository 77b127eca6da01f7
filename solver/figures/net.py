"""The crossings of a drawing, however they were found, and the plane geometry that they share."""

import math
from dataclasses import dataclass
from fractions import Fraction

from flipwise.solver.common.errors import InputError
from flipwise.solver.figures.model import MAX_VERTICES, XY, Coordinate, Segment, place

# The point (x / w, y / w), with w > 0: three integers where exact, and otherwise floats with w = 1.
Point = tuple[float, float, float]


@dataclass(frozen=True)
class Net:
    """Lines through two or more crossings. They point upwards and are sorted by their angle.

    `strokes` are all the segments after merging, loose ends included.
    """

    points: list[Point]
    lines: list[list[int]]
    strokes: list[Segment]
    tolerance: float


class Tangled(InputError):
    """Snapping has left something that is not the drawing, or not a plane figure."""

    @classmethod
    def near(cls, tolerance: float, point: XY) -> "Tangled":
        return cls(
            f"a tolerance of {tolerance:.3g} tangles the lines near {place(*point)}: "
            "give a smaller one, or 0 for exact arithmetic"
        )


def exact_point(x: Coordinate, y: Coordinate) -> tuple[int, int, int]:
    """A float stands for the shortest decimal that gives it."""
    x = Fraction(repr(x)) if isinstance(x, float) else x
    y = Fraction(repr(y)) if isinstance(y, float) else y
    w = math.lcm(x.denominator, y.denominator)
    return x.numerator * (w // x.denominator), y.numerator * (w // y.denominator), w


def distance_to_segment(point: XY, start: XY, end: XY) -> float:
    x, y, dx, dy = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    along = x * dx + y * dy
    share = min(1.0, along / (dx * dx + dy * dy)) if along > 0 else 0.0
    return math.hypot(x - share * dx, y - share * dy)


def check_crossing_count(count: int) -> None:
    if count > MAX_VERTICES:
        raise InputError(f"the figure has more than the limit of {MAX_VERTICES:,} crossings")
