"""The 4-colourings that a position and its target have in common.

SAT finds the first few hundred, which lie far apart and so make a good sample. It slows down with
each one that it must avoid, so any others are listed in bulk.
"""

from collections.abc import Iterator

from pysat.formula import IDPool
from pysat.solvers import Glucose4

from flipwise.encodings.vertex_colours import colour_variables, colouring_clauses
from flipwise.solver.colouring.planar import use_all_four
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.many_colourings import many_colourings
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import Puzzle, polygon_sides

_CONFLICTS_A_CALL = 2000
_FOUND_BY_SAT = 576


def common_colourings(puzzle: Puzzle) -> Iterator[tuple[int, ...]]:
    """Every colouring of both start and target, once for each renaming of its colours."""
    start = frozenset(puzzle.start)
    return colourings(Problem(puzzle.n, start, frozenset(puzzle.target), wild=start), Deadline())


def one_colouring(problem: Problem, deadline: Deadline) -> tuple[int, ...] | None:
    """Any of `colourings` that uses all four colours."""
    if problem.wild != problem.start:
        return next((found for found in colourings(problem, deadline) if 3 in found), None)
    # From the start the graph is planar, and Kempe chains are far quicker than SAT.
    edges = [*polygon_sides(problem.n), *sorted(problem.start | problem.target)]
    return tuple(use_all_four(problem.n, edges, deadline))


def colourings(problem: Problem, deadline: Deadline) -> Iterator[tuple[int, ...]]:
    """Those in which each green diagonal can flip and no red one can."""
    board = Board(problem.n, problem.start)
    green = sorted(problem.start - problem.wild - problem.red)
    differ = [*sorted(problem.start | problem.target), *map(board.opposite, green)]
    same = [*map(board.opposite, sorted(problem.red))]
    pool = IDPool()
    variables = colour_variables(problem.n, pool)
    colour_of = {x: colour for choices in variables for colour, x in enumerate(choices)}
    found: set[tuple[int, ...]] = set()
    with Glucose4(bootstrap_with=colouring_clauses(problem.n, differ, same, pool)) as solver:
        while len(found) < _FOUND_BY_SAT:
            deadline.check()
            solver.conf_budget(_CONFLICTS_A_CALL)
            verdict = solver.solve_limited()
            if verdict is False:
                return
            if verdict:
                chosen = [x for x in solver.get_model()[: len(colour_of)] if x > 0]
                solver.add_clause([-x for x in chosen])
                found.add(colouring := tuple(colour_of[x] for x in chosen))
                yield colouring
    everything = many_colourings(problem.n, [*polygon_sides(problem.n), *differ], same, deadline)
    yield from (colouring for colouring in everything if colouring not in found)
