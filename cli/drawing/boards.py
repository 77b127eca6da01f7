"""A sequence as a strip of boards, in the game's colours."""

import math
from collections.abc import Iterator, Sequence

from flipwise.cli.drawing import svg
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, Puzzle

_NIGHT, _BOARD, _RIM, _INK, _FAINT = "#10141f", "#1a2133", "#8792ad", "#e8ecf5", "#414b63"
_COLOURS = {"white": "#f5f7fb", "green": "#3ddc84", "red": "#ff5c5c"}
_PINK, _GOLD = "#ff8fd0", "#ffd166"
_CELL, _RADIUS, _CAPTION, _HEAD, _COLUMNS = 230, 88, 26, 70, 5
_MOST_DIAGONALS = 20_000  # a longer strip shows evenly spaced boards
_MOST_LABELS = 30


def draw_solution(
    puzzle: Puzzle, flips: Sequence[Flip], rule: Rule, title: str, look_at: int | None = None
) -> str:
    """Each board marks the flip that comes next. The first shows the puzzle's position."""
    position = Position.after_moves(puzzle, rule)
    stride = -(-(len(flips) + 1) * puzzle.n // _MOST_DIAGONALS)
    boards = []
    for done, flip in enumerate([*flips, None]):
        if flip is None:
            caption = "Target reached" if position.won else f"After {done}" if done else "Now"
        else:
            caption = f"{done + 1}.  {puzzle.label(flip.remove)} \u2192 {puzzle.label(flip.add)}"
        if flip is None or done % stride == 0:
            boards.append([*_board(position, flip, look_at), _caption(caption)])
        if flip is not None:
            position.flip(flip.remove)
    columns = max(2, min(_COLUMNS, len(boards)))
    width, height = columns * _CELL, _HEAD + -(-len(boards) // columns) * (_CELL + _CAPTION) + 8
    parts = [svg.text(width / 2, 24, title, fill=_INK, font_size=16), *_legend(rule, width)]
    for at, board in enumerate(boards):
        row, column = divmod(at, columns)
        x = (column + (1 if len(boards) == 1 else 0.5)) * _CELL
        y = _HEAD + row * (_CELL + _CAPTION) + _CELL / 2
        parts.append(svg.element("g", *board, transform=f"translate({x} {y})"))
    return svg.document(width, height, title, parts, _NIGHT)


def _caption(words: str) -> str:
    return svg.text(0, _CELL / 2 + 6, words, fill=_INK, font_size=14)


def _legend(rule: Rule, width: int) -> Iterator[str]:
    entries = [("target", _PINK, "5 4"), ("start", _FAINT, None), ("next flip", _GOLD, None)]
    if rule is not Rule.FREE:
        entries += [("may flip", _COLOURS["green"], None), ("locked", _COLOURS["red"], "2 3")]
    for at, (name, colour, dashes) in enumerate(entries):
        x = width / 2 + (at - len(entries) / 2) * 88
        yield svg.line(
            (x, 52), (x + 20, 52), stroke=colour, stroke_width=3, stroke_dasharray=dashes
        )
        yield svg.text(x + 25, 52, name, fill=_RIM, font_size=12, text_anchor="start")


def _board(position: Position, flip: Flip | None, look_at: int | None) -> Iterator[str]:
    puzzle, n = position.puzzle, position.puzzle.n
    pen = min(2.6, 60 / n + 0.2)

    def point(v: int, radius: float = _RADIUS) -> tuple[float, float]:
        return radius * math.sin(math.tau * v / n), -radius * math.cos(math.tau * v / n)

    def stroke(diagonal: Diagonal, colour: str, width: float, dashes: str | None = None) -> str:
        ends = map(point, diagonal)
        return svg.line(*ends, stroke=colour, stroke_width=width, stroke_dasharray=dashes)

    yield svg.polygon(map(point, range(n)), fill=_BOARD, stroke=_RIM, stroke_width=1.5)
    if flip is not None:
        corners = map(point, sorted((*flip.remove, *flip.add)))
        yield svg.polygon(corners, fill=_GOLD, fill_opacity=0.18)
    on_board = position.board.diagonals
    yield from (stroke(d, _FAINT, pen / 2) for d in puzzle.start if d not in on_board)
    yield from (stroke(d, _PINK, pen / 2, "5 4") for d in puzzle.target if d not in on_board)
    if flip is not None:
        yield stroke(flip.remove, _GOLD, pen * 2.6)
    for diagonal in sorted(on_board):
        colour = position.colour(diagonal)
        yield stroke(diagonal, _COLOURS[colour], pen, "2 3" if colour == "red" else None)
    for a, b in sorted(on_board.intersection(puzzle.target)):
        (x1, y1), (x2, y2) = point(a), point(b)
        yield svg.element("circle", cx=(x1 + x2) / 2, cy=(y1 + y2) / 2, r=pen * 1.3, fill=_PINK)
    if look_at is not None:
        x, y = point(look_at)
        yield svg.element("circle", cx=x, cy=y, r=12, fill=_GOLD, fill_opacity=0.6)
    for v in range(0, n, -(-n // _MOST_LABELS)):
        yield svg.text(*point(v, _RADIUS + 13), v + puzzle.base, fill=_RIM, font_size=11)
