"""Cutting a problem at the diagonals that start and target share."""

from collections.abc import Iterable
from dataclasses import dataclass

from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, faces


@dataclass(frozen=True)
class Piece:
    """A sub-polygon as a problem of its own, and its vertices in the whole."""

    vertices: tuple[int, ...]
    problem: Problem

    def lift(self, flips: Iterable[Flip]) -> list[Flip]:
        v = self.vertices
        return [Flip((v[a], v[b]), (v[c], v[d])) for (a, b), (c, d) in flips]


def split(n: int, start: Iterable[Diagonal], target: Iterable[Diagonal], rule: Rule) -> list[Piece]:
    """The pieces that need a flip, smallest first."""
    sides = set(start), set(target)
    above: list[list[list[int]]] = [[[] for _ in range(n)] for _ in sides]
    for ends, diagonals in zip(above, (sides[0] - sides[1], sides[1] - sides[0]), strict=True):
        for a, b in diagonals:
            ends[a].append(b)
    pieces = []
    for face in sorted(faces(n, sides[0] & sides[1]), key=len):
        if len(face) > 3:
            local = {v: i for i, v in enumerate(face)}
            first, last = (
                frozenset((local[a], local[b]) for a in face for b in ends[a] if b in local)
                for ends in above
            )
            pieces.append(Piece(face, Problem(len(face), first, last, rule, wild=first)))
    return pieces


def direct_flips(problem: Problem) -> tuple[list[tuple[int, Flip]], list[Piece]]:
    """Flip either end (0 or 1) straight to a diagonal of the other while one can, and split.

    Under the free rule some shortest sequence does the same (Sleator, Tarjan and Thurston).
    """
    boards = Board(problem.n, problem.start), Board(problem.n, problem.target)
    waiting = [(end, d) for end, board in enumerate(boards) for d in sorted(board.diagonals)]
    made = []
    while waiting:
        end, diagonal = waiting.pop()
        board, other = boards[end], boards[1 - end]
        if diagonal in board.diagonals and board.opposite(diagonal) in other.diagonals:
            made.append((end, flip := board.flip(diagonal)))
            waiting += [(either, side) for side in flip.sides() for either in (0, 1)]
    return made, split(problem.n, boards[0].diagonals, boards[1].diagonals, Rule.FREE)
