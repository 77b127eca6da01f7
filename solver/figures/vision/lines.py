"""Which strokes are the figure's lines, and which belong to letters, curves or a frame."""

import cmath
from collections.abc import Collection
from dataclasses import replace
from itertools import combinations

import cv2
import networkx as nx
import numpy as np

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.figures.boxes import Grid, segment_boxes
from flipwise.solver.figures.vision.doubts import Doubts
from flipwise.solver.figures.vision.image import Bytes, Floats
from flipwise.solver.figures.vision.ink import OTHER_COLOUR, magnitude
from flipwise.solver.figures.vision.trace import Stroke, sample

MAX_LINES = 300

_LONG = 0.25  # of the size of its part: such a stroke is a line wherever it ends
_LARGE = 0.35  # of the main part's size: such a part is no letter
_THIN = 18  # in widths: the least size of a figure, which a letter does not reach


def find_lines(
    strokes: list[Stroke], colours: Bytes, pixel: float, doubts: Doubts, deadline: Deadline
) -> tuple[list[Stroke], list[Stroke]]:
    """The figure's lines, and the other long lines, such as a frame."""
    touching = _touching(strokes, pixel, deadline)
    _join_bowed(touching, pixel)
    for part in [*nx.connected_components(touching)]:
        deadline.check()
        _prune(touching, _in_order(part), colours, pixel)
    parts = sorted(map(_in_order, nx.connected_components(touching)), key=size_of, reverse=True)
    closed = [part for part in parts if _has_triangle(touching, part, pixel)]
    main = next((part for part in closed if size_of(part) > _THIN * width_of(part)), None)
    if main is None:
        raise InputError(
            "no figure was found in the picture: it shows no three straight lines that make a "
            "triangle. Crop it to the figure, or give the figure as typed lines or segments"
        )
    figure, others = [], []
    for part in parts:
        large = size_of(part) > max(_LARGE * size_of(main), _THIN * width_of(part))
        neat = not any(_overhangs(stroke, touching[stroke], pixel) for stroke in part)
        alike = width_of(part) < 1.5 * width_of(main) and size_of(part) > 8 * width_of(part)
        if part is main or (part in closed and (large or (neat and alike))):
            figure += part
            if part is not main and not is_inside(hull_of(main), part[0].start):
                doubts.add("the separate shape at {} is taken as part of the figure", part[0].start)
        elif large or (neat and alike and len(part) > 3):
            others += part
    hull = hull_of(figure)
    inner = [s for s in others if is_inside(hull, s.start) and is_inside(hull, s.end)]
    if len(figure) > MAX_LINES:
        raise InputError(f"the picture has more than the limit of {MAX_LINES} straight lines")
    return figure + inner, [stroke for stroke in others if stroke not in inner]


def hull_of(strokes: list[Stroke]) -> Floats:
    ends = [(end.real, end.imag) for stroke in strokes for end in (stroke.start, stroke.end)]
    return np.asarray(cv2.convexHull(np.array(ends, np.float32)))


def is_inside(hull: Floats, point: complex, margin: float = 0) -> bool:
    return bool(cv2.pointPolygonTest(hull, (point.real, point.imag), True) > -margin)


def size_of(strokes: list[Stroke]) -> float:
    ends = np.array([(stroke.start, stroke.end) for stroke in strokes])
    return float(np.hypot(np.ptp(ends.real), np.ptp(ends.imag)))


def width_of(strokes: list[Stroke]) -> float:
    """The width of most of the ink."""
    lengths = [round(stroke.length) for stroke in strokes]
    return float(np.median(np.repeat([stroke.width for stroke in strokes], lengths)))


def is_stubby(stroke: Stroke) -> bool:
    """Whether it could be a stroke of a letter."""
    return stroke.length < 12 * stroke.width


def crossing(first: Stroke, second: Stroke, pixel: float) -> complex | None:
    """Where two strokes meet, if their ink does."""
    sine = (second.direction / first.direction).imag
    if abs(sine) < 0.02:
        return None
    point = second.start - second.direction * first.local(second.start).imag / sine
    slack = max(first.width, second.width) / 2 + pixel + first.bow + second.bow
    short = max(first.distance(point), second.distance(point))
    return (
        point
        if short <= slack or (short < 8 * slack and _gap(first, second) <= slack / 2)
        else None
    )


def _gap(first: Stroke, second: Stroke) -> float:
    pairs = (first, second), (second, first)
    return min(one.distance(end) for one, other in pairs for end in (other.start, other.end))


def _in_order(part: set[Stroke]) -> list[Stroke]:
    return sorted(part, key=lambda stroke: (-stroke.length, stroke.start.real, stroke.start.imag))


def _touching(strokes: list[Stroke], pixel: float, deadline: Deadline) -> nx.Graph:
    graph = nx.Graph()
    graph.add_nodes_from(strokes)
    spans = [(s.start.real, s.start.imag, s.end.real, s.end.imag) for s in strokes]
    margin = max((stroke.width for stroke in strokes), default=0) + pixel
    for index, earlier in Grid(segment_boxes(spans, margin)).overlaps():
        deadline.check()
        stroke = strokes[index]
        for other in (strokes[i] for i in earlier):
            near = _gap(stroke, other) <= max(stroke.width, other.width) / 2 + pixel
            if near or crossing(stroke, other, pixel) is not None:
                graph.add_edge(stroke, other)
    return graph


def _join_bowed(touching: nx.Graph, pixel: float) -> None:
    """A lens or a curled page bows a line, which is then followed in pieces."""
    waiting = [*touching.edges]
    while waiting:
        first, second = waiting.pop()
        if first not in touching or second not in touching:
            continue
        if abs(cmath.sin(cmath.phase(first.direction / second.direction))) > 0.05:
            continue
        ends = first.start, first.end, second.start, second.end
        start, end = max(combinations(ends, 2), key=lambda pair: abs(pair[0] - pair[1]))
        points, span = np.concatenate([first.clear, second.clear]), end - start
        local = (points - start) / span
        slope, shift = np.polyfit(local.real, local.imag, 1)
        bow = float(np.quantile(abs(local.imag - shift - slope * local.real), 0.95)) * abs(span)
        if bow > 0.5 * pixel + 0.004 * abs(span):
            continue
        start, end = start + span * complex(0, shift), start + span * complex(1, shift + slope)
        longer = max(first, second, key=lambda stroke: stroke.length)
        whole = replace(longer, start=start, end=end, clear=points, bow=bow)
        neighbours = [s for s in (*touching[first], *touching[second]) if s not in (first, second)]
        touching.remove_nodes_from((first, second))
        touching.add_node(whole)
        waiting += [(whole, neighbour) for neighbour in neighbours]
        touching.add_edges_from((whole, neighbour) for neighbour in neighbours)


def _overhangs(
    stroke: Stroke, others: Collection[Stroke], pixel: float, share: float = 0.0
) -> bool:
    """Whether an end sticks out past the other strokes, by more than this share of its length."""
    return any(
        all(
            other.distance(end) > other.width / 2 + 2.5 * pixel + share * stroke.length
            for other in others
        )
        for end in (stroke.start, stroke.end)
    )


def _prune(touching: nx.Graph, part: list[Stroke], colours: Bytes, pixel: float) -> None:
    """Short strokes stay if they run from line to line, and are thin or look like the long ones."""
    size = size_of(part)
    long = [stroke for stroke in part if stroke.length > _LONG * size]
    short = part[len(long) :]
    looks = {stroke: np.median(sample(colours, stroke.clear), axis=0) for stroke in part}

    def is_line(stroke: Stroke) -> bool:
        alike = not long or any(
            abs(stroke.width - other.width) < 0.25 * (other.width + pixel)
            and magnitude(looks[stroke] - looks[other]) < OTHER_COLOUR
            for other in long
        )
        if not is_stubby(stroke):
            return not _overhangs(stroke, touching[stroke], pixel, 0.12)
        hosts = [s for s in touching[stroke] if not is_stubby(s) or s.length > 1.7 * stroke.length]
        return alike and len(hosts) > 1 and not _overhangs(stroke, hosts, pixel, 0.12)

    while stray := [stroke for stroke in short if stroke in touching and not is_line(stroke)]:
        touching.remove_nodes_from(stray)


def _has_triangle(touching: nx.Graph, part: list[Stroke], pixel: float) -> bool:
    for first in part:
        for second, third in combinations(touching[first], 2):
            if touching.has_edge(second, third):
                sides = combinations((first, second, third), 2)
                p, q, r = (crossing(one, other, pixel) for one, other in sides)
                if p is not None and q is not None and r is not None:
                    girth = abs(p - q) + abs(q - r) + abs(r - p)
                    if abs(((q - p).conjugate() * (r - p)).imag) > girth * (
                        first.width / 2 + pixel
                    ):
                        return True
    return False
