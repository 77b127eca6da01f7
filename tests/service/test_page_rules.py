"""The page's own rules, run in the browser, against the reference answers."""

from itertools import combinations

import pytest

from tests.support import rows

MODULES = """
const { Game } = await import("./page/maze/game.js");
const { Position } = await import("./page/maze/rules.js");
const { bestColouring, sign } = await import("./page/maze/colouring.js");
"""


@pytest.fixture
def each(visit):
    """Evaluate a JavaScript function's body for each `row` of a list."""
    page = visit("#triangles")
    return lambda body, table: page.evaluate(
        f"async (table) => {{ {MODULES} return table.map((row) => {{ {body} }}); }}", table
    )


def test_links_and_saves_give_the_original_games_puzzles_and_colours(each):
    cases = rows("web-game.jsonl")
    played = each(
        """const game = Game.fromSave(row.save), { board, colours } = game.position;
           const { undone, ...save } = game.toSave();
           return { ...game.puzzle, save, after: board.diagonals, colours };""",
        cases,
    )
    assert played == cases


def test_invalid_saves_are_refused(each):
    case = rows("web-game.jsonl")[0]
    save, red = case["save"], case["colours"].index("red")
    changes = [
        {"moves": [*save["moves"], red]},
        {"undone": [red]},
        {"moves": [4]},
        {"moves": ["0"]},
        {"moves": [0] * 10_001},
        {"moves": None},
        {"version": 2},
        {"sides": 18},
        {"seed": 2**32},
    ]
    saves = [save, None, *(save | change for change in changes)]
    assert each("return Game.fromSave(row) !== null;", saves) == [True] + [False] * (len(saves) - 1)


def test_the_colouring_shown_is_true_to_the_position(each):
    cases = rows("hints.jsonl")
    shown = each(
        """let position = Position.start(row), view = bestColouring(position);
           for (const move of row.moves) {
             position = position.after(position.board.slotOf(move));
             view = bestColouring(position, view.colour);
           }
           const { board, colours } = position;
           const triangles = board.triangles().map((t) => [t, sign(t, view.colour)]);
           return { ...view, diagonals: board.diagonals, colours, triangles };""",
        cases,
    )
    for case, view in zip(cases, shown, strict=True):
        colour = view["colour"]
        assert len(view["triangles"]) == case["n"] - 2
        for corners, _ in view["triangles"]:
            assert all(colour[u] != colour[v] for u, v in combinations(corners, 2))
        for diagonal, state in zip(view["diagonals"], view["colours"], strict=True):
            (one, first), (other, second) = [
                triangle for triangle in view["triangles"] if set(diagonal) < set(triangle[0])
            ]
            has_four = len({colour[v] for v in one + other}) == 4
            assert (first == second) == has_four
            assert state in ("white", "green" if has_four else "red")
        assert view["clashes"] == [[a, b] for a, b in case["target"] if colour[a] == colour[b]]
        assert bool(view["clashes"]) == (view["winning"] == 0) == case["must_restore"]
