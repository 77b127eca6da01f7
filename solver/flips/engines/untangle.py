"""A short sequence at any size, by making the two triangulations cross less and less.

Unless they are equal, some flip of one lowers the number of its crossings with the other (Hanke,
Ottmann and Schuierer, 1996). The flip that lowers it most goes first. What the new edge crosses
follows from the counts on the five edges of its quadrilateral, so a flip takes constant time. The
two ends take turns, and meet in the middle.

Forbidden edges can block every such flip. A few random flips then shake the board, so with
constraints this may fail, which proves nothing.
"""

import heapq
import random
from collections.abc import Iterator

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.geometry import strictly_convex
from flipwise.solver.flips.model.problem import Problem
from flipwise.solver.flips.model.puzzle import Diagonal, Flip
from flipwise.solver.flips.model.sequences import without_undoing
from flipwise.solver.flips.spaces.points import plane_of
from flipwise.solver.flips.spaces.space import TooLarge

MAX_FLIPS = 2_000_000  # some point sets need a number that is quadratic

_SHAKES = 200
_QUICK_TO_COUNT = 1_000_000  # crossings

_Offer = tuple[int, Diagonal]  # by how much its flip changes the crossings, and the edge


def untangle(problem: Problem, deadline: Deadline | None = None) -> list[Flip] | None:
    """A sequence. Only constraints can make it None; past `MAX_FLIPS` it raises `TooLarge`."""
    return _Ends(problem, deadline or Deadline()).join()


class _Ends:
    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self.problem, self.deadline, self.random = problem, deadline, random.Random(0)
        self.plane = plane_of(problem.space)
        self.boards = problem.board(problem.start), problem.board(problem.target)
        self.paths: tuple[list[Flip], list[Flip]] = [], []
        self.shaken_out: set[Diagonal] = set()  # which the next descent may not bring back

    def join(self) -> list[Flip] | None:
        problem, end, stuck, shakes = self.problem, 0, 0, 0
        if not (problem.keep <= problem.target and all(map(self.may_join, problem.target))):
            return None
        while self.boards[0].diagonals != self.boards[1].diagonals:
            if stuck == 2:
                if (shakes := shakes + 1) > _SHAKES:
                    return None
                end, stuck = self.random.randrange(2), -1
                self._shake(end, 1 + shakes % 4)
            before = len(self.paths[end])
            for flip in _Descent(self, self.boards[end], self.boards[1 - end]).flips():
                self._record(end, flip)
            self.shaken_out.clear()
            stuck = stuck + 1 if len(self.paths[end]) == before else 0
            end = 1 - end
        forwards, backwards = self.paths
        return without_undoing([*forwards, *(flip.undo() for flip in reversed(backwards))])

    def may_join(self, edge: Diagonal) -> bool:
        classes = self.problem.classes
        alike = classes is not None and classes[edge[0]] == classes[edge[1]]
        return not (alike or edge in self.problem.forbid or edge in self.shaken_out)

    def may_flip(self, remove: Diagonal, add: Diagonal) -> bool:
        permitted = remove not in self.problem.keep and self.may_join(add)
        return permitted and strictly_convex(self.plane.points, remove, add)

    def _record(self, end: int, flip: Flip) -> None:
        self.paths[end].append(flip)
        if len(self.paths[end]) % 256 == 0:
            self.deadline.check()
            if sum(map(len, self.paths)) > MAX_FLIPS:
                raise TooLarge

    def _shake(self, end: int, reach: int) -> None:
        """From each edge that is still to go, wander over the board and flip what can be."""
        board = self.boards[end]
        for edge in sorted(board.diagonals - self.boards[1 - end].diagonals):
            for _ in range(reach):
                if edge in board.diagonals:
                    edge = self.random.choice(Flip(edge, board.opposite(edge)).sides())
            if edge in board.diagonals and self.may_flip(edge, board.opposite(edge)):
                self.shaken_out.add(edge)
                self._record(end, board.flip(edge))


class _Descent:
    """One turn of one end. It lasts until a fifth of the crossings are gone, or more if they are
    slow to count.
    """

    def __init__(self, ends: _Ends, board: Board, goal: Board) -> None:
        self.ends, self.board = ends, board
        edges = sorted(board.diagonals - goal.diagonals)
        counts = ends.plane.crossings(edges, goal.triangles(), ends.deadline).tolist()
        self.crossings: dict[Diagonal, int] = dict(zip(edges, counts, strict=True))
        self.offers: dict[Diagonal, _Offer] = {}
        self.queue: list[_Offer] = []  # also those that no longer stand
        for edge in edges:
            self._consider(edge)

    def flips(self) -> Iterator[Flip]:
        """Make them on the board."""
        left = sum(self.crossings.values())
        enough = min(left * 4 // 5, max(left // 8, _QUICK_TO_COUNT))
        while left > enough and self.offers:
            made = []
            for change, edge in self._best():
                made.append(flip := self.board.flip(edge))
                if count := self.crossings.pop(edge) + change:
                    self.crossings[flip.add] = count
                left += change
                yield flip
            for edge in {edge for flip in made for edge in (*flip, *flip.sides())}:
                self._consider(edge)

    def _best(self) -> Iterator[_Offer]:
        """The best flip, or in parallel the best ones that fit into a step."""
        taken: set[Diagonal] = set()
        while self.queue:
            offer = _, edge = heapq.heappop(self.queue)
            if self.offers.get(edge) is offer and edge not in taken:
                taken.update(Flip(edge, self.board.opposite(edge)).sides())
                yield offer
                if not self.ends.problem.parallel:
                    return

    def _consider(self, edge: Diagonal) -> None:
        self.offers.pop(edge, None)
        if count := self.crossings.get(edge):
            flip = Flip(edge, self.board.opposite(edge))
            sides = [self.crossings.get(side, 0) for side in flip.sides()]
            if (change := _after_flip(count, *sides) - count) < 0 and self.ends.may_flip(*flip):
                self.offers[edge] = change, edge
                heapq.heappush(self.queue, self.offers[edge])


def _after_flip(ab: int, ac: int, ad: int, bc: int, bd: int) -> int:
    """How many edges of a triangulation cross `cd`, from how many cross the other five."""
    ab_ac, ab_bc = _round_corner(ab, ac, bc), _round_corner(ab, bc, ac)
    ab_ad, ab_bd = _round_corner(ab, ad, bd), _round_corner(ab, bd, ad)
    missing_ab = max(ac - ab_ac, bc - ab_bc) + max(ad - ab_ad, bd - ab_bd)
    return missing_ab + max(0, ab_ac + ab_bd - ab, ab_ad + ab_bc - ab)


def _round_corner(one: int, other: int, third: int) -> int:
    """How many edges cross both of two sides of a triangle, from how many cross each side."""
    return max(0, min(one, other, (one + other - third) // 2))
