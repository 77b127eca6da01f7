"""`flipwise encode`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from flipwise.cli.options import RuleOption
from flipwise.cli.puzzle_input import (
    MovesOption,
    PuzzleArgument,
    SizeOption,
    StartOption,
    TargetOption,
    load_puzzle,
)
from flipwise.solver.common.files import check_writable, write_atomic
from flipwise.solver.flips.model.choices import Rule

EXAMPLE = "flipwise encode '?n=9&seed=42' --horizon 8"


def command(
    horizon: Annotated[int, typer.Option(metavar="K", help="Allow at most K flips.")],
    puzzle: PuzzleArgument = None,
    start: StartOption = None,
    target: TargetOption = None,
    n: SizeOption = None,
    moves: MovesOption = None,
    rule: RuleOption = Rule.MAZE,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to stdout.")
    ] = None,
) -> None:
    """Write the puzzle as DIMACS, with a legend of its variables."""
    from flipwise.solver.flips.encode import dimacs

    given = load_puzzle(puzzle, start, target, n, moves)
    check_writable(out)
    lines = (f"{line}\n" for line in dimacs(given, rule, horizon))
    if out is None:
        sys.stdout.writelines(lines)
    else:
        write_atomic(out, "".join(lines))
