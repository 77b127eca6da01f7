"""From a flip sequence to signs that permit it.

Every triangle that the sequence makes has the sign of some starting triangle, or its opposite. A
flip ties two such signs together, and the sequence is signable exactly when no tie contradicts the
earlier ones. Ties are kept in a union-find forest with a sign on each link.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, Puzzle, Triangle, triangles


@dataclass(frozen=True)
class Failure:
    """`move` counts from 1, and is None where every flip is fine but the end is wrong."""

    move: int | None
    reason: str


Move = tuple[Diagonal, Diagonal | None]  # what is flipped, and perhaps what is said to replace it


def find_signs(
    puzzle: Puzzle, moves: Sequence[Move]
) -> tuple[list[Flip], dict[Triangle, int]] | Failure:
    """The flips, and signs for the starting triangles under which they lead to the target."""
    first = triangles(puzzle.n, puzzle.start)
    ties = _Ties(len(first))
    sign = {triangle: (i, 1) for i, triangle in enumerate(first)}
    board, flips = Board(puzzle.n, puzzle.start), []
    for move, (remove, said) in enumerate(moves, 1):
        old = puzzle.label(remove)
        if remove not in board.diagonals:
            return Failure(move, f"{old} is not a diagonal at that point")
        add = board.opposite(remove)
        if said is not None and said != add:
            return Failure(move, f"{old} flips to {puzzle.label(add)}, not {puzzle.label(said)}")
        one, other = (sign.pop(_on(remove, apex)) for apex in add)
        if not ties.make_equal(one, other):
            reason = f"the earlier flips force opposite signs on the two triangles at {old}"
            return Failure(move, reason)
        for apex in remove:
            sign[_on(add, apex)] = one[0], -one[1]
        flips.append(board.flip(remove))
    if missing := sorted(set(puzzle.target) - board.diagonals):
        lacks = f"they end without the target's {puzzle.label(missing[0])}"
        return Failure(None, f"the flips are signable, but {lacks}")
    return flips, {triangle: ties.root((i, 1))[1] for i, triangle in enumerate(first)}


def _on(diagonal: Diagonal, apex: int) -> Triangle:
    a, b, c = sorted((*diagonal, apex))
    return a, b, c


class _Ties:
    """A pair (i, s) stands for `s` times the sign of starting triangle `i`."""

    def __init__(self, count: int) -> None:
        self._link = [(i, 1) for i in range(count)]
        self._size = [1] * count

    def root(self, pair: tuple[int, int]) -> tuple[int, int]:
        i, sign = pair
        while self._link[i][0] != i:
            i, factor = self._link[i]
            sign *= factor
        return i, sign

    def make_equal(self, one: tuple[int, int], other: tuple[int, int]) -> bool:
        (i, s), (j, t) = self.root(one), self.root(other)
        if i == j:
            return s == t
        small, large = (i, j) if self._size[i] < self._size[j] else (j, i)
        self._link[small] = large, s * t
        self._size[large] += self._size[small]
        return True
