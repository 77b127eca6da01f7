"""Rows of numbers as people type them and as spreadsheets save them: points, edges, triangles."""

import csv
import re
from typing import NamedTuple

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import CELL_ERROR
from flipwise.solver.flips.reading.documents import skipped

COUNTERS = {"", "#", "id", "no", "nr", "number", "index", "row", "point", "vertex", "node"}

_COMMENT = re.compile(rf"(?:^|\s)(?:(?!{CELL_ERROR.pattern})#|//|%).*+")
_CELL = re.compile(r"[^\s,;|\"']++")
_SEPARATOR = re.compile(r"[,;\t|]")
_NUMBER = re.compile(r"[-+\u2212(\[{.]*+[0-9]")
_MISSING = re.compile(rf"(?i)[-+]?(?:nan?|inf|null|none)|{CELL_ERROR.pattern}")
_GROUP = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")


class Row(NamedTuple):
    where: str
    cells: list[str]


class Body(NamedTuple):
    text: str  # with its lines in their places, for messages to count
    header: list[str]  # the cells of the last line skipped, in lower case


def without_headings(text: str, where: str, warnings: list[str]) -> Body:
    """Blank the comments, and the lines of words above the first line of data."""
    if "\n" not in text.strip():
        return Body(text, [])
    lines, header = text.split("\n"), list[str]()
    for at, line in enumerate(lines):
        lines[at] = _COMMENT.sub("", line) if re.search("[#/%]", line) else line
        lines[at] = "" if lines[at].strip().startswith("```") else lines[at]
        if re.match(r'"?#"?[,;\t]', line) and not header:
            header = [cell.lower() for cell in _CELL.findall(line)]
    first = _first_row(lines)
    for at, line in enumerate(lines[:first]):
        if cells := _CELL.findall(line.lower()):
            if any(map(_NUMBER.match, cells)) and len(cells) <= len(_CELL.findall(lines[first])):
                warnings.append(skipped(f"{where}, line {at + 1}", line, "a title"))
            if len(cells) > 1 and re.search(r"\w", line) and not _is_units(cells):
                header = [""] * bool(re.match(r'(?:"")?[,;\t]', line)) + cells
        lines[at] = ""
    return Body("\n".join(lines), header)


def _first_row(lines: list[str]) -> int:
    """Where the data begins. Below a header, a row of its width may hold words beside numbers."""
    last = next((line for line in reversed(lines) if _CELL.search(line)), "")
    headed, separators = False, len(_SEPARATOR.findall(last))
    for at, line in enumerate(lines):
        fits = 0 < len(_SEPARATOR.findall(line)) == separators
        numbers = any(map(_NUMBER.match, _CELL.findall(line)))
        if not _is_heading(line) or (headed and fits and numbers):
            return at
        headed |= fits and not numbers and len(_CELL.findall(line)) > 1
    return 0


def _is_units(cells: list[str]) -> bool:
    return all(cell[0] in "([" for cell in cells)


def _is_heading(line: str) -> bool:
    """Whether a line is blank, a rule or words, and not data with a slip in it."""
    cells = _CELL.findall(line)
    if re.search(r"[(\[{<]\s*+[(\[{<.]|^\s*+[(\[{<]\s*+$|[()]\s*+[,;]?\s*+\(\w++,", line):
        return False  # a tree, or JSON
    if not any(map(_NUMBER.match, cells)):
        unbalanced = line.count("(") != line.count(")")
        return not (unbalanced or (cells and all(map(_MISSING.fullmatch, cells))))
    return any(re.match(r"[^\W\d]{3}", cell) and not _MISSING.fullmatch(cell) for cell in cells)


def rows_of(text: str, where: str, warnings: list[str]) -> tuple[list[str], list[Row]]:
    """The header and the rows. A row is a line, or whatever stands in a pair of brackets."""
    text, header = without_headings(text, where, warnings)
    if _GROUP.search(text):
        if stray := re.search(r"[^\s,;()\[\]{}]++", _GROUP.sub(" ", text)):
            raise InputError(f"{where}: cannot read {quote(stray[0])} outside the brackets")
        groups = enumerate(_GROUP.findall(text), 1)
        return [], [Row(f"{where}, item {at}", _CELL.findall(group)) for at, group in groups]
    unit, lines = "line", text.split("\n")
    if "\n" not in text.strip() and len(_CELL.findall(text)) > 3:  # all the rows on one line
        unit, lines = "item", text.strip().split(next((m for m in (";", ", ") if m in text), " "))
    rows = [
        Row(place, cells)
        for at, line in enumerate(lines, 1)
        if (cells := _cells(line, place := f"{where}, {unit} {at}"))
    ]
    if rows and rows[0].cells in (["", "0", "1"], ["", "0", "1", "2"]):  # pandas, with no names
        return rows[0].cells, rows[1:]
    if len(rows) > 1 and rows[0].cells == [str(len(rows) - 1)]:  # a count of the rows
        del rows[0]
    while rows and not any(row.cells[0] for row in rows):  # a margin of empty columns
        rows, header = [Row(at, cells[1:]) for at, cells in rows], header[header[:1] == [""] :]
    while header and rows and _are_remarks(rows, len(header) - 1):
        header, rows = header[:-1], [Row(at, cells[: len(header) - 1]) for at, cells in rows]
    return header, rows


def _are_remarks(rows: list[Row], column: int) -> bool:
    """Whether this column, past the second, holds nothing but words."""
    cells = (cell for row in rows for cell in row.cells[column:])
    return column > 1 and not any(_NUMBER.match(cell) or _MISSING.fullmatch(cell) for cell in cells)


def _cells(line: str, where: str) -> list[str]:
    """A comma separates cells only where nothing else does, since it may be a decimal point."""
    line = line.strip(" |")
    separator = next((mark for mark in ";\t|" if mark in line), ",")
    if separator == "," and re.fullmatch(
        r'[^\s,"]++(?:,?[0-9]*+ ++[^\s,"]++)++(?:,[0-9]++)?', line
    ):
        separator = "," if ", " in line else " "
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"{where}: {error}") from None
    cells = [cell.strip(" '") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def without_counter(
    header: list[str], rows: list[Row], width: int, where: str, warnings: list[str]
) -> list[Row]:
    """Drop a first column that numbers the rows: one so headed, or one more than `width`."""
    if not rows:
        return rows
    headed = len(header) == len(rows[0].cells) > 2 and header[0] in COUNTERS
    numbers = [row.cells[0] for row in rows]
    counts = any(numbers == [str(at + base) for at in range(len(rows))] for base in (0, 1))
    if not counts or not (headed or all(len(row.cells) == width + 1 for row in rows)):
        return rows
    if not headed:
        warnings.append(f"{where}: the first column counts the rows, so it was taken for numbering")
    return [Row(at, cells[1:]) for at, cells in rows]
