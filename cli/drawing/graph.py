"""A graph with its colours, or with the part that is to blame."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence

from flipwise.cli.drawing import svg
from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.layout import Layout, lay_out
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError

Point = tuple[float, float]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
FILLS = ("#e69f00", "#56b4e9", "#009e73", "#f0e442")
INK, FAINT, ALARM = "#222222", "#aaaaaa", "#d55e00"

MAX_DRAWN_VERTICES, MAX_DRAWN_EDGES = 5_000, 50_000

_RADIUS, _MARGIN, _CAPTION = 12.0, 44.0, 30.0
_SHORT_NAME = 3


def check_drawable(graph: Graph) -> None:
    if graph.n > MAX_DRAWN_VERTICES or len(graph.tails) > MAX_DRAWN_EDGES:
        limit = f"{MAX_DRAWN_VERTICES:,} vertices and {MAX_DRAWN_EDGES:,} edges"
        raise InputError(f"--svg draws graphs of up to {limit}; this one is larger")


def draw_vertex(point: Point, name: object, colour: int | None) -> str:
    """A disc with its name inside, or beneath it where the name is long."""
    (x, y), label = point, str(name)
    fill = "#ffffff" if colour is None else FILLS[colour]
    disc = svg.element("circle", cx=x, cy=y, r=_RADIUS, fill=fill, stroke=INK, stroke_width=1.5)
    if len(label) <= _SHORT_NAME or (label.isdigit() and len(label) == 4):
        return disc + svg.text(x, y, label, font_size=12 if len(label) < 3 else 9, fill=INK)
    label = svg.short(label, 16)
    halo = svg.text(x, y + 21, label, font_size=11, stroke="#ffffff", stroke_width=3)
    return disc + halo + svg.text(x, y + 21, label, font_size=11, fill=INK)


def draw_graph(
    graph: Graph,
    colours: Mapping[Hashable, int],
    caption: str,
    deadline: Deadline,
    marked: Collection[Sequence[Hashable]] = (),
    added: Collection[Sequence[Hashable]] = (),
) -> str:
    """`marked` edges stand out, and `added` ones are dashed. A planar graph has no crossings."""
    number_of = {name: v for v, name in enumerate(graph.names)}
    strong = {frozenset(map(number_of.__getitem__, edge)) for edge in marked}
    dashed = {(number_of[u], number_of[v]) for u, v in added}
    edges = graph.distinct_edges() + sorted(dashed)
    layout = lay_out(graph.n, edges, deadline)
    if not layout.planar:
        caption += " (not planar)"
    long_names = any(len(str(name)) > _SHORT_NAME + 1 for name in graph.names)
    scale = _scale(layout) * (1.7 if long_names else 1)
    wide, high = (scale * max((p[axis] for p in layout.points), default=0) for axis in (0, 1))
    zoom = max(1.0, scale / 900)
    width = max(wide + 2 * _MARGIN, 8.0 * len(caption) * zoom)
    height = high + 2 * _MARGIN + _CAPTION * zoom
    points = [((width - wide) / 2 + scale * x, _MARGIN + scale * y) for x, y in layout.points]

    plain: list[str] = []
    bold: list[str] = []
    for u, v in edges:
        line = svg.line(points[u], points[v], stroke_dasharray="5 5" if (u, v) in dashed else None)
        (bold if frozenset((u, v)) in strong else plain).append(line)
    parts = [
        svg.element("g", *plain, stroke=FAINT if strong else "#666666", stroke_width=1.5),
        svg.element("g", *bold, stroke=ALARM, stroke_width=3),
        *(draw_vertex(p, v, colours.get(v)) for p, v in zip(points, graph.names, strict=True)),
        svg.text(width / 2, height - _CAPTION * zoom / 2, caption, font_size=14 * zoom, fill=INK),
    ]
    return svg.document(width, height, caption, parts)


def _scale(layout: Layout) -> float:
    """Large enough that discs stay apart and, within reason, clear of other edges."""
    usual = max(240.0, 80 * math.sqrt(len(layout.points)))
    roomy = max(2.6 * _RADIUS / layout.closest, 1.1 * _RADIUS / layout.clearance)
    unrounded = 0.05 / layout.clearance if layout.planar else 0  # coordinates have two decimals
    return max(usual, min(roomy, 3 * usual), unrounded)
