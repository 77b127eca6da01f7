"""The crossings of segments, in integer arithmetic on homogeneous coordinates.

Floats serve only to skip and to sort. Rounding keeps order, so boxes that touch still touch once
rounded, and points whose rounded positions differ are in that order.
"""

from collections import defaultdict
from fractions import Fraction
from math import gcd

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.boxes import Grid, segment_boxes
from flipwise.solver.figures.lines import check_line_count
from flipwise.solver.figures.model import Sketch, Value
from flipwise.solver.figures.net import Net, check_crossing_count, exact_point

Triple = tuple[int, int, int]  # a point, or the line ax + by + cw = 0
Stroke = tuple[Triple, Triple, Triple]  # its line, its start and its end


def exact_net(sketch: Sketch, deadline: Deadline) -> Net:
    strokes = _merge_collinear(sketch, deadline)
    check_line_count(len(strokes))
    drawn = [(p[0] / p[2], p[1] / p[2], q[0] / q[2], q[1] / q[2]) for _, p, q in strokes]
    flat = [(*line, *start, *end) for line, start, end in strokes]
    vertices: dict[Triple, int] = {}
    met: list[set[int]] = [set() for _ in strokes]
    for index, others in Grid(segment_boxes(drawn)).overlaps():
        deadline.check()
        a, b, c, px, py, pw, qx, qy, qw = flat[index]
        mine = met[index]
        for other in others:
            d, e, f, rx, ry, rw, sx, sy, sw = flat[other]
            # The other line has the smaller angle, so this one can only cross it right to left.
            if (
                a * rx + b * ry + c * rw >= 0 >= a * sx + b * sy + c * sw
                and d * px + e * py + f * pw <= 0 <= d * qx + e * qy + f * qw
                and (w := d * b - e * a)
            ):
                x, y = e * c - f * b, f * a - d * c
                common = gcd(x, y, w)
                vertex = vertices.setdefault((x // common, y // common, w // common), len(vertices))
                mine.add(vertex)
                met[other].add(vertex)
        check_crossing_count(len(vertices))
    points = list(vertices)
    lines = []
    for (line, _, _), on_line in zip(strokes, met, strict=True):
        deadline.check()
        if len(on_line) > 1:
            lines.append(_in_order(on_line, points, _axis(line)))
    return Net(list(points), lines, drawn, 0.0)


def _axis(line: Triple) -> int:
    """The coordinate that grows along a line: y, or x where the line is level."""
    return 1 if line[0] else 0


def _position(point: Triple, axis: int) -> Value:
    return point[axis] if point[2] == 1 else Fraction(point[axis], point[2])


def _in_order(vertices: set[int], points: list[Triple], axis: int) -> list[int]:
    rounded = {points[vertex][axis] / points[vertex][2]: vertex for vertex in vertices}
    if len(rounded) == len(vertices):
        return [rounded[position] for position in sorted(rounded)]
    return sorted(vertices, key=lambda vertex: _position(points[vertex], axis))


def _merge_collinear(sketch: Sketch, deadline: Deadline) -> list[Stroke]:
    """Maximal strokes by rising angle. Each line's equation is positive on its left."""
    spans: defaultdict[Triple, list[tuple[Value, Value, Triple, Triple]]] = defaultdict(list)
    for x1, y1, x2, y2 in sketch.segments:
        deadline.check()
        p, q = exact_point(x1, y1), exact_point(x2, y2)
        a, b, c = p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]
        if not (a or b):
            continue
        common = gcd(a, b, c)
        if a > 0 or (a == 0 and b < 0):
            p, q, common = q, p, -common
        line = a // common, b // common, c // common
        spans[line].append((_position(p, _axis(line)), _position(q, _axis(line)), p, q))
    check_line_count(len(spans))
    strokes: list[Stroke] = []
    for line in sorted(spans, key=lambda line: (_axis(line), Fraction(line[1], line[0] or 1))):
        deadline.check()
        reached: Value | None = None
        for low, high, start, end in sorted(spans[line]):
            if reached is None or low > reached:
                strokes.append((line, start, end))
                reached = high
            elif high > reached:
                strokes[-1] = line, strokes[-1][1], end
                reached = high
    return strokes
