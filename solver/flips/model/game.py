"""The recipe by which Fabian Lackner's Triangulation Maze turns a seed into a puzzle."""

from collections.abc import Sequence

from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import Diagonal, Puzzle

GAME_SIZES = range(7, 18)
SEEDS = range(2**32)

_ATTEMPTS = 12
_WORD = 2**32 - 1


class Mulberry32:
    """The game's stream of random numbers."""

    def __init__(self, seed: int) -> None:
        self._state = seed

    def word(self) -> int:
        self._state = t = (self._state + 0x6D2B79F5) & _WORD
        t = (t ^ t >> 15) * (t | 1) & _WORD
        t ^= (t + (t ^ t >> 7) * (t | 61)) & _WORD
        return t ^ t >> 14

    def fraction(self) -> float:
        return self.word() / 2**32

    def draw(self, items: Sequence[int]) -> int:
        return items[int(self.fraction() * len(items))]


class Slots:
    """Diagonals in numbered slots. A flipped diagonal keeps its slot."""

    def __init__(self, n: int, diagonals: Sequence[Diagonal] | None = None) -> None:
        self.diagonals = [(0, v) for v in range(2, n - 1)] if diagonals is None else [*diagonals]
        self.board = Board(n, self.diagonals)

    def flip(self, slot: int) -> None:
        self.diagonals[slot] = self.board.flip(self.diagonals[slot]).add


def game_link(n: int, seed: int) -> str:
    return f"?n={n}&seed={seed}"


def game_puzzle(n: int, seed: int) -> Puzzle:
    """The game's puzzle for this seed. The recipe works from 7 vertices, also past the game's."""
    stream = Mulberry32(seed)
    for _ in range(_ATTEMPTS):
        slots = Slots(n)
        for _ in range(24 + 3 * n):
            slots.flip(stream.draw(range(n - 3)))
        start = tuple(slots.diagonals)
        if _walk_away(n, slots, stream):
            return Puzzle(n, start, tuple(slots.diagonals), seed=seed)
    slots = Slots(n)
    for slot in range(1, n - 3, 2):
        slots.flip(slot)
    target = ((3, 6), (1, 3), (1, 6), (3, 5), *((1, v) for v in range(7, n)))
    return Puzzle(n, tuple(slots.diagonals), target, seed=seed)


def _walk_away(n: int, slots: Slots, stream: Mulberry32) -> bool:
    """Flip until no diagonal is in the start, or one flip from it."""
    near = {*slots.diagonals, *map(slots.board.opposite, slots.diagonals)}
    previous = None
    for _ in range(30 * n):
        candidates = [slot for slot in range(n - 3) if slot != previous]
        close = [slot for slot in candidates if slots.diagonals[slot] in near]
        previous = stream.draw(close if close and stream.fraction() < 0.75 else candidates)
        slots.flip(previous)
        if near.isdisjoint(slots.diagonals):
            return True
    return False
