"""Adjacency matrices in rows of text, as NumPy, pandas, R and spreadsheets write them.

Any entry but zero or a blank is an edge. A first row or a first column may name the vertices.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, islice, product
from typing import NamedTuple
from unicodedata import normalize

from flipwise.solver.colouring.graph import Graph, check_size
from flipwise.solver.colouring.reading.rows import NUMBER
from flipwise.solver.colouring.reading.stream import SAMPLE, Block, data_lines
from flipwise.solver.common.cells import find_separator, split_row
from flipwise.solver.common.errors import InputError, quote

_WORDS = {"": 0.0, "0": 0.0, "1": 1.0, "false": 0.0, "true": 1.0}
_FILLER = " \t,;|"
_MAX_TITLES = 3
_CORNER = 12  # rows and columns that are looked at to tell a matrix


class _Shape(NamedTuple):
    separator: str
    n: int
    top: int  # the rows above the entries: titles, and then the names if `headed`
    left: int  # the columns before the entries
    headed: bool
    right: int  # the empty column after a separator that ends each row


def is_matrix(lines: Sequence[str]) -> bool:
    """Whether these first lines are square, and symmetric or all zeros and ones."""
    sample = [line for line in lines if line.strip(_FILLER)]
    if (shape := _find_shape(sample, len(lines) >= SAMPLE)) is None or shape.n < 3:
        return False
    corner = _corner(sample, shape)
    pairs = list(product(range(len(corner)), repeat=2))
    if all(corner[i][j] in (0, 1, None) for i, j in pairs):
        return True
    return all(corner[i][j] == (corner[j][i] if i != j else 0) for i, j in pairs)


def read_matrix(blocks: Iterable[Block], source: str) -> Graph:
    rows = (row for row in data_lines(blocks) if row[1].strip(_FILLER))
    first = list(islice(rows, SAMPLE))
    shape = _find_shape([line for _, line in first], len(first) == SAMPLE)
    if shape is None:
        raise InputError(
            f"{source} is no adjacency matrix, with as many rows of numbers as columns"
        )
    n, tails, heads = shape.n, array("i"), array("i")
    across = _cells(first[shape.top - 1][1], shape)[-n:] if shape.headed else []
    down: list[str] = []
    for u, (number, line) in enumerate(chain(first[shape.top :], rows)):
        place, cells = f"{source}, line {number}", _cells(line, shape)
        if u == n or len(cells) != shape.left + n:
            raise InputError(f"{place}: this row does not fit a matrix of {n:,} by {n:,}")
        down.append(cells[0] if shape.left else across[u] if across else str(u))
        if across and across[u] != down[u]:
            names = f"the row is named {quote(down[u])}, but its column {quote(across[u])}"
            raise InputError(f"{place}: {names}")
        for v, cell in enumerate(cells[shape.left :]):
            if cell == "0" or (value := _value(cell)) == 0:
                continue
            if value is None:
                raise InputError(f"{place}: {quote(cell)} is not a number")
            if u == v:
                raise InputError(f"{place}: a loop at vertex {quote(down[u])}, on the diagonal")
            tails.append(u)
            heads.append(v)
        check_size(n, len(tails) // 2, place)
    if len(down) < n:
        raise InputError(f"{source} is truncated: it has {n:,} columns, but {len(down):,} rows")
    if len(set(down)) < n:
        raise InputError(f"{source}: two rows of the matrix have the same name")
    return Graph(down, tails, heads)


def _split(line: str, separator: str) -> list[str]:
    """NumPy prints its rows in brackets."""
    return split_row(normalize("NFC", line).strip(" []").removesuffix("],"), separator)


def _cells(line: str, shape: _Shape) -> list[str]:
    cells = _split(line, shape.separator)
    return cells[:-1] if shape.right and not cells[-1] else cells


def _value(cell: str) -> float | None:
    if NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    return _WORDS.get(cell.lower())


def _corner(sample: Sequence[str], shape: _Shape) -> list[list[float | None]]:
    rows = (_cells(line, shape) for line in sample[shape.top :][:_CORNER])
    return [[_value(cell) for cell in row[shape.left :][:_CORNER]] for row in rows]


def _find_shape(sample: Sequence[str], cut_short: bool) -> _Shape | None:
    """In a sample that is cut short, the diagonal of zeros shows where the entries begin."""
    if not sample:
        return None
    separator = find_separator(sample[-3:])
    lines = [_split(line, separator) for line in sample[: _MAX_TITLES + _CORNER]]
    widths, padded = [len(cells) for cells in lines], not any(cells[-1] for cells in lines)
    tops = range(min(_MAX_TITLES + 2, len(sample)))
    for top, right, left in product(tops, (1, 0) if padded else (0,), (0, 1)):
        n, rows = widths[-1] - left - right, len(sample) - top
        filled = [sum(map(bool, cells)) for cells in lines[:top]]
        headed = top > 0 and n <= filled[-1] <= n + left
        shape = _Shape(separator, n, top, left, headed, right)
        if len(set(widths[top:])) > 1 or max(filled[: top - headed], default=0) >= max(n, 2):
            continue
        if rows == n or (rows < n and cut_short):
            corner = _corner(sample, shape)
            hollow = rows == n or not any(row[i] for i, row in enumerate(corner))
            # A few cells that are no numbers are faults, which the reader will name.
            if hollow and 2 * sum(row.count(None) for row in corner) < len(corner):
                return shape
    return None
