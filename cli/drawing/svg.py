"""SVG elements as strings. Text and attribute values are always escaped."""

import re
from collections.abc import Iterable
from html import escape

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _safe(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return escape(_NOT_XML.sub("\ufffd", str(value)))


def element(tag: str, *children: str, **attributes: object) -> str:
    """An element around other elements. `stroke_width` becomes `stroke-width`; None is left out."""
    listed = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_safe(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{listed}>{''.join(children)}</{tag}>" if children else f"<{tag}{listed}/>"


def short(value: object, length: int) -> str:
    """The value as a label of at most this length."""
    words = str(value)
    return words if len(words) <= length else words[: length - 1] + "\u2026"


def text(x: float, y: float, words: object, **attributes: object) -> str:
    """Words centred on a point."""
    centred: dict[str, object] = {"text_anchor": "middle", "dy": "0.35em"}
    return element("text", _safe(words), x=x, y=y, **(centred | attributes))


def line(p: tuple[float, float], q: tuple[float, float], **attributes: object) -> str:
    return element("line", x1=p[0], y1=p[1], x2=q[0], y2=q[1], **attributes)


def polygon(points: Iterable[tuple[float, float]], **attributes: object) -> str:
    corners = " ".join(f"{_safe(x)},{_safe(y)}" for x, y in points)
    return element("polygon", points=corners, **attributes)


def document(
    width: float, height: float, title: str, parts: Iterable[str], background: str = "#ffffff"
) -> str:
    """A whole SVG file."""
    root = element(
        "svg",
        element("title", _safe(title)),
        element("rect", width=width, height=height, fill=background),
        "\n".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {_safe(width)} {_safe(height)}",
        font_family="system-ui, sans-serif",
        role="img",
    )
    return root + "\n"
