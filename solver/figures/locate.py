"""Which region of a drawing holds a point: exactly, or to within the drawing's tolerance."""

from collections import Counter

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.boxes import Grid, box_of
from flipwise.solver.figures.groups import Groups
from flipwise.solver.figures.model import (
    OUTSIDE,
    XY,
    Coordinate,
    Doubt,
    Number,
    Value,
    doubt_at,
    edges_of,
)
from flipwise.solver.figures.net import Net, Point, distance_to_segment, exact_point
from flipwise.solver.figures.pace import paced

_NAMED = 10  # warnings of one kind, before the rest are only counted


class Locator:
    """`outlines` are the regions without their holes, after a placeholder for the outside."""

    def __init__(
        self,
        net: Net,
        points: list[XY],
        outlines: list[list[int]],
        parts: Groups,
        deadline: Deadline,
    ) -> None:
        self.outlines, self.deadline = outlines, deadline
        self._net, self._parts = net, parts
        boxes = [
            box_of([points[vertex] for vertex in outline], net.tolerance)
            for outline in paced(outlines[1:], deadline)
        ]
        self._grid = Grid(boxes).fill(deadline)
        self._depth: dict[int, int] = {}  # how many regions lie around each part

    def nest(self, vertices: list[int]) -> list[int]:
        """Given a vertex of every connected part, the region that each part lies in."""
        hosts = []
        for vertex in vertices:
            self.deadline.check()
            part, point = self._parts.find(vertex), self._net.points[vertex]
            others = (r for r in self._near(point) if self._part(r) != part)
            hosts.append([region for region in others if self._inside(point, region)])
            self._depth[part] = len(hosts[-1])
        return [self._innermost(around) for around in hosts]

    def region_at(self, x: Coordinate, y: Coordinate) -> int | None:
        """None for a point on a line between two regions."""
        point = (float(x), float(y), 1.0) if self._net.tolerance else exact_point(x, y)
        near = self._near(point)
        if any(self._on_border(point, region) for region in near):
            return None
        return self._innermost([region for region in near if self._inside(point, region)])

    def _near(self, point: Point) -> list[int]:
        return [box + 1 for box in self._grid.holding(point[0] / point[2], point[1] / point[2])]

    def _part(self, region: int) -> int:
        return self._parts.find(self.outlines[region][0])

    def _innermost(self, regions: list[int]) -> int:
        if len(regions) == 1:
            return regions[0]
        return max(regions, key=lambda region: self._depth[self._part(region)], default=OUTSIDE)

    def _inside(self, point: Point, region: int) -> bool:
        """Whether a ray to the right crosses the outline an odd number of times."""
        (x, y, w), points, outline = point, self._net.points, self.outlines[region]
        inside = False
        px, py, pw = points[outline[-1]]
        px, py = px * w - x * pw, py * w - y * pw
        for vertex in outline:
            qx, qy, qw = points[vertex]
            qx, qy = qx * w - x * qw, qy * w - y * qw
            if (py > 0) != (qy > 0) and (px * qy > py * qx) == (qy > 0):
                inside = not inside
            px, py = qx, qy
        return inside

    def _on_border(self, point: Point, region: int) -> bool:
        """An edge with this region on both sides is no border."""
        (x, y, w), points, outline = point, self._net.points, self.outlines[region]
        tolerance = self._net.tolerance
        u = outline[-1]
        px, py, pw = points[u]
        px, py = px * w - x * pw, py * w - y * pw
        for v in outline:
            qx, qy, qw = points[v]
            qx, qy = qx * w - x * qw, qy * w - y * qw
            if tolerance:
                touches = distance_to_segment((0, 0), (px, py), (qx, qy)) <= tolerance
            else:
                touches = px * qy == py * qx and px * qx + py * qy <= 0
            if touches and (v, u) not in edges_of(outline):
                return True
            u, px, py = v, qx, qy
        return False


def place_numbers(numbers: list[Number], locator: Locator, warnings: list[Doubt]) -> list[Value]:
    """Each region's total. Adds a warning for every number whose region is in doubt."""
    values: list[Value] = [0] * len(locator.outlines)
    problems: Counter[str] = Counter()
    for number in numbers:
        locator.deadline.check()
        region = locator.region_at(number.x, number.y)
        if region is None:
            problem = "sits on a line, and is left out of the sum: move it into a region"
        elif region == OUTSIDE:
            problem = "lies in no region, and is left out of the sum"
        else:
            values[region] += number.value
            if number.anchor is None or locator.region_at(*number.anchor) == region:
                continue
            problem = "seems to sit on a line, and is counted in the region that holds its centre"
        problems[problem] += 1
        if problems[problem] <= _NAMED:
            at = float(number.x), float(number.y)
            warnings.append(doubt_at(f"the number {number.value} at {{}} {problem}", [at]))
    warnings += [
        Doubt(f"each of {count - _NAMED:,} more numbers {problem}")
        for problem, count in problems.items()
        if count > _NAMED
    ]
    return values
