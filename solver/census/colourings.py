"""The polygon's 4-colourings, and the part of the flip graph that each one permits.

Signs amount to a colouring of the vertices, and a signed flip keeps it. So the signed flip graph
falls apart into one subgraph per colouring: the triangulations that it colours properly, with all
flips between them. Symmetric colourings have isomorphic subgraphs, and one of each class will do.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.census import kernels
from flipwise.solver.census.catalogue import Catalogue, Numbers, catalan
from flipwise.solver.common.deadline import Deadline


@dataclass(frozen=True)
class Subgraph:
    """One colouring's triangulations. Its arrays are reused for the next colouring."""

    book: Catalogue
    members: Numbers
    position: NDArray[np.int32]  # each triangulation's index among the members, or -1
    ahead: int  # the first so many members lie in the classes that were asked for
    weight: int  # the colourings, up to renaming, that this one stands for

    def edges(self) -> Numbers:
        list_edges = kernels.sized(kernels.list_edges, self.book.n)
        return list_edges(self.members, self.position, self.book.flips)


def subgraphs(book: Catalogue, deadline: Deadline, floor: int = 0) -> Iterator[Subgraph]:
    """The subgraph of one colouring from each class, with members of classes below `floor` last."""
    n = book.n
    list_members = kernels.sized(kernels.list_members, n)
    number_members = kernels.sized(kernels.number_members, n)
    catalans = np.array([catalan(k) for k in range(n - 1)], dtype=np.int64)
    scratch = np.empty(sum((n - 1 - k) * catalan(k) for k in range(n - 1)), dtype=np.uint32)
    position = np.full(len(book), -1, dtype=np.int32)
    members = np.empty(0, dtype=np.uint32)
    for colours, weight in zip(*colouring_classes(n), strict=True):
        deadline.check()
        listed = list_members(colours, catalans, scratch)
        members, ahead = number_members(listed, book.least, floor, members, position)
        if len(members):
            yield Subgraph(book, members, position, ahead, int(weight))


def meetings(
    book: Catalogue, sources: Numbers, deadline: Deadline
) -> Iterator[tuple[Subgraph, NDArray[np.int32]]]:
    """Each subgraph that holds copies of `sources`, with a row (symmetry, source, member) a copy.

    The symmetry takes the member to the source. Between them the rows cover every colouring of
    every source.
    """
    find_starts = kernels.sized(kernels.find_starts, book.n)
    copies = np.array([book.images[book.inverse(g), sources] for g in range(2 * book.n)])
    room = np.empty((copies.size, 3), dtype=np.int32)
    for subgraph in subgraphs(book, deadline, int(sources[0])):
        starts = find_starts(copies, subgraph.position, room)
        if len(starts):
            yield subgraph, starts


@lru_cache(maxsize=1)
def colouring_classes(n: int) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """One proper colouring of the n-cycle per class under renaming and symmetry; class sizes.

    With colours as two bits, a side's ends differ in the first, the second or both. A colouring is
    then two sets of sides `x` and `y`, each of even size, that cover all sides. Renaming permutes
    `x`, `y` and `x ^ y`, so we keep them sorted.
    """
    full = (1 << n) - 1
    x, y = np.array([0], dtype=np.int64), np.array([1], dtype=np.int64)
    for _ in range(n - 1):
        x, y = np.hstack([2 * x, 2 * x + 1, 2 * x + 1]), np.hstack([2 * y + 1, 2 * y, 2 * y + 1])
        ordered = (x <= y) & (y <= x ^ y)
        x, y = x[ordered], y[ordered]
    closes = (np.bitwise_count(x) | np.bitwise_count(y)) % 2 == 0
    x, y = x[closes], y[closes]

    own = x << n | y
    copies = np.zeros(len(own), dtype=np.int64)  # how many symmetries fix each colouring
    for _ in range(2):
        for _ in range(n):
            x, y = (x << 1 | x >> n - 1) & full, (y << 1 | y >> n - 1) & full
            low, high = np.minimum(np.minimum(x, y), x ^ y), np.maximum(np.maximum(x, y), x ^ y)
            key = low << n | low ^ high
            least = own <= key
            copies += own == key
            x, y, own, copies = x[least], y[least], own[least], copies[least]
        x, y = _reversed(x, n), _reversed(y, n)
    sides = np.arange(n)
    steps = (x[:, None] >> sides & 1) << 1 | y[:, None] >> sides & 1
    return np.bitwise_xor.accumulate(steps, axis=1).astype(np.uint8), 2 * n // copies


def _reversed(sets: NDArray[np.int64], n: int) -> NDArray[np.int64]:
    sides = np.arange(n)
    mirrored: NDArray[np.int64] = (sets[:, None] >> sides & 1) @ (1 << sides[::-1])
    return mirrored
