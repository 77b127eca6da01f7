"""Arguments and options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

from flipwise.solver.flips.model.choices import Rule

PUZZLE_HELP = "A game link such as '?n=9&seed=42', a JSON puzzle or saved game, or - for stdin."

RuleOption = Annotated[
    Rule, typer.Option("--rule", case_sensitive=False, help="Which flips are permitted.")
]
TimeLimitOption = Annotated[
    float, typer.Option("--time-limit", metavar="SECONDS", help="Stop after this long.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of prose.")]
SvgOption = Annotated[
    Path | None, typer.Option("--svg", metavar="FILE", help="Draw the result into this file.")
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="K", help="Tasks to run at once.  [default: all cores]"),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
]
