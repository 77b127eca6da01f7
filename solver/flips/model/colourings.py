"""The 4-colourings that a polygon's position and its target have in common.

In each, the green diagonals can flip and the red ones cannot.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.listing import colouring_blocks
from flipwise.solver.colouring.planar import use_all_four
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.model.problem import Problem
from flipwise.solver.flips.model.puzzle import Diagonal, Puzzle
from flipwise.solver.flips.spaces.polygon import polygon


def _pairs(problem: Problem) -> tuple[list[Diagonal], list[Diagonal]]:
    """The vertices that must differ in colour, and those that must agree."""
    board = problem.board(problem.start)
    green = [] if problem.from_start else sorted(problem.start - problem.wild - problem.red)
    edges = sorted(problem.space.sides | problem.start | problem.target)
    return [*edges, *map(board.opposite, green)], [*map(board.opposite, sorted(problem.red))]


def one_colouring(
    problem: Problem, deadline: Deadline, alike: frozenset[Diagonal] = frozenset()
) -> tuple[int, ...] | None:
    """Any that uses all four colours, and gives the ends of each edge of `alike` the same."""
    differ, same = _pairs(problem)
    if problem.from_start and not alike:  # a planar graph: Kempe chains are far quicker than SAT
        return tuple(use_all_four(problem.n, differ, deadline))
    from pysat.formula import IDPool

    from flipwise.encodings.vertex_colours import colour_variables, colouring_clauses
    from flipwise.solver.common.sat import Sat

    variables = colour_variables(problem.n, pool := IDPool())
    with Sat(deadline) as sat:
        sat.add(colouring_clauses(problem.n, differ, [*same, *sorted(alike)], pool))
        sat.add([[choices[3] for choices in variables]])
        if not sat.solve():
            return None
        return tuple([sat.model[x - 1] > 0 for x in choices].index(True) for choices in variables)


def all_colourings(problem: Problem, deadline: Deadline) -> Iterator[NDArray[np.uint8]]:
    """Blocks with a row for each vertex, and a column for each colouring up to renaming."""
    differ, same = _pairs(problem)
    names = np.arange(problem.n)
    for u, v in same:
        names[names == names[v]] = names[u]
    merged, names = np.unique(names, return_inverse=True)
    edges = names[np.array(differ)].tolist()
    if all(u != v for u, v in edges):
        first = names[[*problem.space.triangles(problem.start)[0]]].tolist()
        fixed = {v: colour for colour, v in enumerate(first)}
        for block in colouring_blocks(Graph.of(range(len(merged)), edges), fixed, deadline, 2**16):
            yield block[names]


def common_colourings(
    puzzle: Puzzle, deadline: Deadline | None = None
) -> Iterator[tuple[int, ...]]:
    """Every colouring of start and target in which 0, 1, 2 and 3 first appear in that order."""
    problem = Problem(polygon(puzzle.n), frozenset(puzzle.start), frozenset(puzzle.target))
    for block in all_colourings(problem, deadline or Deadline()):
        swapped = block[(block > 1).argmax(axis=0), np.arange(block.shape[1])] == 3
        yield from map(tuple, (block ^ (block >> 1) & swapped).T.tolist())
