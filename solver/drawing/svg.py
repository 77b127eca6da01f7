"""A drawing as SVG. Text and attribute values are always escaped."""

from base64 import b64encode
from html import escape

from flipwise.solver.drawing.shapes import (
    BASELINE,
    Disc,
    Drawing,
    Group,
    Image,
    Path,
    Shape,
    Text,
    Written,
    decimal,
    printable,
)
from flipwise.solver.drawing.themes import Theme

_Attributes = dict[str, str | float | None]


def write_svg(drawing: Drawing, theme: Theme) -> Written:
    size: _Attributes = {"width": drawing.width, "height": drawing.height}
    parts = [
        _element("title", {}, escape(printable(drawing.title))),
        _element("rect", size | {"fill": drawing.background.ink(theme).colour}),
        *(_shape(shape, theme) for shape in drawing.shapes),
    ]
    root: _Attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        **size,
        "viewBox": f"0 0 {decimal(drawing.width)} {decimal(drawing.height)}",
        "font-family": "system-ui, sans-serif",
        "stroke-linejoin": "round",
        "role": "img",
    }
    return Written(f"{_element('svg', root, chr(10).join(parts))}\n".encode())


def _element(tag: str, attributes: _Attributes, content: str = "") -> str:
    listed = "".join(
        f' {name}="{escape(value) if isinstance(value, str) else decimal(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{listed}>{content}</{tag}>" if content else f"<{tag}{listed}/>"


def _shape(shape: Shape, theme: Theme) -> str:
    match shape:
        case Group((x, y), shapes, name):
            moved = f"translate({decimal(x)} {decimal(y)})"
            content = "".join(_shape(part, theme) for part in shapes)
            return _element("g", {"transform": moved, "class": name}, content)
        case Path():
            return _path(shape, theme) if shape.runs else ""
        case Disc((x, y), radius):
            return _element("circle", {"cx": x, "cy": y, "r": radius, **_paint(shape, theme)})
        case Text((x, y), words, role, size, anchor, bold):
            style: _Attributes = {
                "text-anchor": anchor,
                "font-size": size,
                "font-weight": "bold" if bold else None,
                "fill": role.ink(theme).colour,
            }
            return _element("text", {"x": x, "y": y + BASELINE * size, **style}, escape(words))
        case Image(jpeg, width, height):
            data = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
            box: _Attributes = {"width": width, "height": height, "preserveAspectRatio": "none"}
            return _element("image", box | {"href": data})


def _path(path: Path, theme: Theme) -> str:
    paint = _paint(path, theme)
    if len(path.runs) == 1 and len(path.runs[0]) == 2:
        (x1, y1), (x2, y2) = path.runs[0]
        return _element("line", {"x1": x1, "y1": y1, "x2": x2, "y2": y2, **paint, "fill": None})
    runs = [" ".join(f"{decimal(x)},{decimal(y)}" for x, y in run) for run in path.runs]
    if len(runs) == 1 and path.closed:
        return _element("polygon", {"points": runs[0], **paint})
    return _element("path", {"d": "".join(f"M{run}{'Z' * path.closed}" for run in runs), **paint})


def _paint(shape: Path | Disc, theme: Theme) -> _Attributes:
    paint: _Attributes = {"fill": "none"}
    if shape.fill:
        ink = shape.fill.ink(theme)
        paint = {"fill": ink.colour, "fill-opacity": ink.opacity if ink.opacity < 1 else None}
    if shape.stroke:
        ink = shape.stroke.ink(theme)
        width = shape.width * ink.weight
        dashes = " ".join(decimal(dash * width) for dash in ink.dashes)
        paint |= {"stroke": ink.colour, "stroke-width": width, "stroke-dasharray": dashes or None}
    return paint
