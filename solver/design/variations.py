"""Pairs that resemble a given pair: with one vertex more, or one flip away."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from flipwise.solver.design.symmetry import Pair
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import Diagonal, ordered


def grown(pair: Pair) -> Iterator[Pair]:
    """Every pair that shrinks to this one when a side of its polygon is drawn into a point."""
    for vertex in range(len(pair[0]) + 3):
        yield from product(_splits(pair[0], vertex), _splits(pair[1], vertex))


def flipped(pair: Pair) -> Iterator[Pair]:
    for moved, kept in (pair, pair[::-1]):
        board = Board(len(moved) + 3, moved)
        for gone in moved:
            yield tuple(board.opposite(d) if d == gone else d for d in moved), kept


def busiest(pair: Pair) -> int:
    """The most diagonals, of both triangulations together, that meet at one vertex."""
    return max(Counter(v for diagonals in pair for d in diagonals for v in d).values())


def _splits(diagonals: Sequence[Diagonal], vertex: int) -> Iterator[tuple[Diagonal, ...]]:
    """The vertex becomes two, `n - 1` and `n`. They share one neighbour, and divide the rest."""
    n = len(diagonals) + 3
    turned = [ordered((a - vertex - 1) % n, (b - vertex - 1) % n) for a, b in diagonals]
    others = [(a, b) for a, b in turned if b < n - 1]
    neighbours = [0, *(a for a, b in turned if b == n - 1), n - 2]
    for shared in neighbours:
        yield (
            *others,
            *((a, n) for a in neighbours if 0 < a <= shared),
            *((a, n - 1) for a in neighbours if shared <= a < n - 2),
        )
