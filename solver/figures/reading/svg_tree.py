"""An SVG file's XML, checked and tidied before svgelements reads it.

svgelements takes a bad number for 0, draws markers and masks as if they were shapes, applies a
style sheet only to what follows it, and expands every `use` however many there are.
"""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import MAX_NESTING

MAX_ELEMENTS = 100_000  # with every `use` expanded

_SVG = "{http://www.w3.org/2000/svg}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_CONTAINERS = {"svg", "g", "a", "switch", "defs", "symbol", "clipPath", "use"}
_KEPT = _CONTAINERS | {"style", "text", "line", "polyline", "polygon", "rect", "path"}
_LENGTHS = ("x", "y", "x1", "y1", "x2", "y2", "width", "height")
_NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_LENGTH = re.compile(rf"\s*+{_NUMBER}(?:px|pt|pc|mm|cm|in|em|ex|%)?\s*+")
_STEP = (
    rf"(?:matrix|translate[XY]?|scale[XY]?|rotate|skew[XY]?)\s*+\((?:[\s,]|{_NUMBER}[a-z]*+)++\)"
)
_FORMS = {
    "points": re.compile(rf"[\s,]*+(?:{_NUMBER}[\s,]*+{_NUMBER}[\s,]*+)*+"),
    "d": re.compile(rf"\s*+(?:[Mm](?:[\s,MmZzLlHhVvCcSsQqTtAa]|{_NUMBER})*+|none)?"),
    "transform": re.compile(rf"(?:[\s,]|none|{_STEP})*+"),
} | dict.fromkeys(_LENGTHS, _LENGTH)


def tidy_svg(text: str, warnings: list[str]) -> str:
    if "<!ENTITY" in text:
        raise InputError("the SVG declares entities, which are not read: save it as plain SVG")
    try:
        root = ElementTree.fromstring(re.sub(r"\A<\?xml[^>]*\?>", "", text))
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"the SVG is not valid XML: {error}") from None
    root.tag = root.tag.removeprefix(_SVG)
    if root.tag != "svg":
        raise InputError(f"the figure is XML, but its root is {quote(root.tag)} and not 'svg'")
    for side in ("width", "height"):  # with a view box, they only scale the picture
        if "viewBox" in root.attrib or not _LENGTH.fullmatch(root.get(side, "")):
            root.attrib.pop(side, None)
    styles: list[Element] = []
    _tidy(root, 1, styles)
    root[:0] = styles
    _check_uses(root, warnings)
    return ElementTree.tostring(root, encoding="unicode")


def _describe(element: Element) -> str:
    name = element.get("id")
    return f"a <{element.tag}>" if name is None else f"the <{element.tag}> {quote(name)}"


def _tidy(parent: Element, depth: int, styles: list[Element]) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"the SVG is nested more than {MAX_NESTING} deep")
    kept = []
    for child in parent:
        child.tag = child.tag.removeprefix(_SVG)
        if child.tag == "style":
            styles.append(child)
        elif child.tag in _KEPT:
            if child.tag == "text":
                _flatten(child, depth)
            _check_attributes(child)
            if child.tag in _CONTAINERS:
                _tidy(child, depth + 1, styles)
            elif child.tag != "text":
                del child[:]
            if child.tag == "symbol":  # drawn only where it is used
                child.tag, hidden = "g", Element("defs")
                hidden.append(child)
                child = hidden
            elif child.tag in ("a", "switch"):
                child.tag = "g"
            if child.tag != "path" or child.get("d", "none").strip() not in ("", "none"):
                kept.append(child)
    parent[:] = kept


def _check_attributes(element: Element) -> None:
    for name, value in element.attrib.items():
        if name in _FORMS and not _FORMS[name].fullmatch(value):
            raise InputError(f"{_describe(element)} in the SVG has a bad {name}: {quote(value)}")


def _flatten(text: Element, depth: int) -> None:
    """Leave one run of words in each element that has a position of its own."""
    if depth > MAX_NESTING:
        raise InputError(f"the SVG is nested more than {MAX_NESTING} deep")
    for name in ("x", "y", "dx", "dy"):  # of a position for each letter, keep the first
        if positions := text.attrib.pop(name, "").replace(",", " ").split():
            text.set(name, positions[0])
    kept, last = [], text
    for span in text:
        span.tag = span.tag.removeprefix(_SVG)
        if span.tag == "tspan" and not span.attrib.keys().isdisjoint(("x", "y")):
            _flatten(span, depth + 1)
            _check_attributes(span)
            kept.append(last := span)
        elif span.tag not in ("title", "desc"):
            last.text = (last.text or "") + "".join(span.itertext())
        last.text, span.tail = (last.text or "") + (span.tail or ""), None
    text[:] = kept


def _check_uses(root: Element, warnings: list[str]) -> None:
    """Refuse `use` elements that multiply past the limit, or go round in a loop."""
    named = {element.get("id"): element for element in root.iter()}
    sizes: dict[Element, tuple[int, int]] = {}
    begun: set[Element] = set()

    def measure(element: Element, depth: int) -> tuple[int, int]:
        """How many elements it expands to, and how deep they go."""
        if element not in sizes and depth <= MAX_NESTING:
            if element in begun:
                raise InputError(f"{_describe(element)} in the SVG uses itself")
            begun.add(element)
            children = list(element)
            if element.tag == "use":
                link = element.attrib.pop(_LINK, "")
                link = element.attrib.pop("href", link)
                if link.startswith("#") and link[1:] in named:
                    children.append(named[link[1:]])
                    element.set("href", link)
                elif link and not link.startswith("#") and len(warnings) < 3:
                    warnings.append(f"the SVG refers to {quote(link)}, which is not loaded")
            parts = [measure(child, depth + 1) for child in children]
            sizes[element] = 1 + sum(n for n, _ in parts), 1 + max((d for _, d in parts), default=0)
        if element not in sizes or depth + sizes[element][1] > MAX_NESTING + 2:
            raise InputError(f"the SVG is nested more than {MAX_NESTING} deep")
        return sizes[element]

    if measure(root, 1)[0] > MAX_ELEMENTS:
        raise InputError(f"the SVG has more than the limit of {MAX_ELEMENTS:,} elements")
