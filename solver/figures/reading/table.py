"""CSV rows: `x1,y1,x2,y2` for a segment and `x,y,value` for a number.

A header may name those columns in any order, beside others. A row may begin with the word
`segment` or `number`. With semicolons or tabs between the cells, a decimal may have a comma.
"""

import csv
import re

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import near_misses
from flipwise.solver.figures.model import MAX_SEGMENTS, Doubt, Sketch
from flipwise.solver.figures.reading.numbers import add_numbers, is_number, read_coordinate

MAX_ROW_LENGTH = 10_000

_SEGMENT, _NUMBER = ("x1", "y1", "x2", "y2"), ("x", "y", "value")
_KINDS = {"segment": 4, "line": 4, "number": 3}
_DECIMAL_COMMA = re.compile(r"[-+\u2212]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?")
_COMMA_IN_NUMBER = re.compile("[0-9],[0-9]")
_GROUPED = re.compile(
    r"[-+\u2212]?[1-9][0-9]{0,2}([., '])[0-9]{3}(?:\1[0-9]{3})*(?!\1)([.,][0-9]+)?"
)
_GUESSES_NAMED = 10
_SAMPLE = 200  # rows that decide the separator and the form


def _cells(text: str, separator: str) -> list[str]:
    if separator == " ":
        return text.split()
    if '"' not in text:
        return [cell.strip() for cell in text.split(separator)]
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = text.split(separator)
    return [cell.strip() for cell in cells]


def _numeric(cell: str) -> bool:
    return is_number(cell) or _DECIMAL_COMMA.fullmatch(cell) is not None


def _heading(cell: str) -> str:
    return re.sub(r"[\s_]|\(.*\)$", "", cell[:40].lower())


def _is_header(cells: list[str]) -> bool:
    headings = set(map(_heading, cells))
    return headings.issuperset(_SEGMENT) or headings.issuperset(_NUMBER)


def find_separator(rows: list[tuple[int, str]]) -> str | None:
    """What separates the cells, or None if the rows are typed lines and not a table."""
    sample = [text[:2000] for _, text in rows[:_SAMPLE]]
    tables = {mark: [_cells(text, mark) for text in sample] for mark in ";\t|, "}
    filled = {
        mark: [row for row in table if sum(map(_numeric, row)) >= 3]
        for mark, table in tables.items()
    }
    separator = max(filled, key=lambda mark: len(filled[mark]))
    numeric = filled[separator]
    if any(map(_is_header, tables[separator])):
        return separator
    if not numeric:
        return next((mark for mark in tables if any(map(_is_header, tables[mark]))), None)
    wordy = sum(not any(map(_numeric, row)) and any(row) for row in tables[separator])
    if wordy > len(numeric) + 3:
        return None
    if separator != " ":
        return separator
    # With only spaces, whole numbers could be labels, unless a row has one twice.
    labels = all(len(set(row)) == len(row) and "".join(row).isalnum() for row in numeric)
    if not labels or any(row[0].lower() in _KINDS for row in numeric):
        return separator
    if all(
        len(row) == 4 and "".join(row).isdigit() for row in tables[" "] if row[0].isdigit()
    ) and (len(numeric) > 1):
        raise InputError(
            "every row has four whole numbers, which could be a segment or the labels on a line: "
            "put commas between coordinates, or a letter before each label (P1 P2 P3 P4)"
        )
    return None


def read_table(rows: list[tuple[int, str]], separator: str, deadline: Deadline) -> Sketch:
    sketch = Sketch([], [])
    columns: list[str] = []
    for number, text in rows:
        if len(text) > MAX_ROW_LENGTH:
            raise InputError(
                f"row {number} is longer than the limit of {MAX_ROW_LENGTH:,} characters"
            )
    margin = min(len(text) - len(text.lstrip(separator)) for _, text in rows)  # empty columns
    commas = separator == ";" and any(_COMMA_IN_NUMBER.search(text) for _, text in rows)
    guesses: list[str] = []
    short, announced = "", False  # the first number that may be a segment; a heading before it
    for number, text in rows:
        deadline.check()
        cells, where = _cells(text[margin:], separator), f"row {number}"
        if ("x" in text or "X" in text) and _is_header(cells):
            columns = [_heading(cell) for cell in cells]
            for name in (*_SEGMENT, *_NUMBER):
                if columns.count(name) > 1:
                    raise InputError(f"{where}: two columns are called {name}")
            guesses += near_misses(columns, (*_SEGMENT, *_NUMBER), where)
            continue
        filled = [cell for cell in cells if cell]
        started = sketch.segments or sketch.numbers or columns
        if not filled or (not started and _is_title(filled)):
            if len(filled) > 2 and any(map(_numeric, filled)):
                guesses.append(f"{where}, {quote(text.strip())}, is taken as a title")
            continue
        if len(filled) < 3 and not any(map(_numeric, filled)):
            announced = bool(sketch.segments)
            continue  # a heading between the segments and the numbers, or a note
        for entry in _entries(cells, columns, where):
            if len(entry) == 4 and short:
                guesses.append(f"{short} has three cells, and is read as x,y,value")
                short = ""
            elif len(entry) == len(filled) == 3 and "value" not in columns and not announced:
                lacks_cell = len(cells) > 3 and _numeric(entry[2]) and not sketch.numbers
                if lacks_cell and columns:
                    raise InputError(
                        f"{where} has no y2. If it is a number, put the header x,y,value above it"
                    )
                if lacks_cell or (columns and not sketch.numbers):
                    guesses.append(f"{where} has three cells, and is read as x,y,value")
                elif not sketch.numbers:
                    short = where
            if commas or not "".join(entry).isdigit():
                entry = [_plain(cell, commas, where) for cell in entry]
            _add(sketch, entry, where)
        if len(sketch.segments) > MAX_SEGMENTS:
            raise InputError(f"the figure has more than the limit of {MAX_SEGMENTS:,} segments")
    if not sketch.segments:
        raise InputError("the table has no row of x1,y1,x2,y2")
    sketch.warnings.extend(map(Doubt, guesses[:_GUESSES_NAMED]))
    return sketch


def _is_title(filled: list[str]) -> bool:
    return not _numeric(filled[0]) and sum(map(_numeric, filled)) < 3


def _entries(cells: list[str], columns: list[str], where: str) -> list[list[str]]:
    """The segment, the number, or both, that a row holds."""
    if not columns and len(cells) in (3, 4) and all(cells) and not cells[0].isalpha():
        return [cells]
    if columns and not (tuple(columns[:4]) == _SEGMENT and not any(columns[4:])):
        if any(cells[len(columns) :]):
            raise InputError(f"{where} has more cells than the header")
        named = dict(zip(columns, cells, strict=False))
        segment, number = ([named.get(name, "") for name in names] for names in (_SEGMENT, _NUMBER))
        if number[2] and not any(number[:2]) and not any(segment[2:]):
            return [[*segment[:2], number[2]]]  # placed by the columns x1 and y1
        for names, entry in ((_SEGMENT, segment), (_NUMBER[:2], number[:2])):
            if any(entry) and not all(entry):
                raise InputError(f"{where} has no {names[entry.index('')]}")
        if not any(segment) and not any(number):
            raise InputError(f"{where} has nothing under x1,y1,x2,y2 or x,y,value")
        return [entry for entry in (segment, number) if any(entry)]
    filled = [i for i, cell in enumerate(cells) if cell]
    cells = cells[: filled[-1] + 1]
    expected = _KINDS.get(cells[0].lower())
    cells = cells[1:] if expected else cells
    if len(cells) == 5 and not cells[2] and not cells[3]:
        cells = [*cells[:2], cells[4]]
    if len(cells) not in ((expected,) if expected else (3, 4)):
        raise InputError(
            f"{where} has {len(cells)} cells; a segment is x1,y1,x2,y2 and a number is x,y,value. "
            "Name other columns in a header; for typed lines, put spaces between the labels"
        )
    return [cells]


def _plain(cell: str, decimal_commas: bool, where: str) -> str:
    """The cell with a decimal point, and without marks for thousands."""
    if grouped := _GROUPED.fullmatch(cell):
        mark = grouped[1]
        if mark in " '" or grouped[2] or cell.count(mark) > 1:
            cell = cell.replace(mark, "")
        elif (mark == ",") != decimal_commas:
            raise InputError(
                f"{where}: the {'comma' if mark == ',' else 'point'} in {quote(cell)} could mark "
                "thousands or decimals; leave it out, or add a 0 after the decimals"
            )
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def _add(sketch: Sketch, cells: list[str], where: str) -> None:
    if len(cells) == 4:
        x1, y1, x2, y2 = (read_coordinate(cell, where) for cell in cells)
        sketch.segments.append((x1, y1, x2, y2))
    else:
        x, y = read_coordinate(cells[0], where), read_coordinate(cells[1], where)
        add_numbers(sketch, x, y, cells[2], where)
