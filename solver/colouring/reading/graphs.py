"""Recognise a graph file by its content, and read its graphs one at a time."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO, TypeAlias

from flipwise.solver.colouring.graph import Graph, check_size
from flipwise.solver.colouring.reading import dimacs, rotation, six
from flipwise.solver.colouring.reading.edge_list import COMMENT, read_edge_list
from flipwise.solver.colouring.reading.objects import from_object
from flipwise.solver.colouring.reading.stream import Block, peek, read_blocks, read_chunks, to_utf8
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.common.files import MAX_FILE_BYTES
from flipwise.solver.common.text import parse_json, sniff_encoding

GraphLike: TypeAlias = Any  # a networkx graph, a list of edges, or a file's content

MAX_GRAPH_BYTES = 256 * 2**20

_SAMPLE = 200  # lines
_FORMATS = "graph6, sparse6, planar_code, plantri ascii, DIMACS or an edge list"
_JSON = re.compile(r'\[\s*(?:\[|\]$|$)|\{\s*(?:"|$)')
_TITLE_WORD = re.compile(r"[A-Za-z][a-z]{2,30}")
_TINY_GRAPH6 = re.compile(rb"[?-~]{1,2}\n")
_BARRED_PAIR = re.compile(r"\w+\|\w+")
_FOREIGN = {
    "XML, such as GraphML": re.compile(r"<\?xml|<graphml|<gexf"),
    "Graphviz DOT": re.compile(r"(?:strict )?(?:di)?graph\b[^,;]*\{"),
    "GML": re.compile(r"graph \[$"),
    "Pajek": re.compile(r"\*vertices\s", re.IGNORECASE),
    "a CNF formula": re.compile(r"p cnf "),
}


def as_graph(value: GraphLike, deadline: Deadline, source: str = "graph") -> Graph:
    """The one graph in a Python value. Text is a file's content, never its name."""
    if isinstance(value, Graph):
        return value
    if isinstance(value, str):
        value = value.encode(errors="replace")
    if not isinstance(value, bytes | bytearray | memoryview):
        return from_object(value, source)
    return read_one(io.BytesIO(value), source, deadline)


def read_one(stream: BinaryIO, source: str, deadline: Deadline) -> Graph:
    first, *more = islice(read_graphs(stream, source, deadline.check), 2)
    if more:
        raise InputError(f"{source} holds more than one graph: give one at a time")
    return first


def read_graphs(
    stream: BinaryIO, source: str, tick: Callable[[], None] = lambda: None
) -> Iterator[Graph]:
    """One graph or more. `tick` is called as each chunk of input arrives, and may raise."""
    taken = 0

    def metered(chunks: Iterator[bytes]) -> Iterator[bytes]:
        nonlocal taken
        for chunk in chunks:
            if taken:  # a small file is read whatever the time
                tick()
            taken += len(chunk)
            if taken > MAX_GRAPH_BYTES:
                limit = f"the limit of {MAX_GRAPH_BYTES >> 20} MiB"
                raise InputError(f"{source}: one graph takes more than {limit}")
            yield chunk

    found = False
    for graph in _read_bytes(metered(read_chunks(stream, source)), source):
        check_size(graph.n, len(graph.tails), source)
        found, taken = True, 0
        yield graph
    if not found:
        raise InputError(f"{source} holds no graph")


def _read_bytes(chunks: Iterator[bytes], source: str) -> Iterator[Graph]:
    head, chunks = peek(chunks, 1)
    if not _TINY_GRAPH6.fullmatch(head):  # which must not wait for the graph after it
        head, chunks = peek(chunks, 4)
    if head.startswith(b">>"):
        head, chunks = peek(chunks, len(b">>graph6<<"))
    if head.startswith((b"PK\x03\x04", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd", b"\x89PNG")):
        raise InputError(f"{source} is an archive, workbook or picture; give {_FORMATS}")
    if encoding := sniff_encoding(head):
        chunks = to_utf8(chunks, encoding, source)
    elif head.startswith(b">>planar_c") or _opens_with_neighbours(head):
        return rotation.read_planar_code(chunks, source)
    return _read_text(read_blocks(chunks, source), source)


def _opens_with_neighbours(head: bytes) -> bool:
    """Whether this is planar_code without its header: no neighbour is above the vertex count."""
    first, zero, _ = head[:1024].partition(b"\0")
    return bool(zero) and (not first or max(first) == first[0])


def _read_text(blocks: Iterator[Block], source: str) -> Iterator[Graph]:
    """The first line that only one format could have decides. Lines before it are a title."""
    seen: list[Block] = []
    sample: list[tuple[int, str]] = []

    def lines() -> Iterator[tuple[int, str]]:
        for block in blocks:
            seen.append(block)
            for number, line in enumerate(block.text.split("\n"), block.first):
                if line.strip() and not COMMENT.match(line.lstrip()):
                    yield number, line

    only_titles, dimacs_edges = True, 0
    for number, whole in lines():
        line, again = whole.strip(), chain(seen, blocks)
        if dimacs.PROBLEM.fullmatch(line):
            return dimacs.read_dimacs(again, source)
        if only_titles:
            if six.HEADER.match(line) or six.is_whole(line):
                return _each_line(six.read_six, again, number, source)
            if rotation.ASCII.fullmatch(line) and (line.count(",") > 1 or line == "2 b,a"):
                return _each_line(rotation.read_ascii, again, number, source)
            if _JSON.match(line):
                return iter([_read_json(again, source)])
            for name, pattern in _FOREIGN.items():
                if pattern.match(line):
                    raise InputError(f"{source}, line {number}: this is {name}; give {_FORMATS}")
            only_titles = _may_be_title(line) and len(sample) < 2
        dimacs_edges += bool(dimacs.EDGE.fullmatch(line))
        sample.append((number, whole))
        if len(sample) >= _SAMPLE and not line.startswith("c "):
            break
    if not sample:
        return iter(())
    if 2 * dimacs_edges > len(sample) or sample[-1][1].startswith(("p edge", "p col")):
        return dimacs.read_dimacs(chain(seen, blocks), source)
    codes = [line.strip().lstrip("&;") for _, line in sample]
    if all(map(six.LINE.fullmatch, codes)) and not all(map(_BARRED_PAIR.fullmatch, codes)):
        return _each_line(six.read_six, chain(seen, blocks), 1, source)
    return iter([read_edge_list(chain(seen, blocks), sample, source)])


def _may_be_title(line: str) -> bool:
    """Neither a damaged line of code, nor a row that could well be an edge."""
    if six.LINE.fullmatch(line):
        return bool(_TITLE_WORD.fullmatch(line))
    words = re.split(r"[\s,;|]+", line)
    return not line[0].isdigit() and (len(words) != 2 or max(map(len, words)) > 3)


def _each_line(
    read: Callable[[str, str], Graph], blocks: Iterable[Block], first: int, source: str
) -> Iterator[Graph]:
    for block in blocks:
        for number, line in block.lines():
            if header := six.HEADER.match(line):
                line = line[header.end() :]
            if line and number >= first and not COMMENT.match(line):
                yield read(line, f"{source}, line {number}")


def _read_json(blocks: Iterable[Block], source: str) -> Graph:
    parts, size = [], 0
    for block in blocks:
        parts.append(block.text)
        if (size := size + len(block.text)) > MAX_FILE_BYTES:
            raise InputError(f"{source}: JSON may take up to {MAX_FILE_BYTES >> 20} MiB")
    value = parse_json("".join(parts), source)
    edges = value.get("edges") if isinstance(value, dict) else value
    if not isinstance(edges, list):
        raise InputError(f"{source}: a graph in JSON is a list of edges, like [[1, 2], [2, 3]]")
    return from_object(edges, source)
