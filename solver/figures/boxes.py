"""A uniform grid over boxes, to find those that overlap or hold a point."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.model import XY, Segment
from flipwise.solver.figures.pace import paced

Box = tuple[float, float, float, float]  # least x, least y, greatest x, greatest y


def box_of(points: Iterable[XY], margin: float = 0.0) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def segment_boxes(segments: Iterable[Segment], margin: float = 0.0) -> list[Box]:
    return [
        (min(x1, x2) - margin, min(y1, y2) - margin, max(x1, x2) + margin, max(y1, y2) + margin)
        for x1, y1, x2, y2 in segments
    ]


class Grid:
    """Cells have the root mean square size of the boxes, so a box covers few on average."""

    def __init__(self, boxes: list[Box]) -> None:
        self._boxes = boxes
        squares = sum(max(x2 - x1, y2 - y1) ** 2 for x1, y1, x2, y2 in boxes)
        self._size = math.sqrt(squares / len(boxes)) if squares else 1.0
        self._cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def _covered(self, box: Box) -> list[tuple[int, int]]:
        size, floor = self._size, math.floor
        rows = range(floor(box[1] / size), floor(box[3] / size) + 1)
        return [(i, j) for i in range(floor(box[0] / size), floor(box[2] / size) + 1) for j in rows]

    def overlaps(self) -> Iterator[tuple[int, list[int]]]:
        """Fill the grid, giving each box with the earlier boxes that it touches."""
        boxes, cells = self._boxes, self._cells
        for index, box in enumerate(boxes):
            near: set[int] = set()
            for cell in self._covered(box):
                near.update(cells[cell])
                cells[cell].append(index)
            x1, y1, x2, y2 = box
            yield (
                index,
                [
                    other
                    for other in sorted(near)
                    if (b := boxes[other])[0] <= x2 and x1 <= b[2] and b[1] <= y2 and y1 <= b[3]
                ],
            )

    def fill(self, deadline: Deadline) -> "Grid":
        cells = self._cells
        for index, box in enumerate(paced(self._boxes, deadline)):
            for cell in self._covered(box):
                cells[cell].append(index)
        return self

    def holding(self, x: float, y: float) -> list[int]:
        """The boxes of a filled grid that hold a point."""
        boxes = self._boxes
        cell = self._cells.get((math.floor(x / self._size), math.floor(y / self._size)), ())
        return [i for i in cell if (b := boxes[i])[0] <= x <= b[2] and b[1] <= y <= b[3]]

    def touching(self, box: Box) -> list[int]:
        """The boxes of a filled grid that touch another box, in order."""
        x1, y1, x2, y2 = box
        if (x2 - x1 + self._size) * (y2 - y1 + self._size) > len(self._boxes) * self._size**2:
            near: Iterable[int] = range(len(self._boxes))
        else:
            near = sorted({i for cell in self._covered(box) for i in self._cells.get(cell, ())})
        boxes = self._boxes
        return [
            i for i in near if (b := boxes[i])[0] <= x2 and x1 <= b[2] and b[1] <= y2 and y1 <= b[3]
        ]
