"""Areas that clip or cover strokes, and what is left of a stroke beside them."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from flipwise.solver.figures.boxes import box_of
from flipwise.solver.figures.model import XY, Segment
from flipwise.solver.figures.net import distance_to_segment


class Area:
    """The inside of some closed outlines, by the even-odd rule or else the nonzero rule."""

    def __init__(self, rings: list[list[XY]], even_odd: bool = False) -> None:
        self.edges = [(p, q) for ring in rings for p, q in pairwise([*ring, ring[0]]) if p != q]
        self.box = box_of(point for ring in rings for point in ring)
        self._even_odd = even_odd
        left, top, right, bottom = self.box
        corners = {(left, top), (right, top), (right, bottom), (left, bottom)}
        upright = all(p[0] == q[0] or p[1] == q[1] for p, q in self.edges)
        self._is_box = upright and len(self.edges) == 4 and {p for p, _ in self.edges} == corners

    def holds(self, point: XY) -> bool:
        (x, y), winding = point, 0
        for (px, py), (qx, qy) in self.edges:
            if (py > y) != (qy > y) and ((px - x) * (qy - y) > (py - y) * (qx - x)) == (qy > y):
                winding += 1 if qy > y else -1
        return bool(winding % 2 if self._even_odd else winding)

    def plainly_holds(self, segment: Segment) -> bool:
        (left, top, right, bottom), (x1, y1, x2, y2) = self.box, segment
        across = left <= x1 <= right and left <= x2 <= right
        return self._is_box and across and top <= y1 <= bottom and top <= y2 <= bottom


def within(segment: Segment, width: float, areas: Sequence[Area]) -> list[Segment]:
    """What shows of a stroke that is clipped to the union of the areas."""
    if any(area.plainly_holds(segment) for area in areas):
        return [segment]
    return list(_shown(segment, width, areas, lambda p: not any(a.holds(p) for a in areas)))


def beside(segment: Segment, width: float, area: Area) -> list[Segment]:
    """What shows of a stroke when the area is painted over it."""
    return list(_shown(segment, width, [area], area.holds))


def _shown(
    segment: Segment, width: float, areas: Sequence[Area], hides: Callable[[XY], bool]
) -> Iterator[Segment]:
    """A piece that stays within half the stroke's width of a border still shows."""
    x1, y1, x2, y2 = segment
    dx, dy = x2 - x1, y2 - y1
    edges = [edge for area in areas for edge in area.edges]
    cuts = {0.0, 1.0}
    for (px, py), (qx, qy) in edges:
        before, after = dx * (py - y1) - dy * (px - x1), dx * (qy - y1) - dy * (qx - x1)
        if before * after <= 0 and before != after:
            share = ((px - x1) * (qy - py) - (py - y1) * (qx - px)) / (after - before)
            cuts.add(min(1.0, max(0.0, share)))

    def at(share: float) -> XY:
        return (x2, y2) if share == 1 else (x1 + share * dx, y1 + share * dy)

    def shows(piece: tuple[float, float]) -> bool:
        middle = sum(piece) / 2
        return not hides(at(middle)) or all(
            any(distance_to_segment(at(share), *edge) <= width / 2 for edge in edges)
            for share in (middle, *piece)
        )

    for shown, group in groupby(pairwise(sorted(cuts)), shows):
        pieces = list(group)
        start, end = at(pieces[0][0]), at(pieces[-1][1])
        if shown and (len(pieces) == len(cuts) - 1 or math.dist(start, end) > width / 2):
            yield (*start, *end)
