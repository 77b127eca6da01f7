"""plantri's two formats, planar_code and ascii, which list the neighbours of each vertex."""

import re
import sys
from array import array
from collections.abc import Hashable, Iterator, Sequence

from flipwise.solver.colouring.graph import MAX_EDGES, Graph, check_size
from flipwise.solver.common.errors import InputError, quote

HEADER = re.compile(rb">>planar_code(?: (le|be))?<<")
ASCII = re.compile(r"([0-9]{1,3})[ \t]+([a-~]*(?:, ?[a-~]*)*+)", re.IGNORECASE)

_BYTE_ORDERS = {None: ("big", "little"), b"be": ("big",), b"le": ("little",)}
_LONGEST_HEADER = len(b">>planar_code le<<")
_VECTORISE_FROM = 20_000  # entries


def read_ascii(line: str, place: str) -> Graph:
    """One line such as `4 bcd,adc,abd,acb`. The vertices are named by their letters."""
    match = ASCII.fullmatch(line)
    if match is None:
        raise InputError(f"{place}: {quote(line)} is not plantri ascii, like '3 bc,ca,ab'")
    n, rows = int(match[1]), match[2].lower().replace(" ", "").split(",")
    if len(rows) != n:
        cause = "truncated: " if len(rows) < n else ""
        raise InputError(f"{place}: {cause}{n} vertices, but {len(rows)} lists of neighbours")
    entries = [0 if letter == "," else ord(letter) - 96 for letter in ",".join(rows) + ","]
    return _from_entries([chr(97 + v) for v in range(n)], entries, place)


def read_planar_code(chunks: Iterator[bytes], source: str) -> Iterator[Graph]:
    """Each graph in turn. The vertices are numbered from 1."""
    tape = _Tape(chunks)
    orders: Sequence[str] = _BYTE_ORDERS[None]
    while tape.has(1):
        # Files may be joined end to end, and no graph without a loop starts as a header does.
        if tape.data[0] == ord(">") and tape.has(_LONGEST_HEADER - 3):
            if tape.data.startswith(b">>planar_code "):
                tape.has(_LONGEST_HEADER)
            if header := HEADER.match(bytes(tape.data[:_LONGEST_HEADER])):
                orders = _BYTE_ORDERS[header[1]]
                tape.drop(header.end())
                continue
        if tape.data[0] in b"\r\n" and not tape.has(3) and not tape.data.strip():
            return  # an editor's last line end
        place, errors = f"{source}, byte {tape.offset}", []
        for order in orders:
            try:
                graph, size = _next_graph(tape, order, place)
            except InputError as error:
                errors.append(error)
            else:
                break
        else:
            raise errors[0]
        if not tape.data[0]:
            orders = sorted(orders, key=lambda other: other != order)
        tape.drop(size)
        yield graph


class _Tape:
    """The bytes from `offset` on, as far as they have been needed."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self.data, self.offset = chunks, bytearray(), 0

    def has(self, size: int) -> bool:
        while len(self.data) < size and (chunk := next(self._chunks, b"")):
            self.data += chunk
        return len(self.data) >= size

    def drop(self, size: int) -> None:
        del self.data[:size]
        self.offset += size


def _next_graph(tape: _Tape, order: str, place: str) -> tuple[Graph, int]:
    """The graph at the head of the tape, and its size in bytes."""
    at = 0

    def take(code: str, count: int) -> "array[int]":
        nonlocal at
        taken = array(code)
        end = at + count * taken.itemsize
        if not tape.has(end):
            last = tape.offset + len(tape.data)
            raise InputError(f"{place}: truncated: this graph breaks off at byte {last}")
        taken.frombytes(tape.data[at:end])
        if order != sys.byteorder:
            taken.byteswap()
        at = end
        return taken

    for code in "BHI":  # a zero count announces wider entries
        if n := take(code, 1)[0]:
            break
    else:
        raise InputError(f"{place}: a run of zero bytes, where planar_code has a vertex count")
    check_size(n, 0, place)
    entries, open_lists = array(code), n
    while open_lists:
        more = take(code, open_lists)
        if max(more) > n:
            raise InputError(f"{place}: a graph of {n} vertices has a neighbour {max(more)}")
        open_lists -= more.count(0)
        entries += more
        if len(entries) > 2 * MAX_EDGES + n:
            check_size(n, len(entries), place)
    return _from_entries(range(1, n + 1), entries, place), at


def _from_entries(names: Sequence[Hashable], entries: Sequence[int], place: str) -> Graph:
    """`entries` has each vertex's neighbours, counted from 1 and ended by 0."""
    n = len(names)
    if max(entries) > n:
        raise InputError(f"{place}: a neighbour lies beyond the graph's {n} vertices")
    if len(entries) >= _VECTORISE_FROM and (graph := _from_many_entries(names, entries)):
        return graph
    forward, backward, v = set(), set(), 0
    for entry in entries:
        if not entry:
            v += 1
        elif entry > v + 1:
            forward.add((v, entry - 1))
        elif entry <= v:
            backward.add((entry - 1, v))
        else:
            raise InputError(f"{place}: a loop at vertex {names[v]}, so no colouring exists")
    if forward != backward:
        u, v = min(forward ^ backward)
        u, v = (u, v) if (u, v) in forward else (v, u)
        fault = f"vertex {names[u]} lists {names[v]}, but {names[v]} does not list {names[u]}"
        raise InputError(f"{place}: truncated or damaged: {fault}")
    return Graph.of(names, forward)


def _from_many_entries(names: Sequence[Hashable], entries: Sequence[int]) -> Graph | None:
    """The same in bulk, or None where there is a fault to describe."""
    import numpy as np

    listed, n = np.asarray(entries).astype(np.int64), len(names)
    u, v = np.cumsum(listed == 0)[listed > 0], listed[listed > 0] - 1
    if (u == v).any() or not np.array_equal(np.sort(u * n + v), np.sort(v * n + u)):
        return None
    tails, heads = (array("i", end[u < v].astype(np.int32).tobytes()) for end in (u, v))
    return Graph(names, tails, heads)
