"""Edge lists: two names a line, as people, spreadsheets and networkx write them.

The first rows decide the separator, the columns, and which rows are a title or a header.
"""

import csv
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from operator import eq

from flipwise.solver.colouring.graph import Graph, check_size
from flipwise.solver.colouring.reading.names import name_vertices
from flipwise.solver.colouring.reading.stream import Block
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import CELL_ERROR

COMMENT = re.compile(rf"(?!{CELL_ERROR.pattern})[#%]|//|```|sep=.?$")

_MAX_ROW = 10_000  # characters
_MAX_PREAMBLE = 8  # rows
_SEPARATORS = "\t;|,"
_ANY_SEPARATOR = re.compile(r"[\s,;|]+")
_QUOTED = re.compile(r'"[^"]*"')
_ATTRIBUTES = re.compile(r"""(?<=[\s,;|])(?:"?\{\s*(?:['"].*)?\}"?$|# .*)""")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]],?")
_LINK = re.compile(r"\s(?:<?--?>?|\u2013|\u2014|\u2192)\s")
_HYPHENATED = re.compile(r"(\w+)(?:--?>?|\u2013)(\w+)")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?", re.IGNORECASE)
_THING = r"(?:node|vertex|id|end|endpoint|point|name|region|country|state|col|column|v|n)"
_TAIL, _HEAD = (
    re.compile(rf"{_THING}?(?:{words}){_THING}?|{_THING}[{marks}]", re.IGNORECASE)
    for words, marks in (
        ("source|src|from|start|tail|head|first|origin|country|region|state|node|vertex", "1au"),
        ("target|dst|dest|destination|to|end|head|tail|second|neighbou?r", "2bv"),
    )
)
_NAME = r"""[^\s,;|"'#%/(\[{<>\u2013\u2014\u2192]{1,200}+"""


@dataclass(frozen=True)
class _Layout:
    separator: str
    first_line: int
    columns: tuple[int, int] = (0, 1)
    width: int = 2
    headed: bool = False


def read_edge_list(
    blocks: Iterable[Block], sample: Sequence[tuple[int, str]], source: str
) -> Graph:
    """`sample` has the first lines that are neither blank nor comments."""
    layout = _find_layout(sample, source)
    number_of: defaultdict[str, int] = defaultdict(count().__next__)
    ends, gap = array("i"), layout.separator
    plain = re.compile(rf"(?:{_NAME}{re.escape(gap)}{_NAME}\n)++")
    for block in blocks:
        text = block.text.replace(" {}\n", "\n")
        names = []
        if layout.width == 2 and block.first >= layout.first_line and plain.fullmatch(text):
            names = text.replace(gap, " ").split()
        if not names or any(map(eq, names[::2], names[1::2])):
            names = [
                name
                for number, line in enumerate(block.text.split("\n"), block.first)
                if number >= layout.first_line
                for name in _edge(line, layout, f"{source}, line {number}")
            ]
        ends.extend(map(number_of.__getitem__, names))
        check_size(len(number_of), len(ends) // 2, source)
    if not ends:
        raise InputError(f"{source} holds no edges")
    return name_vertices(list(number_of), ends, source)


def _fields(line: str, separator: str, place: str) -> list[str]:
    if len(line) > _MAX_ROW:
        raise InputError(f"{place}: a row of an edge list may have {_MAX_ROW:,} characters")
    if COMMENT.match(line.lstrip()):
        return []
    line = _ATTRIBUTES.sub("", line.rstrip()).strip(" ")
    if bracketed := _BRACKETED.fullmatch(line):
        line = bracketed[1].replace("'", '"')
    if separator == " " or separator not in line:
        if len(linked := _LINK.split(line)) == 2:
            return [name.strip(' \t";') for name in linked]
        if hyphenated := _HYPHENATED.fullmatch(line):
            return list(hyphenated.groups())
        if '"' not in line:
            return [field for field in _ANY_SEPARATOR.split(line) if field]
        separator = " "
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    fields = [field.strip() for field in row]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _edge(line: str, layout: _Layout, place: str) -> Sequence[str]:
    fields = _fields(line, layout.separator, place)
    if not fields:
        return ()
    u, v = (fields[column] if column < len(fields) else "" for column in layout.columns)
    if not u or not v:
        raise InputError(f"{place}: {quote(line)} is truncated, or no edge: it needs two names")
    if CELL_ERROR.match(u) or CELL_ERROR.match(v):
        raise InputError(f"{place}: {quote(line)} has a spreadsheet's error for a name")
    if line.count('"') % 2:
        raise InputError(f"{place}: {quote(line)} opens a quotation mark and does not close it")
    extra = fields[max(layout.columns) + 1 :]
    if layout.headed:
        if _header_columns(fields) == layout.columns and u[-1].isalpha():
            return ()  # the header again, where files were joined
        fits = len(fields) <= layout.width
    else:
        fits = len(fields) == layout.width and all(map(_NUMBER.fullmatch, extra))
    if not fits:
        raise InputError(
            f"{place}: {quote(line)} has {len(fields)} fields. Give two names a line, with a "
            "weight on every line or none, or name the columns 'source' and 'target' in a header"
        )
    if u == v:
        raise InputError(f"{place}: a loop at vertex {quote(u)}, so no colouring exists")
    return u, v


def _header_columns(fields: list[str]) -> tuple[int, int] | None:
    words = [re.sub(r"[\W_]", "", field) for field in fields]
    tail = next((i for i, word in enumerate(words) if _TAIL.fullmatch(word)), None)
    head = next((i for i, word in enumerate(words) if _HEAD.fullmatch(word) and i != tail), None)
    return None if tail is None or head is None else (tail, head)


def _find_layout(sample: Sequence[tuple[int, str]], source: str) -> _Layout:
    bare = [_ATTRIBUTES.sub("", _QUOTED.sub("", line[:_MAX_ROW])) for _, line in sample]
    separator = next((s for s in _SEPARATORS if 2 * sum(s in b for b in bare) >= len(bare)), " ")
    split = [(at, _fields(line, separator, f"{source}, line {at}")) for at, line in sample]
    numbers, rows = [at for at, row in split if row], [row for _, row in split if row]
    if not rows:
        raise InputError(f"{source} holds no edges")
    uses = Counter(field for row in dict.fromkeys(map(tuple, rows)) for field in row)

    def stands_apart(row: list[str]) -> bool:
        return all(uses[field] == 1 and not _NUMBER.fullmatch(field) for field in row[:2] if field)

    for i, row in enumerate(rows[:_MAX_PREAMBLE]):
        if columns := _header_columns(row):
            if stands_apart([row[column] for column in columns]):
                return _Layout(separator, numbers[i] + 1, columns, len(row), headed=True)
        elif len(row) > 1 and len(row) == len(rows[-1]) and not stands_apart(row):
            break

    margin = min(next(i for i, field in enumerate(row) if field) for row in rows)
    rows = [row[margin:] for row in rows]
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    first, headed = 0, False
    while first < min(_MAX_PREAMBLE, len(rows) - 1):
        row, later = rows[first], [f for row in rows[first + 1 :][-20:] for f in row[:2]]
        numbered = 2 * sum(map(bool, map(_NUMBER.fullmatch, later))) > len(later)
        words = not any(map(_NUMBER.fullmatch, row[:1])) and uses[row[0]] == 1
        if len(row) == width:
            lettered = [f.lower() for f in row[:2]] == ["u", "v"] and min(map(len, later)) > 1
            if not (stands_apart(row) and (numbered or lettered)):
                break
            headed = True
        elif not words:
            break
        first += 1
    width = width if headed or width == 3 else 2
    return _Layout(separator, numbers[first], (margin, margin + 1), margin + width, headed)
