"""The crossings of an inexact drawing, with every gap up to a tolerance closed.

There are three kinds of gap: the bend between two pieces of one line, the distance by which a
stroke stops short of another, and the least height of the sliver between three lines that nearly
meet. Heights, unlike distances between crossings, do not grow where lines cross at a shallow angle.
Strokes stay straight, and closing a sliver contracts its edges, so the figure stays plane.
"""

import math
from collections import Counter, defaultdict
from itertools import combinations, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.boxes import Grid, segment_boxes
from flipwise.solver.figures.groups import Groups
from flipwise.solver.figures.lines import check_line_count
from flipwise.solver.figures.model import MAX_LINES, XY, Segment
from flipwise.solver.figures.net import (
    Net,
    Point,
    Tangled,
    check_crossing_count,
    distance_to_segment,
)
from flipwise.solver.figures.pace import paced

_PARALLEL = 1e-9  # a sine below which floats cannot place a crossing
_LONGEST_SLIVER = 30  # in tolerances
_FURTHEST_MOVE = 10  # in tolerances, from a vertex to any of its lines


class Gap(NamedTuple):
    width: float
    x: float
    y: float


class _Run(NamedTuple):
    """Collinear pieces: their two far ends, how far any strays from between those, and all ends."""

    start: XY
    end: XY
    stray: float
    ends: list[XY]


def snap(
    segments: list[Segment], tolerance: float, reach: float, deadline: Deadline
) -> tuple[Net, list[Gap]]:
    """The net, and the gaps up to `reach` wide that stayed open, narrowest first."""
    snapper = _Snapper(tolerance, max(reach, tolerance), deadline)
    strokes = snapper.merge_collinear(segments)
    check_line_count(len(strokes))
    return snapper.cross(strokes), sorted(snapper.gaps, key=itemgetter(0))


def _ray(segment: Segment) -> tuple[float, float, float, float, float]:
    """Start, unit direction and length."""
    x1, y1, x2, y2 = segment
    length = math.hypot(x2 - x1, y2 - y1)
    return x1, y1, (x2 - x1) / length, (y2 - y1) / length, length


def _directions(rays: list[tuple[float, float, float, float, float]], tolerance: float) -> int:
    """How many rays differ too much in angle to merge: a quick lower bound on the strokes."""
    ranges = [(math.atan2(uy, ux) % math.pi, 4 * tolerance / size) for _, _, ux, uy, size in rays]
    count, reached = -1, -math.inf  # the first and the last direction may be one
    for high, low in sorted((angle + slack, angle - slack) for angle, slack in ranges):
        if low > reached:
            count, reached = count + 1, high
    return count


def _nearest_end(first: Segment, second: Segment) -> Gap:
    """The gap between two segments that do not cross."""
    p, q, r, s = first[:2], first[2:], second[:2], second[2:]
    ways = (p, r, s), (q, r, s), (r, p, q), (s, p, q)
    return Gap._make(min((distance_to_segment(*way), *way[0]) for way in ways))


def _join(first: _Run, second: _Run, tolerance: float) -> _Run:
    tips = first.start, first.end, second.start, second.end
    start, end = max(combinations(tips, 2), key=lambda pair: math.dist(*pair))
    x, y, ux, uy, _ = _ray((*start, *end))

    def stray(points: list[XY] | tuple[XY, ...]) -> float:
        return max(abs(ux * (py - y) - uy * (px - x)) for px, py in points)

    ends = first.ends + second.ends
    bound = max(stray(tips[:2]) + first.stray, stray(tips[2:]) + second.stray)
    return _Run(start, end, bound if bound <= tolerance else stray(ends), ends)


class _Snapper:
    def __init__(self, tolerance: float, reach: float, deadline: Deadline) -> None:
        self.tolerance, self.reach, self.deadline = tolerance, reach, deadline
        self.gaps: list[Gap] = []
        self.crossings: list[tuple[float, float, float]] = []  # x, y, and the angle's sine

    def merge_collinear(self, segments: list[Segment]) -> list[Segment]:
        """Maximal strokes that point upwards, by rising angle."""
        tolerance, reach = self.tolerance, self.reach
        segments = [s for s in dict.fromkeys(segments) if math.dist(s[:2], s[2:]) > tolerance]
        segments.sort(key=lambda s: -math.dist(s[:2], s[2:]))
        rays = [_ray(segment) for segment in segments]
        self.deadline.check()
        if len(rays) > MAX_LINES:
            check_line_count(_directions(rays, tolerance))
        runs = {i: _Run(s[:2], s[2:], 0.0, [s[:2], s[2:]]) for i, s in enumerate(segments)}
        groups = Groups(len(segments))
        for index, longer in Grid(segment_boxes(segments, reach / 2)).overlaps():
            self.deadline.check()
            x, y, ux, uy, length = rays[index]
            widest = min(0.5, 4 * reach / length)
            for other in longer:
                ox, oy, vx, vy, _ = rays[other]
                if (
                    abs(ux * vy - uy * vx) > widest
                    or abs(vx * (y - oy) - vy * (x - ox)) > 4 * reach
                ):
                    continue
                first, second = groups.find(other), groups.find(index)
                if first == second:
                    continue
                gap = _nearest_end(segments[index], segments[other])
                if gap.width > reach:
                    continue
                run = _join(runs[first], runs[second], tolerance)
                width = max(gap.width, run.stray)
                if width <= tolerance:
                    groups.join(first, second)
                    runs[first] = run
                    del runs[second]
                elif width <= reach:
                    self.gaps.append(gap._replace(width=width))
        upward = (sorted(run[:2], key=lambda p: (p[1], p[0])) for run in runs.values())
        strokes = [(*start, *end) for start, end in upward]
        return sorted(strokes, key=lambda s: math.atan2(abs(s[3] - s[1]), s[2] - s[0]))

    def cross(self, strokes: list[Segment]) -> Net:
        along = self._find_crossings(strokes)
        groups = self._close_slivers(strokes, along)
        while True:
            roots = [
                groups.find(crossing)
                for crossing in paced(range(len(self.crossings)), self.deadline)
            ]
            lines = [
                [root for root, _ in groupby(roots[c] for _, c, _ in met)]
                for met in paced(along, self.deadline, 16)
            ]
            if not self._mend(lines, roots, groups):
                break
        sums: defaultdict[int, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
        for root, (x, y, sine) in paced(zip(roots, self.crossings, strict=True), self.deadline):
            total, weight = sums[root], sine * sine + _PARALLEL
            total[0] += weight * x
            total[1] += weight * y
            total[2] += weight
        check_crossing_count(len(sums))
        self.deadline.check()
        vertex = {root: index for index, root in enumerate(sums)}
        points: list[Point] = [(x / weight, y / weight, 1.0) for x, y, weight in sums.values()]
        lines = [[vertex[root] for root in line] for line in lines]
        for (x, y, ux, uy, _), line in zip(map(_ray, strokes), lines, strict=True):
            self.deadline.check()
            for px, py, _ in map(points.__getitem__, line):
                if abs(ux * (py - y) - uy * (px - x)) > _FURTHEST_MOVE * self.tolerance:
                    raise Tangled.near(self.tolerance, (px, py))  # one merge has led to the next
        return Net(points, [line for line in lines if len(line) > 1], strokes, self.tolerance)

    def _find_crossings(self, strokes: list[Segment]) -> list[list[tuple[float, int, int]]]:
        """For each stroke, in order: how far along it, which crossing, and with which stroke."""
        tolerance, reach, crossings = self.tolerance, self.reach, self.crossings
        rays = [_ray(stroke) for stroke in strokes]
        along: list[list[tuple[float, int, int]]] = [[] for _ in strokes]
        for a, others in Grid(segment_boxes(strokes, reach / 2)).overlaps():
            self.deadline.check()
            x, y, ux, uy, length = rays[a]
            for b in others:
                ox, oy, vx, vy, other_length = rays[b]
                sine = vx * uy - vy * ux
                aside = ux * (oy - y) - uy * (ox - x)  # b's start, to the left of a
                behind = vy * (x - ox) - vx * (y - oy)  # a's start, to the right of b
                span, other_span = length * sine, other_length * sine
                if not (-reach <= aside <= other_span + reach and -reach <= behind <= span + reach):
                    continue
                t, s = (behind / sine, aside / sine) if sine > _PARALLEL else (math.inf, math.inf)
                if not (0 <= t <= length and 0 <= s <= other_length):
                    gap = _nearest_end(strokes[a], strokes[b])
                    if gap.width > tolerance:
                        if gap.width <= reach:
                            self.gaps.append(gap)
                        continue
                    touch = ux * (gap.x - x) + uy * (gap.y - y)
                    if abs(t - touch) > _LONGEST_SLIVER * tolerance:
                        t, s = touch, vx * (gap.x - ox) + vy * (gap.y - oy)
                along[a].append((t, len(crossings), b))
                along[b].append((s, len(crossings), a))
                crossings.append((x + t * ux, y + t * uy, sine))
            check_crossing_count(len(crossings) // 3)  # three pairs where three lines meet
        for met in along:
            self.deadline.check()
            met.sort()
        return along

    def _close_slivers(
        self, strokes: list[Segment], along: list[list[tuple[float, int, int]]]
    ) -> Groups:
        tolerance, reach, crossings = self.tolerance, self.reach, self.crossings
        rays = [_ray(stroke) for stroke in strokes]
        groups = Groups(len(crossings))
        for met in along:
            self.deadline.check()
            for (t, first, b), (s, second, c) in pairwise(met):
                height = s - t
                if height > tolerance:
                    sine, other_sine = crossings[first][2], crossings[second][2]
                    third = abs(rays[b][2] * rays[c][3] - rays[b][3] * rays[c][2])
                    height *= sine * other_sine / max(sine, other_sine, third, _PARALLEL)
                if height <= tolerance:
                    if s - t <= _LONGEST_SLIVER * tolerance:
                        groups.join(first, second)
                elif height <= reach:
                    self.gaps.append(Gap(height, *crossings[first][:2]))
        return groups

    def _mend(self, lines: list[list[int]], roots: list[int], groups: Groups) -> bool:
        """Merge further where a line comes back to a vertex, or two lines meet twice."""
        changed = False
        through: defaultdict[int, list[int]] = defaultdict(list)
        for index, line in enumerate(lines):
            self.deadline.check()
            last = {root: position for position, root in enumerate(line)}
            for root in last:
                through[root].append(index)
            if len(last) < len(line):
                until = 0
                for position, root in enumerate(line):
                    if 0 < position <= until:
                        changed |= groups.join(line[position - 1], root)
                    until = max(until, last[root])
        if changed:
            return True
        # A vertex that holds the crossing of every pair of its lines shares none with another.
        held = Counter(roots)
        for root, members in through.items():
            if held[root] < math.comb(len(members), 2):
                self.deadline.check()
                seen = {root}
                for other in (other for index in members for other in lines[index]):
                    if other in seen:
                        changed |= groups.join(root, other)
                    seen.add(other)
        return changed
