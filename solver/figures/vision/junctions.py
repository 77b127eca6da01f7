"""Where the lines meet, and segments that meet there exactly.

Lines meet in one point when they leave no hole that shows. The lines and points are then moved
as little as will make that exact, so the figure needs next to no tolerance.
"""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import spsolve

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.vision.doubts import Doubts
from flipwise.solver.figures.vision.lines import crossing, size_of
from flipwise.solver.figures.vision.trace import Stroke

_NEARLY = 0.06  # of the figure's size: a line that stops this short of another may be meant to meet
_SLIGHT_BEND = 0.07  # a sine

Junction = frozenset[int]  # the lines that meet there


class Plan(NamedTuple):
    """`error` is how far any line still is from a point of its own."""

    segments: list[tuple[complex, complex]]
    points: list[complex]
    error: float


def plan_of(lines: list[Stroke], pixel: float, doubts: Doubts, deadline: Deadline) -> Plan:
    meetings = _Meetings(lines, pixel, doubts, deadline)
    junctions = meetings.gather()
    points = np.array([meetings.meet(junction)[0] for junction in junctions])
    ends = np.array([(line.start, line.end) for line in lines])
    error = _make_exact(ends, points, junctions, deadline)
    segments = []
    for index, line in enumerate(lines):
        own = [
            p for p, junction in zip(points.tolist(), junctions, strict=True) if index in junction
        ]
        own.sort(key=lambda point: line.local(point).real)
        start, end = ends[index].tolist()
        if own and not meetings.is_loose(line, line.start):
            start = own[0]
        if own and not meetings.is_loose(line, line.end):
            end = own[-1]
        segments.append((start, end))
        if line.bow > 0.5 * pixel + 0.1 * line.width:
            doubts.add("the line through {} is bent, and is taken as straight", (start + end) / 2)
    return Plan(segments, points.tolist(), error)


class _Meetings:
    def __init__(
        self, lines: list[Stroke], pixel: float, doubts: Doubts, deadline: Deadline
    ) -> None:
        self._lines, self._pixel, self._doubts, self._deadline = lines, pixel, doubts, deadline
        self._size = size_of(lines)
        self._crossings: dict[Junction, complex] = {}
        for (i, first), (j, second) in combinations(enumerate(lines), 2):
            if (point := crossing(first, second, pixel)) is not None:
                self._crossings[frozenset((i, j))] = point
            self._check_bend(first, second)
        for index in range(len(lines)):
            deadline.check()
            self._drop_hidden(index)

    def _check_bend(self, first: Stroke, second: Stroke) -> None:
        if abs((first.direction / second.direction).imag) < _SLIGHT_BEND:
            for end in (first.start, first.end):
                if second.distance(end) < max(first.width, second.width) + 2 * self._pixel:
                    text = "two lines at {} are nearly in line, and are not taken as one"
                    self._doubts.add(text, end)

    def _along(self, index: int) -> list[Junction]:
        line = self._lines[index]
        pairs = [pair for pair in self._crossings if index in pair]
        return sorted(pairs, key=lambda pair: line.local(self._crossings[pair]).real)

    def _drop_hidden(self, index: int) -> None:
        """A line that ends on another at a sharp angle seems to go on, inside the other's ink."""
        line, pairs = self._lines[index], self._along(index)
        for end, order in ((line.end, pairs), (line.start, pairs[::-1])):
            for position, pair in enumerate(order):
                host = self._lines[min(pair - {index})]
                half = host.width / 2 + self._pixel
                if pair in self._crossings and host.distance(end) <= half:
                    point = self._crossings[pair]
                    sine = abs((host.direction / line.direction).imag)
                    for later in order[position + 1 :] if sine < 0.4 else ():
                        if abs(self._crossings.get(later, point) - point) > 3 * half:
                            across = self._lines[min(later - {index})]
                            if across.distance(point) > 2 * half:
                                del self._crossings[later]

    def meet(self, junction: Junction) -> tuple[complex, float]:
        """The point nearest to these lines, and by how much the furthest misses it."""
        lines = [self._lines[index] for index in sorted(junction)]
        normals = np.array([(-line.direction.imag, line.direction.real) for line in lines])
        offsets = np.array([(line.start / line.direction).imag for line in lines])
        point = complex(*np.linalg.lstsq(normals, offsets)[0])
        return point, max(abs(line.local(point).imag) - line.bow for line in lines)

    def _width(self, junction: Junction) -> float:
        return float(np.median([self._lines[index].width for index in junction]))

    def gather(self) -> list[Junction]:
        """Merge crossings that are neighbours on a line, the closest first."""
        neighbours = [p for index in range(len(self._lines)) for p in pairwise(self._along(index))]
        misses = {}
        for first, second in neighbours:
            self._deadline.check()
            misses[first, second] = self.meet(first | second)[1]
        home = {pair: pair for pair in self._crossings}
        apart = []
        for first, second in sorted(neighbours, key=misses.__getitem__):
            self._deadline.check()
            if home[first] == home[second] or misses[first, second] > 4 * self._width(first):
                continue
            merged, grown = frozenset[int](), home[first] | home[second]
            while grown != merged:  # two lines meet only once
                merged = grown
                pairs = [frozenset(pair) for pair in combinations(merged, 2)]
                grown = merged.union(*(home.get(pair, ()) for pair in pairs))
            point, miss = self.meet(merged)
            hole = miss - self._width(merged) / 2
            if hole <= 0.6 * self._pixel:
                home |= dict.fromkeys(pairs, merged)
            elif hole <= 1.4 * self._pixel:
                apart.append(point)
        for point in apart:
            self._doubts.add("lines nearly meet in one point at {}, and are kept apart", point)
        junctions = list(dict.fromkeys(home.values()))
        for junction in junctions:
            point, miss = self.meet(junction)
            if miss > max(0.75 * self._pixel, 0.25 * self._width(junction)):
                self._doubts.add("lines nearly meet in one point at {}, and are joined", point)
        return junctions

    def is_loose(self, line: Stroke, end: complex) -> bool:
        """Whether an end lies in the open. It is in doubt if it stops just short of a line."""
        others = [other for other in self._lines if other is not line]
        met = [other for other in others if crossing(line, other, self._pixel) is not None]
        if any(other.distance(end) < other.width + line.width + 3 * self._pixel for other in met):
            return False
        outward = line.direction if end == line.end else -line.direction
        ahead = [end + outward * step for step in np.linspace(0, _NEARLY * self._size, 30)]
        for other in (other for other in others if other not in met):
            if min(map(other.distance, ahead)) < other.width + 2 * self._pixel:
                self._doubts.add("a line stops just short of another at {}", end)
        return True


def _make_exact(
    ends: NDArray[np.complex128],
    points: NDArray[np.complex128],
    junctions: list[Junction],
    deadline: Deadline,
) -> float:
    """Move ends and points by the least steps of Gauss and Newton, and return the error left."""
    at, line = np.array([(k, i) for k, junction in enumerate(junctions) for i in junction]).T
    rows = np.tile(np.arange(len(at)), 4)
    first_point = ends.size
    columns = np.concatenate(
        [2 * line, 2 * line + 1, first_point + 2 * at, first_point + 2 * at + 1]
    )
    for damping in (1e-2, 1e-3, 1e-4, 1e-4, 1e-5, 1e-5, 0):
        deadline.check()
        spans = ends[:, 1] - ends[:, 0]
        normals = 1j * spans / abs(spans)
        local = (points[at] - ends[line, 0]) / spans[line]
        errors = local.imag * abs(spans[line])
        if damping:
            slopes = [local.real - 1, -local.real, normals[line].real, normals[line].imag]
            shape = len(at), first_point + 2 * len(points)
            jacobian = coo_array((np.concatenate(slopes), (rows, columns)), shape).tocsr()
            system = jacobian.T @ jacobian + damping * eye_array(shape[1])
            step = spsolve(system.tocsc(), -jacobian.T @ errors)
            ends += step[:first_point].reshape(-1, 2) * normals[:, None]
            points += step[first_point:].view(complex)
    return float(abs(errors).max())
