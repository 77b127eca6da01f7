"""A triangulation that can be flipped."""

from collections.abc import Iterable

from flipwise.solver.flips.model.puzzle import Diagonal, Flip, ordered, polygon_sides


class Board:
    def __init__(self, n: int, diagonals: Iterable[Diagonal]) -> None:
        self.n = n
        self.diagonals = set(diagonals)
        self._neighbours: list[set[int]] = [set() for _ in range(n)]
        for a, b in (*polygon_sides(n), *self.diagonals):
            self._neighbours[a].add(b)
            self._neighbours[b].add(a)

    def opposite(self, diagonal: Diagonal) -> Diagonal:
        """The diagonal that a flip would put in this one's place."""
        return ordered(*self._neighbours[diagonal[0]] & self._neighbours[diagonal[1]])

    def flip(self, diagonal: Diagonal) -> Flip:
        (a, b), (c, d) = flip = Flip(diagonal, self.opposite(diagonal))
        self.diagonals.remove(diagonal)
        self.diagonals.add(flip.add)
        self._neighbours[a].remove(b)
        self._neighbours[b].remove(a)
        self._neighbours[c].add(d)
        self._neighbours[d].add(c)
        return flip
