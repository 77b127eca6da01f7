"""The search's two inner loops: walk the sequences within some slack, and join two such walks.

The board is `apex[u, v]`: the third corner of the triangle to the left of the edge from `u` to
`v`, or `NONE`. `weights[u, v, w]` is `CLOSED` unless that triangle is open and anticlockwise. An
edge `p < q` is the number `p << 8 | q`, and a move is its slack shifted left by 16 over that.

Marks exist in polygons only. There each vertex is the middle corner of one triangle, so a diagonal
is bit `v + 1` of `red` and `wild`, for the middle corner `v` of the triangle beneath it. Bit 0
stands for the polygon's sides, and is always wild.
"""

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.kernel import elementwise_kernel, prefetch, unsigned

Words = NDArray[np.int64]
Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]

NONE, CLOSED = 255, -(2**29)
# A node: a hash of its edges, its marks, and `parent << 32 | edge << 16 | last << 15 | depth`
KEY, RED, WILD, LINK = range(4)
LAST, DEPTH = 1 << 15, (1 << 15) - 1
# A row of the stack is a node, then these
SLACK, ADDED, NODE, NEXT, END = range(4, 9)

_SHARED_OUT = 5  # the depth below which each part of a walk takes its own branches
_AHEAD = 8  # nodes between asking for a cache line and reading it


def slack_of(apex: Bytes, weights: Ints, scale: int, p: int, q: int) -> int:
    left, right = apex[p, q], apex[q, p]
    if left == NONE or right == NONE:
        return -CLOSED
    taken = weights[p, q, left] + weights[q, p, right]
    return int(scale + taken - weights[p, right, left] - weights[right, q, left])


def _flip(apex: Bytes, p: int, q: int) -> None:
    left, right = apex[p, q], apex[q, p]
    apex[p, right], apex[right, left], apex[left, p] = left, p, right
    apex[right, q], apex[q, left], apex[left, right] = left, right, q


def _bit(apex: Bytes, u: int, v: int) -> int:
    return 1 << int(apex[max(u, v), min(u, v)] + 1 & 63)


@elementwise_kernel
def walk(
    apex: Bytes, weights: Ints, keys: Words, white: Bytes, marked: bool, scale: int, radius: int,
    budget: int, part: int, parts: int, stack: Words, moves: Words, depth: int, nodes: Words,
    size: int,
) -> tuple[int, int]:  # fmt: skip
    """Go on depth first until `nodes` is full. Returns the depth (-1 at the end) and the size.

    A node whose slack is past `radius` is `LAST`: it is not left again. None is past `budget`.
    A move that was tried is not tried again below its later siblings until a neighbour flips, so
    flips that share no triangle come in one order only.
    """
    while depth >= 0 and size < len(nodes):
        at, end = stack[depth, NEXT], stack[depth, END]
        if at == end:
            if depth:
                _flip(apex, stack[depth, ADDED] >> 8 & 255, stack[depth, ADDED] & 255)
            depth -= 1
            continue
        stack[depth, NEXT] = at + 1
        p, q, slack = moves[at] >> 8 & 255, moves[at] & 255, stack[depth, SLACK] + (moves[at] >> 16)
        left, right = apex[p, q], apex[q, p]
        key = stack[depth, KEY] ^ keys[p, q] ^ keys[left, right]
        if depth == _SHARED_OUT and key % parts != part:
            continue
        red, wild = stack[depth, RED], stack[depth, WILD]
        if marked:
            red ^= _bit(apex, p, right) ^ _bit(apex, right, q)
            red ^= _bit(apex, p, left) ^ _bit(apex, q, left)
            # The quadrilateral's uppermost side and its diagonal change bits.
            old, new = 2 << right, 2 << (q if left > q else p)
            red = red & ~(old | new) | old * (red & new != 0)
            wild = wild & ~(old | new) | old * (wild & new != 0) | new * white[left, right]
            red &= ~wild
        last = slack > radius or depth + 2 == len(stack)
        nodes[size, KEY], nodes[size, RED], nodes[size, WILD] = key, red, wild
        link = stack[depth, NODE] << 32 | (p << 8 | q) << 16 | LAST * last | depth + 1
        nodes[size, LINK] = link
        size += 1
        if last:
            continue
        _flip(apex, p, q)
        depth += 1
        stack[depth, KEY], stack[depth, RED], stack[depth, WILD] = key, red, wild
        stack[depth, LINK], stack[depth, SLACK], stack[depth, NODE] = link, slack, size - 1
        stack[depth, ADDED], stack[depth, NEXT] = left << 8 | right, end
        top = end
        for side in range(4):
            u, v = (p if side & 1 else q), (left if side & 2 else right)
            if not (marked and red & _bit(apex, u, v)):
                cost = slack_of(apex, weights, scale, u, v)
                moves[top] = cost << 16 | min(u, v) << 8 | max(u, v)
                top += slack + cost <= budget
        for later in range(at + 1, end):
            move = moves[unsigned(later)]
            u, v = move >> 8 & 255, move & 255
            beside = ((u == p) | (u == q) | (v == p) | (v == q)) & (
                (u == left) | (u == right) | (v == left) | (v == right)
            )
            moves[unsigned(top)] = move
            top += (slack + (move >> 16) <= budget) & (not beside)
        stack[depth, END] = top
    return depth, size


@elementwise_kernel
def index(nodes: Words, starts: Ints, table: Words) -> None:
    """Copy the nodes into `table` by the low bits of their keys, each with its place as parent."""
    low = len(starts) - 2
    for at in range(len(nodes)):
        starts[nodes[at, KEY] & low] += 1
    for bucket in range(low + 1):
        starts[bucket + 1] += starts[bucket]
    for at in range(len(nodes)):
        if at + 2 * _AHEAD < len(nodes):
            prefetch(starts, nodes[at + 2 * _AHEAD, KEY] & low)
            prefetch(table, 4 * starts[nodes[at + _AHEAD, KEY] & low] - 4)
        bucket = nodes[at, KEY] & low
        starts[bucket] -= 1
        row = starts[bucket]
        table[row, KEY], table[row, RED] = nodes[at, KEY], nodes[at, RED]
        table[row, WILD], table[row, LINK] = nodes[at, WILD], at << 32 | nodes[at, LINK] & DEPTH


@elementwise_kernel
def join(
    nodes: Words, at: int, starts: Ints, table: Words, longest: int, found: Ints
) -> tuple[int, int]:
    """Pair nodes from `at` on with those of the table that have the same edges and agree in marks.

    Only pairs of at most `longest` flips count. Returns where to go on, and how many it found.
    """
    low, size = len(starts) - 2, 0
    while at < len(nodes) and not size:
        if at + 2 * _AHEAD < len(nodes):
            prefetch(starts, nodes[at + 2 * _AHEAD, KEY] & low)
            prefetch(table, 4 * starts[nodes[at + _AHEAD, KEY] & low])
        key, room = nodes[at, KEY], longest - (nodes[at, LINK] & DEPTH)
        for row in range(starts[key & low], starts[(key & low) + 1]):
            if table[row, KEY] == key and table[row, LINK] & DEPTH <= room:
                known = ~(table[row, WILD] | nodes[at, WILD])
                if not (table[row, RED] ^ nodes[at, RED]) & known:
                    found[size] = table[row, LINK] >> 32
                    size += 1
        at += 1
    return at, size
