"""A figure, and a gallery that shows each of its triangles shaded beside its value."""

import math
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from flipwise.cli.console import plural
from flipwise.cli.drawing import svg

if TYPE_CHECKING:
    from flipwise.solver.figures.answer import Triangle
    from flipwise.solver.figures.triangles import Triangles

XY = tuple[float, float]

SCHEMATIC = "The drawing is schematic: no layout was found with every straight line straight."
MAX_GALLERY = 300

_WIDTH, _MARGIN, _COLUMNS = 960.0, 30.0, 6
_FIGURE_WIDTH, _FIGURE_HEIGHT = 720.0, 460.0
_MAX_LABELS = 150  # of points, regions or numbers; more would hide the lines
_GALLERY_STROKES = 60_000  # over all the small pictures
_INK, _FAINT, _ACCENT, _SHADE = "#1f2933", "#7b8794", "#b4430f", "#fbc68a"


def draw_triangles(result: "Triangles", drawing: dict[str, Any]) -> str:
    """`drawing` is `result.drawing()`."""
    title = f"{plural(result.count, 'triangle')}, sum {result.sum}"
    view = _View(drawing)
    parts = [svg.text(_WIDTH / 2, 36.0, title, font_size=26, font_weight="bold", fill=_INK)]
    top = 60.0
    notes = [SCHEMATIC] * drawing["schematic"] + [f"Warning: {w}." for w in result.warnings[:5]]
    for row in (row for words in notes for row in textwrap.wrap(words, 125)):
        parts.append(svg.text(_WIDTH / 2, top + 8, row, font_size=13, fill=_ACCENT))
        top += 18
    top += 26
    shift = f"translate({(_WIDTH - view.width) / 2:.1f} {top:.1f})"
    parts.append(svg.element("g", view.strokes(1.0), *view.labels(), transform=shift))
    top += view.height + 44

    room = min(MAX_GALLERY, max(_COLUMNS, _GALLERY_STROKES // (len(view.segments) or 1)))
    shown = (result.triangles or ())[:room]
    cell = (_WIDTH - 2 * _MARGIN) / _COLUMNS
    scale = (cell - 20) / max(view.width, view.height, 1.0)
    height = view.height * scale + 56
    if shown:
        parts.append(svg.element("defs", svg.element("g", view.strokes(scale), id="figure")))
    for index, triangle in enumerate(shown):
        row_number, column = divmod(index, _COLUMNS)
        x = _MARGIN + column * cell + (cell - view.width * scale) / 2
        shift = f"translate({x:.1f} {top + row_number * height:.1f})"
        parts.append(
            svg.element("g", *view.card(triangle, scale), transform=shift, class_="triangle")
        )
    top += math.ceil(len(shown) / _COLUMNS) * height
    if 0 < len(shown) < result.count:
        words = f"The gallery shows {len(shown):,} of the {result.count:,} triangles."
        parts.append(svg.text(_WIDTH / 2, top + 6, words, font_size=14, fill=_FAINT))
        top += 24
    return svg.document(_WIDTH, top + 8, title, parts)


class _View:
    """The drawing in pixels, from its top left corner."""

    def __init__(self, drawing: dict[str, Any]) -> None:
        ends = [end for s in drawing["segments"] for end in (s[:2], s[2:])] or [[0.0, 0.0]]
        xs, ys = zip(*ends, strict=True)
        left, low, high = min(xs), min(ys), max(ys)
        unit = max((max(xs) - left) / _FIGURE_WIDTH, (high - low) / _FIGURE_HEIGHT) or 1.0
        self.width, self.height = (max(xs) - left) / unit, (high - low) / unit

        def at(point: list[float]) -> XY:
            x, y = point
            return (x - left) / unit, (y - low if drawing["y_down"] else high - y) / unit

        self.segments = [(at(s[:2]), at(s[2:])) for s in drawing["segments"]]
        self.points = {name: at(point) for name, point in drawing["points"].items()}
        self.regions = [(at(region["at"]), region["id"]) for region in drawing["regions"]]
        self.numbers: dict[XY, list[str]] = {}
        for number in drawing["numbers"]:
            self.numbers.setdefault(at(number["at"]), []).append(str(number["value"]))
        self.lines: list[list[str]] = drawing["lines"]
        self.schematic: bool = drawing["schematic"]

    def strokes(self, scale: float) -> str:
        path = "".join(
            f"M{x1 * scale:.2f} {y1 * scale:.2f}L{x2 * scale:.2f} {y2 * scale:.2f}"
            for (x1, y1), (x2, y2) in self.segments
        )
        width = min(1.8, 10 / math.sqrt(len(self.segments) or 1)) * math.sqrt(scale)
        return svg.element("path", d=path, stroke=_INK, stroke_width=width, stroke_linecap="round")

    def labels(self) -> Iterator[str]:
        size = min(22.0, 90 / math.sqrt(len(self.regions) or 1))
        numbers = self.numbers if len(self.numbers) <= _MAX_LABELS else {}
        for (x, y), values in numbers.items():
            yield svg.text(x, y, svg.short(", ".join(values), 16), font_size=size, fill=_INK)
        for (x, y), name in self.regions if len(self.regions) <= _MAX_LABELS / 3 else ():
            under = [ny for nx, ny in numbers if abs(nx - x) < size and abs(ny - y) < size * 0.8]
            y = max(under) + size * 0.8 if under else y
            yield svg.text(x, y, f"#{svg.short(name, 8)}", font_size=size / 2, fill=_FAINT)
        if len(self.points) <= _MAX_LABELS:
            for name, (x, y) in self.points.items():
                yield svg.element("circle", cx=x, cy=y, r=2.5, fill=_ACCENT)
                angle = self._widest_opening(name)
                x, y = x + size * 0.65 * math.cos(angle), y + size * 0.65 * math.sin(angle)
                yield svg.text(x, y, svg.short(name, 8), font_size=size * 0.62, fill=_ACCENT)

    def _widest_opening(self, name: str) -> float:
        """The direction from a point that is furthest from its edges."""
        x, y = self.points[name]
        edges = (edge for line in self.lines for edge in pairwise(line) if name in edge)
        others = (self.points[v if u == name else u] for u, v in edges)
        angles = sorted(math.atan2(oy - y, ox - x) for ox, oy in others)
        first, last = max(pairwise([*angles, angles[0] + math.tau]), key=lambda a: a[1] - a[0])
        return (first + last) / 2

    def _outline(self, corners: list[str]) -> list[str]:
        """In a schematic, the sides bend at the points along them."""
        if not self.schematic:
            return corners
        outline: list[str] = []
        for u, v in pairwise([*corners, corners[0]]):
            line = next(line for line in self.lines if u in line and v in line)
            i, j = line.index(u), line.index(v)
            outline += line[i : j : 1 if i < j else -1]
        return outline

    def card(self, triangle: "Triangle", scale: float) -> Iterator[str]:
        corners = [str(name) for name in triangle.corners]
        outline = [
            (x * scale, y * scale) for x, y in map(self.points.__getitem__, self._outline(corners))
        ]
        yield svg.polygon(outline, fill=_SHADE)
        yield svg.element("use", href="#figure")
        yield svg.polygon(
            outline, fill="none", stroke=_ACCENT, stroke_width=1.6, stroke_linejoin="round"
        )
        x, y = self.width * scale / 2, self.height * scale + 15
        if self.numbers:
            yield svg.text(
                x, y, svg.short(triangle.value, 14), font_size=16, font_weight="bold", fill=_INK
            )
            y += 16
        yield svg.text(x, y, svg.short(", ".join(corners), 22), font_size=11, fill=_FAINT)
