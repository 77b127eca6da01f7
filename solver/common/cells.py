"""The cells in the rows of a table, however they are separated."""

import csv
from collections.abc import Callable, Sequence

_SEPARATORS = "\t;|, "  # each is likelier than those before it to occur inside a cell


def split_row(row: str, separator: str) -> list[str]:
    """The cells, trimmed and unquoted. A space stands for any run of white space."""
    if '"' in row:
        if separator == " ":
            row = row.replace("\t", " ").strip()
        try:
            cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True))
        except csv.Error:  # a cell too long for that module
            cells = row.split(separator)
    else:
        cells = row.split(None if separator == " " else separator)
    return [cell.strip() for cell in cells]


def _several(cells: list[str]) -> bool:
    """More than one, and none that was cut out of the middle of a quotation."""
    return len(cells) > 1 and not any(cell.count('"') % 2 for cell in cells)


def find_separator(rows: Sequence[str], fits: Callable[[list[str]], bool] = _several) -> str:
    """The first separator under which at least half as many rows fit as under the best."""
    scores = {mark: sum(fits(split_row(row, mark)) for row in rows) for mark in _SEPARATORS}
    enough = max(1, *scores.values()) / 2
    return next((mark for mark, score in scores.items() if score >= enough), " ")
