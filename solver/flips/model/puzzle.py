"""Puzzles and flips as plain data. Vertices count from 0 here, whatever the user counts from."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import whole_number

FORMAT_VERSION = 1
MAX_VERTICES = 5000
MAX_MOVES = 100_000

Diagonal = tuple[int, int]
Triangle = tuple[int, int, int]


class Flip(NamedTuple):
    """One diagonal of a quadrilateral gives way to the other."""

    remove: Diagonal
    add: Diagonal

    def undo(self) -> "Flip":
        return Flip(self.add, self.remove)

    def sides(self) -> list[Diagonal]:
        """The four sides of the quadrilateral."""
        return [ordered(u, v) for u in self.remove for v in self.add]

    def to_json(self, base: int = 0) -> dict[str, Any]:
        return {"remove": [v + base for v in self.remove], "add": [v + base for v in self.add]}


@dataclass(frozen=True)
class Puzzle:
    """Two triangulations of an `n`-gon, and the diagonals flipped so far.

    `base` is the number that the user gives to vertex 0: messages and JSON add it. `seed` is set
    for a puzzle of the browser game, whose `start` is then in the game's slot order.
    """

    n: int
    start: tuple[Diagonal, ...]
    target: tuple[Diagonal, ...]
    moves: tuple[Diagonal, ...] = ()
    base: int = 0
    seed: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", polygon_size(self.n))
        for name in ("start", "target", "moves"):
            object.__setattr__(self, name, self._diagonals(name, getattr(self, name)))
        if len(self.moves) > MAX_MOVES:
            raise InputError(f"{len(self.moves):,} moves are past the limit of {MAX_MOVES:,}")
        self._check_triangulation("start", self.start)
        self._check_triangulation("target", self.target)

    def label(self, diagonal: Diagonal) -> str:
        """A diagonal as the user writes it."""
        return f"{diagonal[0] + self.base}-{diagonal[1] + self.base}"

    def to_json(self) -> dict[str, Any]:
        lists = {"start": self.start, "target": self.target}
        if self.moves:
            lists["moves"] = self.moves
        return {"format_version": FORMAT_VERSION, "n": self.n} | {
            name: [[a + self.base, b + self.base] for a, b in diagonals]
            for name, diagonals in lists.items()
        }

    def _diagonals(self, name: str, given: Iterable[object]) -> tuple[Diagonal, ...]:
        diagonals = []
        for number, item in enumerate(given, 1):
            where = f"move {number}" if name == "moves" else name
            a, b = diagonal = ordered(*vertex_pair(item, where))
            if a < 0 or b >= self.n:
                raise InputError(
                    f"{where}: vertex {(a if a < 0 else b) + self.base} of {self.label(diagonal)} "
                    f"is out of range; the vertices are {self.base} to {self.n - 1 + self.base}"
                )
            if a == b:
                raise InputError(f"{where}: {self.label(diagonal)} joins a vertex to itself")
            if is_side(self.n, diagonal):
                raise InputError(
                    f"{where}: {self.label(diagonal)} is a side of the polygon, not a diagonal"
                )
            diagonals.append(diagonal)
        return tuple(diagonals)

    def _check_triangulation(self, name: str, diagonals: tuple[Diagonal, ...]) -> None:
        needed = self.n - 3
        count = f"a polygon of {self.n} vertices takes {needed} diagonals, not {len(diagonals)}"
        surplus = f"; {count}" if len(diagonals) > needed else ""
        around: list[Diagonal] = []
        for diagonal in sorted(diagonals, key=lambda d: (d[0], -d[1])):
            while around and around[-1][1] <= diagonal[0]:
                around.pop()
            if around and around[-1] == diagonal:
                raise InputError(f"{name}: diagonal {self.label(diagonal)} is repeated{surplus}")
            if around and around[-1][1] < diagonal[1]:
                both = f"{self.label(around[-1])} and {self.label(diagonal)}"
                raise InputError(f"{name}: diagonals {both} cross{surplus}")
            around.append(diagonal)
        if len(diagonals) < needed:
            face = next(face for face in faces(self.n, diagonals) if len(face) > 3)
            corners = quote(" ".join(str(v + self.base) for v in face), 60)
            raise InputError(f"{name}: a diagonal is missing inside the region {corners}; {count}")


def polygon_size(value: object) -> int:
    n = whole_number(value, "n")
    if n < 3:
        raise InputError(f"n is {quote(n)}, but a polygon has at least 3 vertices")
    if n > MAX_VERTICES:
        raise InputError(f"n is {quote(n)}, past the limit of {MAX_VERTICES:,} vertices")
    return n


def vertex_pair(item: object, where: str) -> tuple[int, int]:
    if isinstance(item, Iterable) and not isinstance(item, str | bytes | dict):
        ends = [whole_number(end, f"{where}: a vertex of {quote(item)}") for end in item]
        if len(ends) == 2:
            return ends[0], ends[1]
    raise InputError(f"{where}: {quote(item)} is not a pair of vertices")


def ordered(a: int, b: int) -> Diagonal:
    return (a, b) if a < b else (b, a)


def is_side(n: int, edge: Diagonal) -> bool:
    return edge[1] - edge[0] in (1, n - 1)


def polygon_sides(n: int) -> list[Diagonal]:
    return [*pairwise(range(n)), (0, n - 1)]


def faces(n: int, diagonals: Iterable[Diagonal]) -> list[tuple[int, ...]]:
    """The regions into which non-crossing diagonals cut the polygon, as rising vertices."""
    closing: list[list[int]] = [[] for _ in range(n)]
    for a, b in diagonals:
        closing[b].append(a)
    found = []
    rim: list[int] = []
    for b in range(n):
        for a in sorted(closing[b], reverse=True):
            inside = []
            while rim[-1] != a:
                inside.append(rim.pop())
            found.append((a, *reversed(inside), b))
        rim.append(b)
    return [*found, tuple(rim)]


def triangles(n: int, diagonals: Iterable[Diagonal]) -> list[Triangle]:
    """The triangles of a triangulation, in order."""
    return sorted((a, b, c) for a, b, c in faces(n, diagonals))
