"""The two halves of the sphere, each as a vertex colouring, a Tait colouring and Heawood signs."""

import math
from collections.abc import Iterator

from flipwise.cli.drawing import svg
from flipwise.cli.drawing.graph import FAINT, INK, Point, draw_vertex
from flipwise.solver.correspondence.result import Correspondence

_TAIT = {1: ("#d55e00", None), 2: ("#0072b2", "7 4"), 3: ("#222222", "1.5 4")}
_SHADES = {1: "#fde3c8", -1: "#d3e6f5"}
_TITLES = ("Vertex colours", "Tait colours of the dual", "Heawood signs")
_LEFT, _TOP, _GAP, _FOOT = 56.0, 36.0, 36.0, 40.0


def draw_correspondence(result: Correspondence) -> str:
    """Both halves are seen from the same side, so that their vertices line up."""
    n = result.sphere.n
    radius = max(120.0, 11.0 * n)
    cell = 2 * (radius + _GAP)
    width, height = _LEFT + 3 * cell, _TOP + 2 * cell + _FOOT
    parts = []
    for row, half in enumerate(("start", "target")):
        y = _TOP + (row + 0.5) * cell
        parts.append(svg.text(_LEFT / 2 + 4, y, half, font_size=14, fill=INK))
        for column, view in enumerate((_colours, _dual, _signs)):
            x = _LEFT + (column + 0.5) * cell
            angles = (2 * math.pi * v / n for v in range(n))
            points = [(x + radius * math.sin(a), y - radius * math.cos(a)) for a in angles]
            parts += view(result, half, points)
    notes = ("The halves are glued along the sides", "", "Both halves sum to 0 mod 3 at a vertex")
    for column, (title, note) in enumerate(zip(_TITLES, notes, strict=True)):
        x = _LEFT + (column + 0.5) * cell
        parts.append(svg.text(x, _TOP / 2 + 4, title, font_size=16, font_weight=600, fill=INK))
        parts.append(svg.text(x, height - _FOOT / 2, note, font_size=12, fill=INK))
    for colour in _TAIT:
        x, y = _LEFT + 1.5 * cell + 70 * (colour - 2), height - _FOOT / 2
        parts.append(svg.text(x - 22, y, colour, font_size=12, fill=INK))
        parts.append(_tait_line((x - 12, y), (x + 24, y), colour))
    return svg.document(width, height, "One colouring of the sphere, in three views", parts)


def _edges(result: Correspondence, half: str, points: list[Point], ink: str) -> Iterator[str]:
    for (u, v), part in result.sphere.edges:
        if part in ("side", half):
            yield svg.line(points[u], points[v], stroke=ink, stroke_width=1.3)


def _numbers(result: Correspondence, points: list[Point]) -> Iterator[str]:
    for v, (x, y) in enumerate(points):
        angle = 2 * math.pi * v / len(points)
        outside = x + 13 * math.sin(angle), y - 13 * math.cos(angle)
        yield svg.text(*outside, v + result.puzzle.base, font_size=12, fill=INK)


def _middle(points: list[Point], corners: tuple[int, ...]) -> Point:
    xs, ys = zip(*(points[v] for v in corners), strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _tait_line(p: Point, q: Point, colour: int) -> str:
    ink, dashes = _TAIT[colour]
    return svg.line(p, q, stroke=ink, stroke_width=2.5, stroke_dasharray=dashes)


def _colours(result: Correspondence, half: str, points: list[Point]) -> Iterator[str]:
    yield from _edges(result, half, points, INK)
    for v, point in enumerate(points):
        yield draw_vertex(point, v + result.puzzle.base, result.colouring[v])


def _dual(result: Correspondence, half: str, points: list[Point]) -> Iterator[str]:
    """A dual edge that crosses a side goes on in the other half."""
    yield from _edges(result, half, points, FAINT)
    for face in result.sphere.faces:
        if face.half == half:
            centre = _middle(points, face.corners)
            for edge in face.edges:
                ends, part = result.sphere.edges[edge]
                x, y = _middle(points, ends)
                yield _tait_line(centre, (x, y), result.tait[edge])
                if part == "side":
                    angle = 2 * math.pi * (ends[1] + (0.5 if ends[1] - ends[0] > 1 else -0.5))
                    dx, dy = (18 * f(angle / len(points)) for f in (math.sin, math.cos))
                    yield _tait_line((x, y), (x + dx, y - dy), result.tait[edge])
            yield svg.element("circle", cx=centre[0], cy=centre[1], r=3.5, fill=INK)
    yield from _numbers(result, points)


def _signs(result: Correspondence, half: str, points: list[Point]) -> Iterator[str]:
    signed = zip(result.sphere.faces, result.heawood, strict=True)
    faces = [(face.corners, sign) for face, sign in signed if face.half == half]
    for corners, sign in faces:
        yield svg.polygon((points[v] for v in corners), fill=_SHADES[sign])
    yield from _edges(result, half, points, "#777777")
    yield from _numbers(result, points)
    for corners, sign in faces:
        mark = "+" if sign > 0 else "\u2212"
        yield svg.text(*_middle(points, corners), mark, font_size=15, font_weight=700, fill=INK)
