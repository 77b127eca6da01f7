"""Every straight stroke that may be a line: in ink, between two colours, or faint."""

from dataclasses import replace

import cv2
import numpy as np

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.vision.image import Bytes
from flipwise.solver.figures.vision.ink import FAINTEST, Ink, edge_ink, magnitude
from flipwise.solver.figures.vision.lines import hull_of, is_inside, size_of
from flipwise.solver.figures.vision.trace import Stroke, find_strokes, paint, sample

_LEAST_RULING = 5  # lines


def clear_strokes(
    colours: Bytes, ink: Ink, pixel: float, deadline: Deadline
) -> tuple[list[Stroke], list[Stroke]]:
    """The strokes and the borders between colours; and apart from them, the ruling of the paper."""
    taken = np.zeros(colours.shape[:2], np.uint8)
    strokes = [s for s in find_strokes(ink, pixel, taken, deadline) if _is_straight(s, pixel)]
    paint(taken, strokes, 2.5 * pixel)
    borders = [
        replace(edge, width=edge.width + ink.width, is_edge=True)  # a line may have cut its end off
        for edge in find_strokes(edge_ink(colours, pixel, ink), pixel, taken, deadline)
        if _is_border(edge, colours, ink, pixel)
    ]
    ruling = _ruling(strokes, ink)
    return [stroke for stroke in strokes if stroke not in ruling] + borders, ruling


def faint_strokes(
    lines: list[Stroke], others: list[Stroke], ink: Ink, pixel: float, deadline: Deadline
) -> list[Stroke]:
    """Long strokes that are weak beside the figure's lines, yet run from one of them to another."""
    taken = np.ones(ink.strength.shape, np.uint8)
    cv2.fillPoly(taken, [hull_of(lines).astype(np.int32)], 0)
    noise = np.median(ink.strength[taken == 0])
    paint(taken, lines + others, 2.5 * pixel)
    faint, least = Ink((ink.strength - noise).clip(0), 0, ink.width), 0.1 * size_of(lines)

    def is_on_line(end: complex) -> bool:
        return any(line.distance(end) < line.width + 3 * pixel for line in lines)

    return [
        stroke
        for stroke in find_strokes(faint, pixel, taken, deadline)
        if stroke.length > max(least, 20 * stroke.width) and _is_straight(stroke, pixel)
        if np.mean(sample(taken, stroke.clear) == 0) * len(stroke.clear) > 0.5 * stroke.length
        if is_on_line(stroke.start) and is_on_line(stroke.end)
    ]


def _ruling(strokes: list[Stroke], ink: Ink) -> list[Stroke]:
    """Long parallel strokes that are paler than the figure, and pass it by or pass through it."""
    long = [stroke for stroke in strokes if stroke.length > max(ink.strength.shape) / 5]
    weights = {stroke: np.median(sample(ink.strength, stroke.clear)) for stroke in long}
    least = 0.7 * max(weights.values(), default=0)
    strong = [stroke for stroke in long if weights[stroke] >= least]
    if len(strong) < 3:
        return []
    hull = hull_of(strong)
    pale = [
        stroke
        for stroke in long
        if weights[stroke] < least
        if not any(is_inside(hull, end, 4 * ink.width) for end in (stroke.start, stroke.end))
    ]
    return [
        stroke
        for stroke in pale
        if sum(abs((stroke.direction / s.direction).imag) < 0.03 for s in pale) >= _LEAST_RULING
    ]


def _is_straight(stroke: Stroke, pixel: float) -> bool:
    """A chord that stays in the ink of a curve bows far more, for its length."""
    return stroke.bow < 0.2 * pixel + 0.004 * stroke.length


def _is_border(edge: Stroke, colours: Bytes, ink: Ink, pixel: float) -> bool:
    """Whether the colours on its two sides differ, well past the width of any line."""
    aside = 1j * edge.direction * (1.5 * ink.width + 4 * pixel)
    change = magnitude(sample(colours, edge.clear + aside) - sample(colours, edge.clear - aside))
    long = edge.length > max(colours.shape) / 12
    return long and _is_straight(edge, pixel) and float(np.quantile(change, 0.3)) > 2 * FAINTEST
