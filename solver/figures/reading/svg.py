"""SVG drawings: stroked shapes without curves are the figure, and text is the numbers.

Coordinates are in the units of the view box. Nothing outside the file is ever loaded.
"""

import io
import math
import re
from collections.abc import Iterator
from typing import Any

import svgelements

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.figures.boxes import Box, box_of
from flipwise.solver.figures.model import MAX_SEGMENTS, XY, Number, Segment, Sketch, place
from flipwise.solver.figures.net import distance_to_segment
from flipwise.solver.figures.reading.numbers import as_value, read_coordinate
from flipwise.solver.figures.reading.svg_tree import tidy_svg

_READ_IN_PLACE = 100_000  # characters; svgelements cannot be interrupted, so more go to a child
_EVERYWHERE: Box = (-math.inf, -math.inf, math.inf, math.inf)
_HALF_WIDTH, _HALF_HEIGHT = 0.28, 0.35  # of a digit, in font sizes
_NAMED = 5
_NUMBER_LIKE = re.compile(r"(?=.*\d).{1,12}|[IVX]+")  # longer text is a caption


def read_svg(text: str, deadline: Deadline) -> Sketch:
    if len(text) <= _READ_IN_PLACE and text.count("use") < 6:
        return _read(text)
    from flipwise.solver.common.isolate import call_isolated

    return call_isolated(deadline, _read, text)


def _read(text: str) -> Sketch:
    sketch = Sketch([], [], y_down=True)
    tidy = tidy_svg(text, sketch.warnings)
    try:
        root = svgelements.SVG.parse(io.StringIO(tidy), reify=False, on_error="raise")
        reader = _Reader(root, sketch)
        reader.visit(root, _EVERYWHERE)
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        # svgelements has no error of its own, and fails in these ways on malformed attributes.
        detail = f" ({quote(str(error), 80)})" if str(error) else ""
        raise InputError(f"the SVG has a malformed path, transform or style{detail}") from None
    if not sketch.segments:
        raise InputError(
            "the SVG has no straight strokes: the figure must be lines, polylines, polygons, "
            "rectangles or paths that have a stroke and no curves"
        )
    if reader.curved:
        places = ", ".join(place(*point) for point in reader.curved[:_NAMED])
        sketch.warnings.append(
            f"shapes with both straight and curved parts are left out, at {places}"
        )
    _add_numbers(reader.texts, sketch)
    return sketch


def _is_zero(value: object) -> bool:
    return re.fullmatch(r"\s*0*\.?0+[a-z%]*\s*", str(value)) is not None


class _Reader:
    def __init__(self, root: Any, sketch: Sketch) -> None:
        self._root, self._sketch = root, sketch
        self._to_view = ~svgelements.Matrix(root.viewbox_transform)
        self.curved: list[XY] = []
        self.texts: dict[tuple[str, XY], XY] = {}  # words and anchor, to centre; a halo repeats

    def visit(self, element: Any, clip: Box) -> None:
        values = element.values
        if _is_zero(values.get("opacity")):
            return
        if isinstance(element, svgelements.Group | svgelements.Use):
            clip = self._narrowed(element, clip)
            for child in element:
                self.visit(child, clip)
        elif values.get("visibility") in ("hidden", "collapse"):
            return
        elif isinstance(element, svgelements.Text):
            self._text(element)
        elif isinstance(element, svgelements.Shape) and self._stroked(element):
            self._shape(element, self._narrowed(element, clip))

    @staticmethod
    def _stroked(shape: Any) -> bool:
        paint = str(shape.values.get("stroke", "none")).strip().lower()
        if paint in ("none", "transparent", "") or _is_zero(shape.values.get("stroke-width")):
            return False
        return not _is_zero(shape.values.get("stroke-opacity"))

    def _point(self, point: Any, matrix: Any) -> XY:
        x, y = matrix.point_in_matrix_space(point)
        return float(read_coordinate(float(x), "the SVG")), float(
            read_coordinate(float(y), "the SVG")
        )

    def _narrowed(self, element: Any, clip: Box) -> Box:
        """The clip box within an upright rectangle that clips this element, as GeoGebra's does."""
        link = element.values.get("attributes", {}).get("clip-path", "")
        path = self._root.get_element_by_url(link)
        if not isinstance(path, svgelements.ClipPath) or len(path) != 1:
            return clip
        if not isinstance(path[0], svgelements.Shape) or (
            "clipPathUnits" in path[0].values
            and (path[0].values["clipPathUnits"] != "userSpaceOnUse")
        ):
            return clip
        own = svgelements.Matrix(path[0].values["attributes"].get("transform", ""))
        if "transform" in path[0].values["attributes"]:  # it then holds its ancestors' as well
            own = own * ~svgelements.Matrix(path.values.get("transform", ""))
        matrix = own * element.transform * self._to_view
        corners = {self._point(part.end, matrix) for part in path[0].segments(transformed=False)}
        if len(corners) != 4 or any(len(set(axis)) != 2 for axis in zip(*corners, strict=True)):
            return clip
        box = box_of(corners)
        return (
            max(clip[0], box[0]),
            max(clip[1], box[1]),
            min(clip[2], box[2]),
            min(clip[3], box[3]),
        )

    def _shape(self, shape: Any, clip: Box) -> None:
        matrix = shape.transform * self._to_view
        for parts in _subpaths(shape.segments(transformed=False)):
            straight = [part for part in parts if _is_straight(part)]
            pieces = [
                (*self._point(p.start, matrix), *self._point(p.end, matrix)) for p in straight
            ]
            pieces = [piece for piece in pieces if piece[:2] != piece[2:]]
            if len(straight) == len(parts):
                self._sketch.segments.extend(filter(None, (_clipped(p, clip) for p in pieces)))
            elif pieces:
                self.curved.append(pieces[0][:2])
        if len(self._sketch.segments) > MAX_SEGMENTS:
            raise InputError(f"the figure has more than the limit of {MAX_SEGMENTS:,} segments")

    def _text(self, text: Any) -> None:
        words = " ".join((text.text or "").split())
        if not words:
            return
        size = _length(text.font_size, 16.0)
        x = _length(text.x, size) + _length(text.values.get("dx", 0), size)
        y = _length(text.y, size) + _length(text.values.get("dy", 0), size)
        across = {"middle": 0, "end": -1}.get(text.anchor, 1) * _HALF_WIDTH * size * len(words)
        baseline = text.values.get("dominant-baseline", text.values.get("alignment-baseline"))
        down = {"middle": 0, "central": 0, "hanging": 1, "text-before-edge": 1}.get(baseline, -1)
        matrix = text.transform * self._to_view
        centre = self._point((x + across, y + down * _HALF_HEIGHT * size), matrix)
        self.texts[words, self._point((x, y), matrix)] = centre


def _length(length: Any, font_size: float) -> float:
    value = svgelements.Length(length).value(ppi=96, font_size=font_size, relative_length=font_size)
    return float(value) if isinstance(value, int | float) else font_size


def _subpaths(parts: list[Any]) -> Iterator[list[Any]]:
    run: list[Any] = []
    for part in parts:
        if isinstance(part, svgelements.Move):
            yield run
            run = []
        else:
            run.append(part)
    yield run


def _is_straight(part: Any) -> bool:
    """Editors also write a straight piece as a curve whose handles lie on it."""
    if isinstance(part, svgelements.Linear):
        return True
    if isinstance(part, svgelements.Arc):
        return False
    start, *handles, end = ((point.x, point.y) for point in part)
    slack = 1e-4 * math.dist(start, end)
    return all(distance_to_segment(handle, start, end) <= slack for handle in handles)


def _clipped(segment: Segment, box: Box) -> Segment | None:
    x1, y1, x2, y2 = segment
    low, high = 0.0, 1.0
    for start, step, least, most in ((x1, x2 - x1, box[0], box[2]), (y1, y2 - y1, box[1], box[3])):
        if step:
            enters, leaves = sorted(((least - start) / step, (most - start) / step))
            low, high = max(low, enters), min(high, leaves)
        if least > most or (not step and not least <= start <= most):
            return None
    if (low, high) == (0, 1):
        return segment
    dx, dy = x2 - x1, y2 - y1
    return (x1 + low * dx, y1 + low * dy, x1 + high * dx, y1 + high * dy) if low < high else None


def _add_numbers(texts: dict[tuple[str, XY], XY], sketch: Sketch) -> None:
    """Where points are lettered A, B, and so on, a lone C or I is a letter and not a numeral."""
    lettered = {
        words.isupper()
        for words, _ in texts
        if len(words) == 1 and words.isalpha() and as_value(words) is None
    }
    box = box_of((float(s[i]), float(s[i + 1])) for s in sketch.segments for i in (0, 2))
    doubtful = []
    for (words, anchor), (x, y) in texts.items():
        values = [as_value(words)]
        if values == [None]:
            values = [as_value(word) for word in re.split(r"[,;]? ", words)]
        is_letter = len(words) == 1 and words.isalpha() and words.isupper() in lettered
        if None not in values and not is_letter:
            sketch.numbers.extend(Number(x, y, v, anchor) for v in values if v is not None)
        elif box[0] < x < box[2] and box[1] < y < box[3] and _NUMBER_LIKE.fullmatch(words):
            doubtful.append(f"{quote(words)} at {place(*anchor)}")
    if doubtful:
        more = " and more" if len(doubtful) > _NAMED else ""
        sketch.warnings.append(f"text not read as a number: {', '.join(doubtful[:_NAMED])}{more}")
