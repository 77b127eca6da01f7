"""Edge lists: two names a line, as people, spreadsheets and networkx write them."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, islice, tee
from operator import eq

from flipwise.solver.colouring.graph import Graph, check_size
from flipwise.solver.colouring.reading.edge_layout import AS_AN_EDGE, Layout, fields_of, find_layout
from flipwise.solver.colouring.reading.names import name_vertices, opens_with_counts, renumber
from flipwise.solver.colouring.reading.rows import NUMBER
from flipwise.solver.colouring.reading.stream import SAMPLE, Block, data_lines
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import CELL_ERROR

_NAME = r"""[^\s,;|"'#%/(\[{<>\u2013\u2014\u2192]{1,200}+"""
_MARKED = re.compile(r"^[ \t]*([#%][^\s,;|]+)[ \t,;|]", re.MULTILINE)
_OTHER_FORMS = "For an adjacency list or a matrix, give the format as adjlist or matrix"


def read_edge_list(blocks: Iterable[Block], source: str, declared: bool) -> Graph:
    """Where the file is `declared` to be an edge list, a row that could be an edge is one."""
    ahead, blocks = tee(blocks)
    layout = find_layout(list(islice(data_lines(ahead), SAMPLE)), source, declared)
    del ahead  # or every block would be kept for it
    number_of: defaultdict[str, int] = defaultdict(count().__next__)
    ends, gap, warnings = array("i"), layout.separator, list(layout.warnings)
    plain = re.compile(rf"(?:{_NAME}{re.escape(gap)}{_NAME}\n)++")
    marked: set[str] = set()
    for block in blocks:
        text = block.text.replace(" {}\n", "\n")
        names = []
        if layout.width == 2 and block.first >= layout.first_line and plain.fullmatch(text):
            names = text.replace(gap, " ").split()
        if not names or any(map(eq, names[::2], names[1::2])):
            marked.update(_MARKED.findall(text))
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
    if named := marked & number_of.keys():
        warnings.append(
            f"{source}: lines that begin with the vertex {quote(min(named))} were skipped as "
            "comments. Put that name in double quotes"
        )
    names = list(number_of)
    if not (declared or layout.header) and opens_with_counts(names, ends):
        warnings.append(
            f"{source}, line {layout.first_line}: '{names[0]} {names[1]}' was taken for the "
            f"numbers of vertices and edges. {AS_AN_EDGE}"
        )
        names, ends = renumber(names, ends[2:])
    return replace(name_vertices(names, ends, source), warnings=tuple(warnings))


def _edge(line: str, layout: Layout, place: str) -> Sequence[str]:
    fields = fields_of(line, layout.separator, place)
    if not fields:
        return ()
    u, v = (fields[column] if column < len(fields) else "" for column in layout.columns)
    if not u or not v:
        fault = f"{quote(line)} is truncated, or no edge: it needs two names"
        raise InputError(f"{place}: {fault}. {_OTHER_FORMS}")
    if CELL_ERROR.match(u) or CELL_ERROR.match(v):
        raise InputError(f"{place}: {quote(line)} has a spreadsheet's error for a name")
    if line.count('"') % 2:
        raise InputError(f"{place}: {quote(line)} opens a quotation mark and does not close it")
    if layout.header:
        if fields == layout.header:
            return ()  # the header again, where files were joined
        fits = len(fields) <= layout.width
    else:
        extra = fields[max(layout.columns) + 1 :]
        fits = len(fields) == layout.width and all(map(NUMBER.fullmatch, extra))
    if not fits:
        raise InputError(
            f"{place}: {quote(line)} has {len(fields)} fields. Give two names a line, with a "
            "weight on every line or none, or name the columns 'source' and 'target' in a header. "
            + _OTHER_FORMS
        )
    if u == v:
        raise InputError(f"{place}: a loop at vertex {quote(u)}, so no colouring exists")
    return u, v
