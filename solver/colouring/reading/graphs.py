"""Read the graphs of a file, a stream or a value, one at a time."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO, TypeAlias, TypeVar

from flipwise.solver.colouring.graph import Graph, check_size
from flipwise.solver.colouring.reading import dimacs, documents, rotation, six
from flipwise.solver.colouring.reading.edge_list import read_edge_list
from flipwise.solver.colouring.reading.formats import GraphFormat, format_named
from flipwise.solver.colouring.reading.matrix import read_matrix
from flipwise.solver.colouring.reading.objects import from_object
from flipwise.solver.colouring.reading.recognise import READ, is_planar_code, recognise
from flipwise.solver.colouring.reading.rows import COMMENT
from flipwise.solver.colouring.reading.stream import (
    Block,
    cut,
    peek,
    read_blocks,
    read_chunks,
    whole_text,
)
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import decode, decode_stream, parse_json

GraphLike: TypeAlias = object  # a networkx graph, a list of edges, a matrix, or a file's content
Found = TypeVar("Found")
Piece = TypeVar("Piece", bytes, str)

MAX_GRAPH_BYTES = 256 * 2**20

_TINY_GRAPH6 = re.compile(rb"[?-~]{1,2}\n")
_ARCHIVES = (b"PK\x03\x04", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd", b"\x89PNG", b"\x93NUMPY")
_A_LINE_EACH = {
    GraphFormat.GRAPH6: six.read_six,
    GraphFormat.SPARSE6: six.read_six,
    GraphFormat.ASCII: rotation.read_ascii,
}
_IN_JSON = (GraphFormat.ADJLIST, GraphFormat.MATRIX)
_WHOLE = {
    GraphFormat.ADJLIST: documents.read_adjacency_list,
    GraphFormat.MULTILINE_ADJLIST: documents.read_multiline_adjacency_list,
    GraphFormat.MATRIX: read_matrix,
    GraphFormat.MTX: documents.read_matrix_market,
    GraphFormat.GRAPHML: documents.read_graphml,
    GraphFormat.GEXF: documents.read_gexf,
    GraphFormat.GML: documents.read_gml,
}


def as_graph(value: GraphLike, deadline: Deadline, format: str | None = None) -> Graph:
    """The one graph in a Python value."""
    return only_graph(graphs_in(value, deadline, format), "graph")


def only_graph(graphs: Iterator[Found], source: str) -> Found:
    first, *more = islice(graphs, 2)
    if more:
        raise InputError(f"{source} holds more than one graph: give one at a time")
    return first


def graphs_in(value: GraphLike, deadline: Deadline, format: str | None = None) -> Iterator[Graph]:
    """The graphs in a Python value. Text is a file's content, never its name."""
    form, source = format_named(format), "graph"
    if isinstance(value, str):
        data = value.encode(errors="replace")
        if not value.startswith(">>planar_code"):
            text = cut(decode(data.decode()))
            return _metered(text, lambda t: _read_text(t, source, form), source, deadline.check)
        value = data
    if isinstance(value, bytes | bytearray | memoryview):
        return read_graphs(io.BytesIO(value), source, deadline.check, form)
    return iter([value if isinstance(value, Graph) else from_object(value, source, form)])


def read_graphs(
    stream: BinaryIO,
    source: str,
    tick: Callable[[], None] = lambda: None,
    form: GraphFormat | None = None,
) -> Iterator[Graph]:
    """One graph or more. `tick` is called as each chunk of input arrives, and may raise."""
    chunks = read_chunks(stream, source)
    return _metered(chunks, lambda data: _read_bytes(data, source, form), source, tick)


def _metered(
    pieces: Iterator[Piece],
    read: Callable[[Iterator[Piece]], Iterator[Graph]],
    source: str,
    tick: Callable[[], None],
) -> Iterator[Graph]:
    taken = 0

    def counted() -> Iterator[Piece]:
        nonlocal taken
        for piece in pieces:
            if taken:  # a small file is read whatever the time
                tick()
            taken += len(piece)
            if taken > MAX_GRAPH_BYTES:
                limit = f"the limit of {MAX_GRAPH_BYTES >> 20} MiB"
                raise InputError(f"{source}: one graph takes more than {limit}")
            yield piece

    found = False
    for graph in read(counted()):
        check_size(graph.n, len(graph.tails), source)
        found, taken = True, 0
        yield graph
    if not found:
        raise InputError(f"{source} holds no graph")


def _read_bytes(chunks: Iterator[bytes], source: str, form: GraphFormat | None) -> Iterator[Graph]:
    head, chunks = peek(chunks, 1)
    if not _TINY_GRAPH6.fullmatch(head):  # which must not wait for the graph after it
        head, chunks = peek(chunks, 4)
    if head.startswith(b">>"):
        head, chunks = peek(chunks, len(b">>graph6<<"))
    if head.startswith(_ARCHIVES):
        raise InputError(f"{source} is an archive, workbook or picture; give {READ}")
    if form is GraphFormat.PLANAR_CODE or (form is None and is_planar_code(head)):
        return rotation.read_planar_code(chunks, source)
    return _read_text(decode_stream(chunks, source), source, form)


def _read_text(pieces: Iterator[str], source: str, declared: GraphFormat | None) -> Iterator[Graph]:
    rest = read_blocks(pieces, source)
    seen: list[Block] = []

    def lines() -> Iterator[tuple[int, str]]:
        for block in rest:
            seen.append(block)
            yield from enumerate(block.text.split("\n")[:-1], block.first)

    opening = recognise(lines(), source)
    form, blocks = declared or opening.form, chain(seen, rest)
    if form is None:
        return iter(())
    if form is GraphFormat.PLANAR_CODE:
        raise InputError(f"{source} is text, and planar_code is bytes")
    if form is GraphFormat.DIMACS:
        return dimacs.read_dimacs(blocks, source)
    if form in _A_LINE_EACH:
        return _each_line(_A_LINE_EACH[form], blocks, opening.sample[: opening.titles], source)
    if form is GraphFormat.EDGELIST:
        return iter([read_edge_list(blocks, source, declared is not None)])
    if form is GraphFormat.JSON or (opening.form is GraphFormat.JSON and form in _IN_JSON):
        value = parse_json(whole_text(blocks, source, "JSON"), source)
        return iter([from_object(value, source, None if form is GraphFormat.JSON else form)])
    return iter([_WHOLE[form](blocks, source)])


def _each_line(
    read: Callable[[str, str], Graph],
    blocks: Iterable[Block],
    titles: list[tuple[int, str]],
    source: str,
) -> Iterator[Graph]:
    first = titles[-1][0] + 1 if titles else 1
    warnings = tuple(
        f"{source}, line {number}: {quote(title)} was skipped as a title. "
        "If it is graph6, it is truncated"
        for number, title in titles
        if six.is_cut_short(title.strip())
    )
    for block in blocks:
        for number, line in block.lines():
            if header := six.HEADER.match(line):
                line = line[header.end() :]
            if line and number >= first and not COMMENT.match(line):
                graph = read(line, f"{source}, line {number}")
                yield replace(graph, warnings=warnings) if warnings else graph
                warnings = ()
