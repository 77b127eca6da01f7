from dataclasses import replace
from itertools import pairwise

import pytest

from flipwise.solver import Puzzle, Rule, read_puzzle, solve
from flipwise.solver.drawing import themes
from flipwise.solver.drawing.boards import draw_impossible, draw_puzzle, draw_solution
from flipwise.solver.drawing.shapes import Disc, Group, Path, Text
from tests.support import rows

LINK = "?n=9&seed=42"
MINUS = "\u2212"


def boards(drawing):
    return [s.shapes for s in drawing.shapes if isinstance(s, Group) and s.name == "board"]


def words(shapes):
    return [shape.words for shape in shapes if isinstance(shape, Text)]


def lines(board, *roles):
    return [run for s in board if isinstance(s, Path) and s.stroke in roles for run in s.runs]


def test_every_board_of_a_signed_solution_has_its_signs():
    solution = solve(LINK, rule="signed")
    signs = [[w for w in words(b) if w in ("+", MINUS)] for b in boards(draw_solution(solution))]
    assert [len(shown) for shown in signs] == [7] * (solution.length + 1)
    assert signs[0] == ["+" if s > 0 else MINUS for _, s in sorted(solution.signs.items())]
    pluses = [shown.count("+") for shown in signs]
    assert {abs(a - b) for a, b in pairwise(pluses)} == {2}


def test_a_maze_solution_shows_locks_and_no_signs():
    drawn = boards(draw_solution(solve(LINK)))
    assert not any("+" in words(board) for board in drawn)
    assert {len(lines(b, themes.FREE, themes.OPEN, themes.LOCKED)) for b in drawn} == {6}
    assert not lines(drawn[0], themes.LOCKED) and lines(drawn[-1], themes.LOCKED)
    assert [len(lines(board, themes.NEXT)) for board in drawn] == [1] * 8 + [0]


def test_points_are_drawn_where_they_lie_with_y_up():
    points = [(0, 0), (40, 0), (40, 10), (0, 20)]
    puzzle = Puzzle(4, ((0, 2),), ((1, 3),), points=points)
    discs = [s.centre for s in boards(draw_puzzle(puzzle))[0] if isinstance(s, Disc)]
    (left, bottom), unit = discs[0], (discs[1][0] - discs[0][0]) / 40
    assert [(round((x - left) / unit), round((bottom - y) / unit)) for x, y in discs] == points


def test_an_impossible_puzzle_shows_where_it_stands_and_why():
    puzzle = replace(read_puzzle("?n=7&seed=0"), moves=((0, 5), (3, 5), (0, 2)))
    drawing = draw_impossible(puzzle, Rule.SIGNED, "no colouring is left")
    assert [words(board)[-1] for board in boards(drawing)] == ["Start", "Now", "Target"]
    assert words(drawing.shapes) == ["Impossible", "No colouring is left."]


def test_a_long_solution_says_that_boards_are_left_out():
    n = 300
    fans = [tuple((0, v) for v in range(2, n - 1)), tuple((1, v) for v in range(3, n))]
    drawing = draw_solution(solve(Puzzle(n, *fans), rule="free"))
    assert f"({len(boards(drawing))} of 298 boards shown)" in drawing.title
    assert words(boards(drawing)[-1])[-1] == "Target reached"


@pytest.mark.parametrize("row", rows("point-sets.jsonl")[-2:], ids=["first", "second"])
def test_a_board_for_each_parallel_step(row):
    puzzle = {key: row[key] for key in ("points", "start", "target")}
    solution = solve(puzzle, parallel=True)
    marked = [len(lines(board, themes.NEXT)) for board in boards(draw_solution(solution))]
    assert marked == [*map(len, solution.steps), 0] and len(marked) == row["parallel"] + 1
