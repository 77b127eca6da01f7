"""How an edge list is laid out: its separator, its columns, and which rows are no edges.

The first rows decide. A guess that could lose an edge comes with a warning.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flipwise.solver.colouring.reading.rows import COMMENT, NUMBER, quote_tuples
from flipwise.solver.common.cells import find_separator, split_row
from flipwise.solver.common.errors import InputError, quote

AS_AN_EDGE = "If it is an edge, give the format as edgelist"

_MAX_ROW = 10_000  # characters
_MAX_PREAMBLE = 8  # rows
_ANY_SEPARATOR = re.compile(r"[\s,;|]+")
_ATTRIBUTES = re.compile(r"""(?<=[\s,;|])(?:"?\{\s*(?:['"].*)?\}"?$|# .*)""")
_BRACKETED = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]*\))*+)[)\]],?")
_LINK = re.compile(r"\s(?:<?--?>?|\u2013|\u2014|\u2192)\s")
_HYPHENATED = re.compile(r"(\w+)(?:--?>?|\u2013)(\w+)")
_THING = r"(?:node|vertex|id|end|endpoint|point|name|region|country|state|col|column|v|n)"
_TAIL, _HEAD = (
    re.compile(rf"{_THING}?(?:{words}){_THING}?|{_THING}[{marks}]", re.IGNORECASE)
    for words, marks in (
        ("source|src|from|start|tail|head|first|origin|country|region|state|node|vertex", "1au"),
        ("target|dst|dest|destination|to|end|head|tail|second|neighbou?r", "2bv"),
    )
)
_UNMISTAKABLE = re.compile(r"source target|from to|src dst|\w+ neighbou?r", re.IGNORECASE)
_NUMBERED_NAME = re.compile(r"(\D+)[0-9]+")


@dataclass(frozen=True)
class Layout:
    separator: str
    first_line: int
    columns: tuple[int, int]
    width: int
    header: list[str]  # its fields, if there is one
    warnings: tuple[str, ...]


class _Row(NamedTuple):
    number: int
    line: str
    fields: list[str]


def fields_of(line: str, separator: str, place: str) -> list[str]:
    if len(line) > _MAX_ROW:
        raise InputError(f"{place}: a row of an edge list may have {_MAX_ROW:,} characters")
    if COMMENT.match(line.lstrip()):
        return []
    line = _bare(line)
    if separator == " " or separator not in line:
        if len(linked := _LINK.split(line)) == 2:
            return [name.strip(' \t";') for name in linked]
        if hyphenated := _HYPHENATED.fullmatch(line):
            return list(hyphenated.groups())
        if '"' not in line:
            return [field for field in _ANY_SEPARATOR.split(line) if field]
        separator = " "
    fields = split_row(line, separator)
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _bare(line: str) -> str:
    """A row without its attributes or the brackets around it."""
    line = _ATTRIBUTES.sub("", line.rstrip()).strip(" ")
    if bracketed := _BRACKETED.fullmatch(line):
        return quote_tuples(bracketed[1]) if "(" in bracketed[1] else bracketed[1].replace("'", '"')
    return line if "), (" in line else quote_tuples(line)  # the former is likelier a row of edges


def find_layout(sample: Sequence[tuple[int, str]], source: str, declared: bool) -> Layout:
    """`sample` has the first lines that are neither blank nor comments."""
    separator = find_separator([_bare(line[:_MAX_ROW]) for _, line in sample])
    split = (
        _Row(at, line, fields_of(line, separator, f"{source}, line {at}")) for at, line in sample
    )
    rows = [row for row in split if row.fields]
    if not rows:
        raise InputError(f"{source} holds no edges")
    return _Sample(rows, separator, source, declared).layout()


class _Sample:
    def __init__(self, rows: list[_Row], separator: str, source: str, declared: bool) -> None:
        self._rows, self._separator, self._source = rows, separator, source
        self._declared = declared
        distinct = dict.fromkeys(tuple(row.fields) for row in rows)
        self._uses = Counter(field for fields in distinct for field in fields)
        self._width = Counter(len(row.fields) for row in reversed(rows)).most_common(1)[0][0]
        self._warnings: list[str] = []

    def layout(self) -> Layout:
        if named := self._named_columns():
            at, columns = named
            first, header = at + 1, self._rows[at].fields
            first_line, width = self._rows[at].number + 1, len(header)
        else:
            margin = min(next(i for i, f in enumerate(row.fields) if f) for row in self._rows)
            first, header = self._unnamed_columns(margin)
            first_line, columns = self._rows[first].number, (margin, margin + 1)
            width = self._width if header or self._width == margin + 3 else margin + 2
            if width == margin + 3 and not header and not self._declared:
                self._doubt_weights(self._rows[first:], margin)
        for row in self._rows[: first - bool(header)]:
            if self._could_be_data(row):
                self._warn(row, "was skipped as a title. If it is data, write it like the rest")
        return Layout(self._separator, first_line, columns, width, header, tuple(self._warnings))

    def _named_columns(self) -> tuple[int, tuple[int, int]] | None:
        """The place of a header such as `source,target`, and those two columns."""
        edge_above = False
        for at, row in enumerate(self._rows[:_MAX_PREAMBLE]):
            if columns := _header_columns(row.fields):
                names = [row.fields[column] for column in columns]
                if not self._stand_apart(names):
                    continue
                sure = _UNMISTAKABLE.fullmatch(" ".join(names))
                edge = columns == (0, 1) and all(map(NUMBER.fullmatch, row.fields[2:]))
                if sure or not edge or self._numbers_below(at):
                    return at, columns
                if edge_above or self._declared or self._has_kin(names):
                    return None
                self._warn(row, f"was skipped as a header. {AS_AN_EDGE}")
                return at, columns
            if len(row.fields) == len(self._rows[-1].fields) > 1:
                if not self._stand_apart(row.fields[:2]):
                    break
                edge_above |= self._separator in row.line
        return None

    def _unnamed_columns(self, margin: int) -> tuple[int, list[str]]:
        """The place of the first edge, and any row of words that heads columns of another kind."""
        header: list[str] = []
        for at, row in enumerate(self._rows[: min(_MAX_PREAMBLE, len(self._rows) - 1)]):
            names = row.fields[margin:][:2]
            if len(row.fields) != self._width:
                if NUMBER.fullmatch(names[0]) or self._uses[names[0]] > 1:
                    return at, header
                continue
            later = (name for other in self._rows[at + 1 :] for name in other.fields[margin:][:2])
            lettered = [name.lower() for name in names] == ["u", "v"] and min(map(len, later)) > 1
            if not (self._stand_apart(names) and (lettered or self._numbers_below(at, margin))):
                return at, header
            could_be_edge = all(map(NUMBER.fullmatch, row.fields[margin + 2 :]))
            if could_be_edge and self._declared:
                self._warn(row, "was read as an edge. If it is a header, write 'source target'")
                return at, header
            if could_be_edge and not lettered and self._separator in row.line:
                self._warn(row, f"was skipped as a header. {AS_AN_EDGE}")
            header = row.fields
        return min(_MAX_PREAMBLE, len(self._rows) - 1), header

    def _doubt_weights(self, rows: list[_Row], margin: int) -> None:
        triples = [row.fields[margin:] for row in rows]
        if all(len(set(fields)) == 3 and "".join(fields).isdigit() for fields in triples):
            self._warnings.append(
                f"{self._source}: the third column was taken for weights, and ignored. Give the "
                "format as adjlist if it holds neighbours, or as edgelist if that was right"
            )

    def _could_be_data(self, row: _Row) -> bool:
        """Whether a skipped row is shaped like an edge, or names a vertex."""
        if any(warning.startswith(self._place(row)) for warning in self._warnings):
            return False
        names = [field for field in row.fields if field]
        if self._separator not in row.line.strip():
            return len(names) == 1 and self._uses[names[0]] > 1
        shaped = len(names) > 1 and all(map(NUMBER.fullmatch, names[2:]))
        return shaped or any(self._uses[n] > 1 and not NUMBER.fullmatch(n) for n in names)

    def _stand_apart(self, names: list[str]) -> bool:
        return all(self._uses[name] == 1 and not NUMBER.fullmatch(name) for name in names if name)

    def _numbers_below(self, at: int, margin: int = 0) -> bool:
        later = [name for row in self._rows[at + 1 :][-20:] for name in row.fields[margin:][:2]]
        return 2 * sum(bool(NUMBER.fullmatch(name)) for name in later) > len(later)

    def _has_kin(self, names: list[str]) -> bool:
        """Whether other names are numbered in the same way, as `v3` is like `v1`."""
        own = {found[1] for name in names if (found := _NUMBERED_NAME.fullmatch(name))}
        others = map(_NUMBERED_NAME.fullmatch, self._uses.keys() - names)
        return any(found and found[1] in own for found in others)

    def _place(self, row: _Row) -> str:
        return f"{self._source}, line {row.number}:"

    def _warn(self, row: _Row, what: str) -> None:
        self._warnings.append(f"{self._place(row)} {quote(row.line.strip())} {what}")


def _header_columns(fields: list[str]) -> tuple[int, int] | None:
    words = [re.sub(r"[\W_]", "", field) for field in fields]
    tail = next((i for i, word in enumerate(words) if _TAIL.fullmatch(word)), None)
    head = next((i for i, word in enumerate(words) if _HEAD.fullmatch(word) and i != tail), None)
    return None if tail is None or head is None else (tail, head)
