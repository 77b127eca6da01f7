"""The drawing of each kind of result."""

from flipwise.solver.colouring.colour import Colouring
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.correspondence.graph import GraphCorrespondence
from flipwise.solver.correspondence.result import Correspondence
from flipwise.solver.drawing.boards import draw_puzzle, draw_solution
from flipwise.solver.drawing.gallery import draw_triangles
from flipwise.solver.drawing.graphs import draw_colouring, draw_graph_correspondence
from flipwise.solver.drawing.shapes import Drawing
from flipwise.solver.drawing.sphere import draw_correspondence
from flipwise.solver.figures.triangles import Triangles
from flipwise.solver.flips.model.puzzle import Puzzle
from flipwise.solver.flips.model.solution import Solution


def draw(result: object, deadline: Deadline) -> Drawing | None:
    """None for a result that holds no colouring. The deadline bounds the search for a layout."""
    match result:
        case Drawing():
            return result
        case Puzzle():
            return draw_puzzle(result)
        case Solution():
            return draw_solution(result)
        case Colouring():
            return draw_colouring(result, deadline)
        case Correspondence():
            return draw_correspondence(result)
        case GraphCorrespondence():
            return draw_graph_correspondence(result, deadline)
        case Triangles():
            return draw_triangles(result, deadline)
    raise TypeError(f"a {type(result).__name__} has no drawing")
