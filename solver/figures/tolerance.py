"""Choosing the tolerance for a drawing, and saying where the answer depends on it.

No fixed tolerance serves: a drawing by hand misses by a thousandth of its size, while the
diagonals of a 30-gon enclose true regions a hundred times smaller. So the drawing's gaps are
sorted by width, and the tolerance goes into the highest clear break between error and detail.
"""

import math
from dataclasses import replace
from itertools import pairwise
from statistics import median

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.boxes import box_of
from flipwise.solver.figures.count import totals
from flipwise.solver.figures.exact import exact_net
from flipwise.solver.figures.faces import figure_from_net
from flipwise.solver.figures.model import Figure, Segment, Sketch, Value, place
from flipwise.solver.figures.net import Tangled
from flipwise.solver.figures.snap import Gap, snap

# Shares of the drawing's diagonal.
_FLOAT_ERROR = 1e-10
_VISIBLE = 0.003  # no wider gap is closed unasked
_DECEPTIVE = 0.01  # a narrower gap may look closed
_SURVEYED = 0.03

# How many times wider the next gap must be, for a break.
_BREAK_AFTER_ROUNDING = 3  # the coordinates' last digit explains the gaps below
_BREAK_BEFORE_VISIBLE = 10  # the gaps above can be seen
_BREAK_ELSEWHERE = 300

_FINE_DETAIL = 300  # a drawing with more deceptive gaps than this means them
_PLACES_NAMED = 4


def figure_from_sketch(sketch: Sketch, tolerance: float | None, deadline: Deadline) -> Figure:
    """Without a tolerance, decimals are snapped and all else is exact. With 0, all is exact."""
    decimals = any(isinstance(value, float) for segment in sketch.segments for value in segment)
    if tolerance == 0 or (tolerance is None and not decimals):
        return figure_from_net(exact_net(sketch, deadline), sketch, deadline)
    return _Survey(sketch, deadline).figure(tolerance)


class _Survey:
    """A drawing's gaps, with nothing closed but floating-point error."""

    def __init__(self, sketch: Sketch, deadline: Deadline) -> None:
        self.sketch, self.deadline = sketch, deadline
        self.segments = [(float(a), float(b), float(c), float(d)) for a, b, c, d in sketch.segments]
        box = box_of(end for s in self.segments for end in (s[:2], s[2:]))
        self.size = math.dist(box[:2], box[2:]) or 1.0
        self.least = _two_digits(_FLOAT_ERROR * self.size + 1e-14 * max(map(abs, box)))
        self.rounding = min(2 * _last_digit(self.segments), _VISIBLE * self.size)
        lengths = [length for s in self.segments if (length := math.dist(s[:2], s[2:]))]
        self.reach = min(_SURVEYED * self.size, median(lengths or [0]) / 4)
        self.net, self.gaps = snap(self.segments, self.least, self.reach, deadline)

    def figure(self, given: float | None) -> Figure:
        tolerance = self._choose() if given is None else max(given, self.least)
        net, still_open = self.net, self.gaps
        if tolerance > self.least:
            reach = max(self.reach, 3 * tolerance)
            net, still_open = snap(self.segments, tolerance, reach, self.deadline)
        figure = figure_from_net(net, self.sketch, self.deadline)
        closed = [gap for gap in reversed(self.gaps) if gap.width <= tolerance]
        wider = self._wider(tolerance, still_open)
        if not wider and net is self.net:
            return figure
        answer = totals(figure, self.deadline)
        warnings = list(figure.warnings)
        opening = f"the answer depends on the tolerance, which is {tolerance:.3g}: "
        if net is not self.net and (other := self._answer(self.least)) != answer:
            outcome = f"; taken as drawn, {_describe(other, answer)}" if other else ""
            where = self._places(closed, tolerance)
            warnings.append(f"{opening}lines that nearly meet{where} were joined{outcome}")
        for trial in wider:
            other = self._answer(trial)
            if other is not None and other != answer:
                where = self._places([gap for gap in still_open if gap.width <= trial], trial)
                warnings.append(
                    f"{opening}lines that nearly meet{where} were kept apart; "
                    f"with a tolerance of {trial:.3g}, {_describe(other, answer)}"
                )
                break
        return replace(figure, warnings=warnings)

    def _choose(self) -> float:
        visible, chosen = _VISIBLE * self.size, self.least
        for below, above in pairwise([*(gap.width for gap in self.gaps), self.reach]):
            if below > visible:
                break
            needed = _BREAK_BEFORE_VISIBLE if above > visible else _BREAK_ELSEWHERE
            if above >= below * (_BREAK_AFTER_ROUNDING if below <= self.rounding else needed):
                chosen = _two_digits(min(3 * below, math.sqrt(below * above)))
        return chosen

    def _wider(self, tolerance: float, gaps: list[Gap]) -> list[float]:
        """Tolerances that the user might as well have meant, and that close some gap."""
        limit = max(3 * tolerance, self.rounding)
        if sum(gap.width <= _DECEPTIVE * self.size for gap in gaps) <= _FINE_DETAIL:
            limit = max(limit, _DECEPTIVE * self.size)
        widths = [gap.width for gap in gaps if gap.width <= limit]
        return sorted({_two_digits(1.2 * width) for width in widths[:1] + widths[-1:]})

    def _answer(self, tolerance: float) -> tuple[int, Value] | None:
        try:
            net = self.net
            if tolerance > self.least:
                net, _ = snap(self.segments, tolerance, tolerance, self.deadline)
            return totals(figure_from_net(net, self.sketch, self.deadline), self.deadline)
        except Tangled:
            return None

    def _places(self, gaps: list[Gap], tolerance: float) -> str:
        apart: list[tuple[float, float]] = []
        for gap in gaps:
            if all(math.dist(gap[1:], other) > 10 * tolerance for other in apart):
                apart.append(gap[1:])
                if len(apart) > _PLACES_NAMED:
                    break
        digits = 4 - math.floor(math.log10(self.size))
        named = ", ".join(
            place(round(x, digits), round(y, digits)) for x, y in apart[:_PLACES_NAMED]
        )
        more = " and elsewhere" if len(apart) > _PLACES_NAMED else ""
        return f" at {named}{more}" if apart else ""


def _describe(other: tuple[int, Value], answer: tuple[int, Value]) -> str:
    total = f" and the sum is {other[1]}" if other[1] != answer[1] else ""
    return f"the count is {other[0]:,}{total}"


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def _last_digit(segments: list[Segment]) -> float:
    """The unit that the coordinates were rounded to, or 0 if they were not."""
    values = {value for segment in segments for value in segment}
    slack = 1e-12 * max(map(abs, values))
    for digits in range(10):
        if all(abs(round(value, digits) - value) <= slack for value in values):
            return 10.0**-digits
    return 0.0
