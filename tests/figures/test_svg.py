from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipwise.solver import InputError, triangles
from tests.support import DATA

TRIANGLE = '<polygon points="0,0 100,0 0,100" stroke="red"/>'
CUT = '<line x1="0" y1="0" x2="50" y2="50" stroke="red" {}/>'


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-9 -9 200 200">{body}</svg>'


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *[("pentagram", 10), ("kobon_5", 10), ("kobon_7", 35), ("kobon_9", 84)],
        *[("cevians_concurrent", 16), ("cevians_1_3_4", 134), ("sri_yantra", 122)],
    ],
)
def test_public_drawings(public, name, expected):
    result = triangles(public / "figures" / f"{name}.svg")
    assert (result.count, result.sum) == (expected, 0)


@pytest.mark.parametrize(("name", "expected"), [("inkscape", (8, 39)), ("geogebra", (3, 24))])
def test_editors(name, expected):
    text = (DATA / "figures" / f"{name}.svg").read_text(encoding="utf-8")
    for content in (text, text.encode("utf-16"), text + " " + f"<!--{' ' * 100_000}-->"):
        result = triangles(content)
        assert (result.count, result.sum) == expected


@pytest.mark.parametrize(
    ("extra", "count"),
    [
        (CUT.format(""), 3),
        ('<polyline points="0,0 50,50 60,90" stroke="red"/>', 3),
        ('<path d="M0 0H50" stroke="red" transform="rotate(45) scale(2)"/>', 3),
        ('<line x2="50" y2="50" class="c"/><style>.c { stroke: red }</style>', 3),
        (f'<symbol id="s">{CUT.format("")}</symbol><use href="#s" x="10"/>', 2),
        (f'<symbol id="s">{CUT.format("")}</symbol>', 1),
        (f"<marker>{CUT.format('')}</marker>", 1),
        *[(CUT.format(hidden), 1) for hidden in ('display="none"', 'visibility="hidden"')],
        *[(CUT.format(f'{name}="0"'), 1) for name in ("opacity", "stroke-opacity", "stroke-width")],
        ('<line x2="50" y2="50"/>', 1),
        ('<path d="M0 0Q10 40 50 50" stroke="red"/>', 1),
    ],
)
def test_only_visible_straight_strokes_count(extra, count):
    assert triangles(svg(TRIANGLE + extra)).count == count


def test_points_are_in_the_units_of_the_view_box():
    points = triangles(svg(TRIANGLE).replace("<svg ", '<svg width="5cm" height="9in" ')).points
    assert points == {"A": (0, 0), "B": (100, 0), "C": pytest.approx((0, 100))}


@pytest.mark.parametrize(
    ("extra", "total", "warning"),
    [
        ('<text x="9" y="30" font-size="5">3, X</text>', 13, None),
        ('<text x="9" y="30">C</text>', 100, None),
        ('<text x="9" y="30">I</text><text x="99" y="99">B</text>', 0, "'I' at (9, 30)"),
        ('<text x="9" y="30">3+4</text>', 0, "not read as a number"),
        ('<text x="-2" y="50">8</text>', 8, "seems to sit on a line"),
        ('<path d="M0 0L50 50Q9 9 0 50" stroke="red"/>', 0, "curved parts"),
        ('<use href="other.svg#a"/><image href="other.png"/>', 0, "is not loaded"),
    ],
)
def test_text_and_warnings(extra, total, warning):
    result = triangles(svg(TRIANGLE + extra))
    assert (result.count, result.sum) == (1, total)
    assert [warning in text for text in result.warnings] == [True] * bool(warning)


def test_an_external_entity_is_never_read(tmp_path):
    (tmp_path / "number").write_text("5")
    doctype = f'<!DOCTYPE svg [<!ENTITY n SYSTEM "{(tmp_path / "number").as_uri()}">]>'
    with pytest.raises(InputError, match="declares entities"):
        triangles(doctype + svg(TRIANGLE + '<text x="9" y="30">&n;</text>'))


def doubling(levels):
    uses = (f'<g id="g{i + 1}"><use href="#g{i}"/><use href="#g{i}"/></g>' for i in range(levels))
    return f'<g id="g0">{TRIANGLE}</g>{"".join(uses)}'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<circle r="5" stroke="red"/><rect width="9" height="9"/>', "no straight strokes"),
        ('<line id="l" x2="five" stroke="red"/>', "<line> 'l' in the SVG has a bad x2"),
        ('<polygon points="0,0 9,0 9" stroke="red"/>', "bad points"),
        (CUT.format('transform="spin(3)"'), "bad transform"),
        (TRIANGLE + '<path d="M0 0L5" stroke="red"/>', "malformed path"),
        ("<g>", "not valid XML.*line 1"),
        ("<g>" * 99 + "</g>" * 99, "nested more than 64"),
        ('<g id="a"><use href="#a"/></g>', "uses itself"),
        (doubling(20), "limit of 100,000 elements"),
    ],
)
def test_bad_drawings(body, message):
    with pytest.raises(InputError, match=message):
        triangles(svg(body))


TAGS = st.sampled_from(["line", "path", "rect", "polygon", "text", "g", "use", "svg", "clipPath"])
NAMES = ["x", "y", "x2", "width", "height", "rx", "d", "points", "transform", "viewBox", "style"]
NAMES += ["font-size", "font", "stroke-width", "clip-path", "href", "id", "dx", "fill", "opacity"]
VALUES = st.sampled_from(["scale(0)", "1e999", "5%", "2em", "url(#a)", "#a", "a", "0 0 0 0", "9"])
VALUES |= st.text("MLHZCAz019 ,.-e", max_size=14)
ELEMENTS = st.tuples(TAGS, st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=3))


@given(st.lists(ELEMENTS, max_size=3))
def test_fuzzed_drawings(elements):
    body = "7"
    for tag, attributes in elements:
        listed = "".join(f' {name}="{value}"' for name, value in attributes.items())
        body = f'<{tag} stroke="red"{listed}>{body}</{tag}>'
    with suppress(InputError):
        result = triangles(svg(TRIANGLE + body))
        assert len(result.triangles) == result.count
