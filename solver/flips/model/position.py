"""A game in progress: the board, and which diagonals the rule lets flip.

One state serves all three rules. A diagonal is *wild* when it may flip whatever happens beside
it; any other is green or red. Under the free rule all are wild. Under the maze rule the wild ones
are the white ones. Under the signed rule, green means equal signs on both triangles, and a
starting diagonal is wild until it first flips, since the starting signs can be chosen to suit.
"""

from flipwise.solver.common.errors import InputError
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, Puzzle


class Position:
    def __init__(self, puzzle: Puzzle, rule: Rule) -> None:
        """The start of the puzzle, before any of its moves."""
        self.puzzle = puzzle
        self.rule = rule
        self.board = Board(puzzle.n, puzzle.start)
        self.white = frozenset(puzzle.start if rule is Rule.MAZE else ())
        self.wild = set(puzzle.start)
        self.red: set[Diagonal] = set()
        self.history: list[Flip] = []
        self._target = frozenset(puzzle.target)

    @classmethod
    def after_moves(cls, puzzle: Puzzle, rule: Rule) -> "Position":
        """The position that the puzzle's moves lead to. An illegal move is an `InputError`."""
        position = cls(puzzle, rule)
        for diagonal in puzzle.moves:
            position.play(diagonal)
        return position

    @property
    def won(self) -> bool:
        return self.board.diagonals == self._target

    def permitted(self) -> list[Diagonal]:
        return sorted(self.board.diagonals - self.red)

    def colour(self, diagonal: Diagonal) -> str:
        return "white" if diagonal in self.wild else "red" if diagonal in self.red else "green"

    def play(self, diagonal: Diagonal) -> Flip:
        """Flip as a player does: an illegal move is an `InputError`."""
        if diagonal not in self.board.diagonals:
            reason = "is not on the board"
        elif self.rule is Rule.MAZE and self.won:
            reason = "comes after the game was won"
        elif diagonal in self.red:
            reason = "is red" if self.rule is Rule.MAZE else "lies between opposite signs"
        else:
            return self.flip(diagonal)
        label = self.puzzle.label(diagonal)
        raise InputError(f"move {len(self.history) + 1} is not permitted: {label} {reason}")

    def flip(self, diagonal: Diagonal) -> Flip:
        flip = self.board.flip(diagonal)
        self.wild.discard(diagonal)
        if self.rule is Rule.FREE or flip.add in self.white:
            self.wild.add(flip.add)
        self.red ^= {s for s in flip.sides() if s in self.board.diagonals and s not in self.wild}
        self.history.append(flip)
        return flip
