"""`flipwise generate`"""

import sys
from typing import Annotated

import typer

from flipwise.cli.console import interruptible, print_json
from flipwise.cli.options import TimeLimitOption
from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT

EXAMPLE = "flipwise generate --n 10 --count 3 --min-excess 1"


def command(
    n: Annotated[int, typer.Option("--n", help="The number of vertices.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same puzzles.")] = 0,
    count: Annotated[int, typer.Option(help="How many puzzles.")] = 1,
    min_moves: Annotated[int, typer.Option(help="The least length of a shortest solution.")] = 0,
    min_excess: Annotated[
        int, typer.Option(help="The least number of flips that the colours must add.")
    ] = 0,
    time_limit: TimeLimitOption = DEFAULT_TIME_LIMIT,
) -> None:
    """Write maze puzzles as JSON Lines, each with its proved optimal length."""
    with interruptible(time_limit) as deadline:
        from flipwise.solver.design.generate import generate

        for puzzle in generate(
            n,
            seed=seed,
            count=count,
            min_moves=min_moves,
            min_excess=min_excess,
            time_limit=deadline,
        ):
            print_json(puzzle.to_json())
            sys.stdout.flush()
