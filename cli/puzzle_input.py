"""The ways in which a command is given a puzzle."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from flipwise.cli.options import PUZZLE_HELP
from flipwise.solver.common.errors import InputError
from flipwise.solver.common.files import read_input, source_name

if TYPE_CHECKING:
    from flipwise.solver.flips.model.puzzle import Puzzle

PuzzleArgument = Annotated[
    str | None, typer.Argument(metavar="PUZZLE", help=PUZZLE_HELP, show_default=False)
]
StartOption = Annotated[
    str | None,
    typer.Option(
        "--start",
        metavar="TEXT",
        help="In place of PUZZLE: diagonals ('0-2, 0-3'), a binary tree ('((ab)c)d'), or a file "
        "that holds either.",
    ),
]
TargetOption = Annotated[
    str | None, typer.Option("--target", metavar="TEXT", help="The same for the target.")
]
SizeOption = Annotated[
    int | None,
    typer.Option("--n", metavar="N", help="The vertices of a typed puzzle. Implied if left out."),
]
MovesOption = Annotated[
    str | None,
    typer.Option(
        "--moves",
        metavar="TEXT",
        help="Diagonals flipped so far ('0-2, 3-5'), or a file of them. They follow any in PUZZLE.",
    ),
]


def load_puzzle(
    name: str | None,
    start: str | None = None,
    target: str | None = None,
    n: int | None = None,
    moves: str | None = None,
) -> "Puzzle":
    from flipwise.solver.flips.reading.links import is_link
    from flipwise.solver.flips.reading.puzzles import read_puzzle, with_moves

    if name is None:
        if start is None or target is None:
            raise InputError(
                "give a puzzle: a link like '?n=9&seed=42', a file, or both --start and --target"
            )
        puzzle = read_puzzle({"start": _text(start), "target": _text(target), "n": n})
    elif start is not None or target is not None or n is not None:
        raise InputError("give either PUZZLE or --start and --target, not both")
    elif not os.path.exists(name) and (is_link(name) or name.lstrip().startswith("{")):
        puzzle = read_puzzle(name)
    else:
        puzzle = read_puzzle(read_input(name), source_name(name))
    return with_moves(puzzle, moves and _text(moves))


def _text(value: str) -> str:
    """What was typed, or the contents of the file that it names."""
    from flipwise.solver.common.text import decode

    if not os.path.exists(value):
        return value
    text = decode(read_input(value), value)
    if not text.strip():
        raise InputError(f"{value} is empty")
    return text
