"""Formats that networkx and SciPy read: GraphML, GEXF, GML, adjacency lists and Matrix Market.

Their readers take a whole text at once, and pass over some faults, which are looked for here.
"""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from flipwise.solver.colouring.graph import Graph, check_size
from flipwise.solver.colouring.reading.names import name_vertices
from flipwise.solver.colouring.reading.objects import from_networkx, from_sparse
from flipwise.solver.colouring.reading.rows import COMMENT, quote_tuples
from flipwise.solver.colouring.reading.stream import Block, whole_text
from flipwise.solver.common.cells import split_row
from flipwise.solver.common.errors import InputError, quote

_XML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)", re.DOTALL)
_XML_EDGE = re.compile(r"<(?:\w+:)?edge\s([^<]*)")
_XML_NODE = re.compile(r"<(?:\w+:)?node\s")
_CELL = re.compile(r'(?:"[^"]*"|[^\t,;|])+')
_COLON = re.compile(r"(?:\s*:(?=\s|$)|\s+->(?=\s))")


@contextmanager
def _reading(source: str, kind: str) -> Iterator[None]:
    """The libraries meet a damaged file with whatever exception the damage happens to cause."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{source} is not valid {kind}: {quote(str(error), 120)}") from None


def read_graphml(blocks: Iterable[Block], source: str) -> Graph:
    import networkx as nx

    text = whole_text(blocks, source, "GraphML").lstrip()
    with _reading(source, "GraphML"):
        parsed = nx.parse_graphml(text)
    return _whole_of_xml(from_networkx(parsed, source), text, source)


def read_gexf(blocks: Iterable[Block], source: str) -> Graph:
    import networkx as nx

    text = whole_text(blocks, source, "GEXF").lstrip()
    with _reading(source, "GEXF"):
        parsed = nx.read_gexf(io.StringIO(text))
    return _whole_of_xml(from_networkx(parsed, source), text, source)


def _whole_of_xml(graph: Graph, text: str, source: str) -> Graph:
    """networkx skips nested and later graphs, and makes up a vertex for a missing end."""
    text = _XML_COMMENT.sub("", text)
    edges = _XML_EDGE.findall(text)
    if not all("source" in edge and "target" in edge for edge in edges):
        raise InputError(f"{source}: an edge lacks its source or its target")
    nodes = len(_XML_NODE.findall(text))
    if nodes > graph.n or len(edges) > len(graph.tails):
        raise InputError(f"{source} repeats an id, or holds several or nested graphs: give one")
    if nodes < graph.n:
        warning = f"{source}: an edge ends at {quote(graph.names[-1])}, which no node declares"
        return replace(graph, warnings=(warning,))
    return graph


def read_gml(blocks: Iterable[Block], source: str) -> Graph:
    """Vertices go by their labels where all have one of their own, and otherwise by their ids."""
    import networkx as nx

    text = whole_text(blocks, source, "GML")
    with _reading(source, "GML"):
        parsed = nx.parse_gml(text, label=None)
    labels = {node: str(label) for node, label in parsed.nodes(data="label") if label is not None}
    if len(set(labels.values())) == len(parsed):
        parsed = nx.relabel_nodes(parsed, labels)
    return from_networkx(parsed, source)


def read_adjacency_list(blocks: Iterable[Block], source: str) -> Graph:
    """A vertex and its neighbours on each line, perhaps with a colon after the vertex."""
    import networkx as nx

    lines = Block(1, whole_text(blocks, source, "an adjacency list")).lines()
    cells = {at: _cells(line) for at, line in lines if not COMMENT.match(line)}
    punctuated = any(len(parts[-1]) > 1 for parts in cells.values())
    listed = {
        at: [name for part in parts for cell in part for name in _names(cell, punctuated)]
        for at, parts in cells.items()
    }
    rows, known = [], {name for names in listed.values() for name in names}
    for at, names in listed.items():
        if names and names[0] in names[1:]:
            fault = f"a loop at vertex {quote(names[0])}, so no colouring exists"
            raise InputError(f"{source}, line {at}: {fault}")
        for name in names:
            if " " in name and all(word in known or word.isdigit() for word in name.split()):
                fault = f"is {quote(name)} one name? Separate all the names in the same way"
                raise InputError(f"{source}, line {at}: {fault}")
        rows.append("\n".join(names))
    parsed = nx.parse_adjlist(rows, comments="\r", delimiter="\n")  # neither can be in a name
    if not parsed:
        raise InputError(f"{source} holds no graph")
    graph = from_networkx(parsed, source)
    return name_vertices(list(parsed), graph.ends(), source)


def _cells(line: str) -> list[list[str]]:
    """The parts before and after any colon, each cut at the punctuation outside quotes."""
    parts = _COLON.split(line.partition(" # ")[0], maxsplit=1)
    return [_CELL.findall(quote_tuples(part.strip(" []"))) for part in parts]


def _names(cell: str, punctuated: bool) -> list[str]:
    """Where punctuation separates the names, a space belongs to one."""
    return [name for name in split_row(cell, "," if punctuated else " ") if name]


def read_multiline_adjacency_list(blocks: Iterable[Block], source: str) -> Graph:
    import networkx as nx

    lines = Block(1, whole_text(blocks, source, "an adjacency list")).lines()
    with _reading(source, "as a multiline adjacency list"):
        parsed = nx.parse_multiline_adjlist(line for _, line in lines)
    return from_networkx(parsed, source)


def read_matrix_market(blocks: Iterable[Block], source: str) -> Graph:
    """The vertices are numbered from 1, as the file numbers its rows."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    data = "".join(block.text for block in blocks).lstrip().encode()
    with _reading(source, "Matrix Market"):
        rows, columns, entries, *_ = mminfo(io.BytesIO(data))
        check_size(max(rows, columns), entries // 2, source)
        matrix = coo_array(mmread(io.BytesIO(data)))
    return from_sparse(matrix, source, first=1)
