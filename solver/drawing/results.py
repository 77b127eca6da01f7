"""The drawing of each kind of result."""

from collections.abc import Callable
from typing import Any

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.drawing.boards import draw_puzzle, draw_solution
from flipwise.solver.drawing.gallery import draw_triangles
from flipwise.solver.drawing.graphs import draw_colouring, draw_graph_correspondence
from flipwise.solver.drawing.shapes import Drawing
from flipwise.solver.drawing.sphere import draw_correspondence

# By the names of the classes: to import them all would load every solver for one drawing.
_DRAWERS: dict[str, Callable[[Any, Deadline], Drawing | None]] = {
    "Drawing": lambda drawing, _: drawing,
    "Puzzle": lambda puzzle, _: draw_puzzle(puzzle),
    "Solution": lambda solution, _: draw_solution(solution),
    "Colouring": draw_colouring,
    "Correspondence": lambda result, _: draw_correspondence(result),
    "GraphCorrespondence": draw_graph_correspondence,
    "Triangles": draw_triangles,
}


def draw(result: object, deadline: Deadline) -> Drawing | None:
    """None for a result that holds no colouring. The deadline bounds the search for a layout."""
    kind = next(kind for kind in type(result).__mro__ if kind.__name__ in _DRAWERS)
    return _DRAWERS[kind.__name__](result, deadline)
