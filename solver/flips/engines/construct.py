"""A first sequence, built at once and at any size, with no thought for its length."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.engines.ears import coloured_path
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.colourings import one_colouring
from flipwise.solver.flips.model.outcome import Outcome
from flipwise.solver.flips.model.pieces import split
from flipwise.solver.flips.model.problem import Problem
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, faces, ordered
from flipwise.solver.flips.model.sequences import in_steps, reverse, without_undoing
from flipwise.solver.flips.spaces.space import TooLarge


def first_outcome(problem: Problem, deadline: Deadline) -> Outcome:
    """The count of missing diagonals, and a sequence if one can be built."""
    known, path = Outcome(bound=problem.missing), construct(problem, deadline)
    if path is None:
        return known
    path, steps = in_steps(path) if problem.parallel else (path, None)
    return known.offer(path, "construction", steps)


def construct(problem: Problem, deadline: Deadline) -> list[Flip] | None:
    """None proves nothing, except under the signed rule with no constraints."""
    if problem.start == problem.target:
        return []
    if problem.parallel or not problem.space.convex:
        from flipwise.solver.flips.engines.untangle import untangle

        with suppress(TooLarge):
            return untangle(problem, deadline)
        return None
    return next(filter(problem.allows, _polygon_paths(problem, deadline)), None)


def _polygon_paths(problem: Problem, deadline: Deadline) -> Iterator[list[Flip]]:
    ends = problem.n, sorted(problem.start), sorted(problem.target)
    if problem.classes is not None:
        yield coloured_path(*ends, problem.classes)
    elif problem.from_start and problem.start & problem.target:
        paths = [(piece, construct(piece.problem, deadline)) for piece in split(problem)]
        if all(path for _, path in paths):
            yield [flip for piece, path in paths for flip in piece.lift(path or ())]
    elif problem.rule is Rule.MAZE and not problem.from_start:
        for lead, signed in approaches(problem, deadline):
            if (path := construct(signed, deadline)) is not None:
                yield without_undoing(lead + path)
    else:
        if problem.rule is Rule.FREE and not problem.forbid:
            yield coloured_path(*ends, None)
        # An edge between two vertices of one colour is never made.
        elif colouring := one_colouring(problem, deadline, problem.forbid):
            yield coloured_path(*ends, colouring)


def approaches(problem: Problem, deadline: Deadline) -> Iterator[tuple[list[Flip], Problem]]:
    """Ways from a maze position to boards ever nearer the start, each with its signed problem.

    A signed sequence is permitted in the maze, but no colouring may suit both the marks and the
    target. White diagonals loosen the marks. So this takes back moves, 0, 1, 2, 4 and so on, and
    then brings back white diagonals one at a time.
    """

    def signed(board: Problem) -> Problem:
        return replace(board, rule=Rule.SIGNED, white=frozenset(), history=())

    back = reverse(problem.history)
    for undone in sorted({min(len(back), 1 << power >> 1) for power in range(20)}):
        yield back[:undone], signed(here := problem.after(back[:undone]))
    while (path := _towards_white(here, deadline)) is not None:
        back, here = back + path, here.after(path)
        yield back, signed(here)


def _towards_white(problem: Problem, deadline: Deadline) -> list[Flip] | None:
    """Flips after which the board has all its white diagonals, and one more."""
    if problem.from_start:
        return None
    board = problem.board(problem.start)
    for diagonal in sorted(problem.start - problem.wild - problem.red):
        if board.opposite(diagonal) in problem.white:
            return [board.flip(diagonal)]
    for white in sorted(problem.white - problem.start):
        deadline.check()
        aim = replace(problem, target=problem.wild | {white})
        colouring = one_colouring(aim, deadline)
        if colouring and (filled := _filled(problem.n, aim.target, colouring)):
            return coloured_path(problem.n, sorted(problem.start), filled, colouring)
    return None


def _filled(
    n: int, diagonals: frozenset[Diagonal], colouring: tuple[int, ...]
) -> list[Diagonal] | None:
    """A triangulation with these diagonals that the colouring suits, by cutting off ears."""
    filled = [*diagonals]
    for face in map(list, faces(n, diagonals)):
        while len(face) > 3:
            colours = [colouring[v] for v in face]
            ears = (at for at in range(len(face)) if colours[at - 2] != colours[at])
            at = next((at for at in ears if len(set(np.delete(colours, at - 1))) > 2), None)
            if at is None:
                return None
            filled.append(ordered(face[at - 2], face[at]))
            del face[at - 1]
    return filled
