"""From colourings to flip sequences, by way of the flip solver."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.listing import colouring_blocks
from flipwise.solver.colouring.planar import use_all_four
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import OutOfTime
from flipwise.solver.correspondence.result import Row
from flipwise.solver.correspondence.sphere import Sphere
from flipwise.solver.correspondence.views import canonical
from flipwise.solver.flips.engines.ears import coloured_path
from flipwise.solver.flips.model.puzzle import Flip, Puzzle
from flipwise.solver.flips.solve import solve_coloured

MAX_ROWS = 100_000
MAX_CELLS = 2_000_000  # rows times vertices
SHORTEST_UP_TO = 30  # vertices
_SHORTEST_SECONDS = 10.0


def some_colouring(sphere: Sphere, deadline: Deadline) -> tuple[int, ...]:
    """A colouring of the sphere that uses all four colours, given four vertices."""
    return canonical(use_all_four(sphere.n, [edge.ends for edge in sphere.edges], deadline))


def common_colourings(puzzle: Puzzle, deadline: Deadline) -> Iterator[tuple[int, ...]]:
    """Every colouring of both start and target, once for each renaming of its colours."""
    graph = Graph.of(range(puzzle.n), [*puzzle.sides, *puzzle.start, *puzzle.target])
    for block in colouring_blocks(graph, {}, deadline):
        yield from map(canonical, block.T.tolist())


def path_under(
    puzzle: Puzzle, colouring: Sequence[int], deadline: Deadline
) -> tuple[tuple[Flip, ...], bool]:
    """A sequence that the colouring permits, and whether it is proved the shortest such."""
    if set(puzzle.start) == set(puzzle.target):
        return (), True
    if puzzle.n <= SHORTEST_UP_TO:
        with suppress(OutOfTime):
            solution = solve_coloured(puzzle, colouring, deadline.within(_SHORTEST_SECONDS))
            return solution.flips, solution.status == "optimal"
    deadline.check()
    return tuple(coloured_path(puzzle.n, puzzle.start, puzzle.target, colouring)), False


def tabulate(puzzle: Puzzle, deadline: Deadline) -> tuple[tuple[Row, ...], str | None]:
    """Every common colouring, shortest first, and what is missing from the table, if anything."""
    most, unfinished, complete = min(MAX_ROWS, MAX_CELLS // puzzle.n), None, False
    colourings: list[tuple[int, ...]] = []
    with suppress(OutOfTime):
        for colouring in islice(common_colourings(puzzle, deadline), most + 1):
            colourings.append(colouring)
        complete = len(colourings) <= most
    if not complete:
        del colourings[most:]
        unfinished = f"the table stops after {len(colourings):,} colourings"
    rows = [_row(puzzle, colouring, deadline) for colouring in colourings]
    if open_rows := sum(row.status in ("feasible", "unknown") for row in rows):
        late = f"{open_rows:,} of the lengths were not proved shortest within the time limit"
        unfinished = f"{unfinished}; {late}" if unfinished else late
    rows.sort(key=lambda row: (row.length is None, row.length, row.colouring))
    return tuple(rows), unfinished


def _row(puzzle: Puzzle, colouring: tuple[int, ...], deadline: Deadline) -> Row:
    frozen = len(set(colouring)) < 4
    if set(puzzle.start) == set(puzzle.target):
        return Row(colouring, frozen, "optimal", 0)
    if frozen:
        return Row(colouring, frozen, "impossible")
    with suppress(OutOfTime):
        deadline.check()
        solution = solve_coloured(puzzle, colouring, deadline)
        return Row(colouring, frozen, solution.status, solution.length)
    return Row(colouring, frozen, "unknown")
