"""Recognising a figure's form by its content."""

import os
import re
from collections.abc import Mapping

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.files import MAX_FILE_BYTES, read_input
from flipwise.solver.common.text import CELL_ERROR, decode, parse_json
from flipwise.solver.figures.model import Doubt, Figure, Sketch
from flipwise.solver.figures.reading.picture import MAX_PICTURE_BYTES, is_picture, read_picture
from flipwise.solver.figures.reading.records import read_record
from flipwise.solver.figures.reading.table import find_separator, read_table
from flipwise.solver.figures.reading.typed import read_typed
from flipwise.solver.figures.tolerance import figure_from_sketch

MAX_ROWS = 1_000_000

_COMMENT = re.compile(rf'[ "]*+(sep=|(?!{CELL_ERROR.pattern})#(?!#*[,;\t]))')
_FILE_NAME = re.compile(r"[^\n]{1,255}\.(json|csv|tsv|svg|txt|png|jpe?g|webp)", re.IGNORECASE)


def read_figure(given: object, tolerance: float | None, deadline: Deadline) -> Figure:
    """Only a path object is opened as a file."""
    if isinstance(given, os.PathLike):
        given = read_input(given, MAX_PICTURE_BYTES)
    if isinstance(given, Mapping):
        read = read_record(given, deadline)
    elif isinstance(given, bytes) and is_picture(given):
        read = read_picture(given, deadline)
    elif isinstance(given, str | bytes):
        read = _read_text(given, deadline)
    else:
        raise InputError(f"a figure is a dict, a path or a file's content, not {quote(given)}")
    if isinstance(read, Sketch):
        return figure_from_sketch(read, tolerance, deadline)
    if tolerance is not None:
        read.warnings.append(Doubt("the tolerance is not used: this figure has no coordinates"))
    return read


def _read_text(content: str | bytes, deadline: Deadline) -> Figure | Sketch:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"the figure is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    text = decode(content, "the figure")
    start = text.lstrip()[:1]
    if start == "<":
        from flipwise.solver.figures.reading.svg.drawing import read_svg

        return read_svg(text.strip(), deadline)
    if start in ("{", "[") or "\n{" in text:
        record = parse_json(text, "the figure", parse_float=str)  # no digit of a value is lost
        if not isinstance(record, dict):
            raise InputError('the figure must be a JSON object, such as {"segments": [...]}')
        return read_record(record, deadline)
    if _FILE_NAME.fullmatch(text.strip()):
        raise InputError(f"{quote(text.strip())} is a file's name, where its content is needed")
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"the figure has more than the limit of {MAX_ROWS:,} rows")
    rows = [
        (number, row)
        for number, row in enumerate(text.split("\n"), 1)
        if row.strip(" \t,;") and not _COMMENT.match(row)
    ]
    if not rows:
        raise InputError("the figure is empty")
    separator = find_separator(rows)
    return (
        read_typed(rows, deadline) if separator is None else read_table(rows, separator, deadline)
    )
