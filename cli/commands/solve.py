"""`flipwise solve`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from flipwise.cli.console import bounds_line, interruptible, note, plural, print_json, verdict
from flipwise.cli.options import (
    FigureFiles,
    FigureOption,
    JsonOption,
    RuleOption,
    SvgOption,
    Theme,
    ThemeOption,
    TimeLimitOption,
)
from flipwise.cli.puzzle_input import (
    MovesOption,
    PuzzleArgument,
    SizeOption,
    StartOption,
    TargetOption,
    load_puzzle,
)
from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT
from flipwise.solver.common.errors import Unwinnable
from flipwise.solver.common.files import check_writable, write_atomic
from flipwise.solver.flips.model.choices import Engine, Rule

EXAMPLE = "flipwise solve '?n=9&seed=42'"

_SOLVING_SHARE = 0.6  # of the time limit, when a certificate needs the rest


def command(
    puzzle: PuzzleArgument = None,
    start: StartOption = None,
    target: TargetOption = None,
    n: SizeOption = None,
    moves: MovesOption = None,
    rule: RuleOption = Rule.MAZE,
    engine: Annotated[
        Engine, typer.Option(case_sensitive=False, help="What closes the gap between the bounds.")
    ] = Engine.AUTO,
    time_limit: TimeLimitOption = DEFAULT_TIME_LIMIT,
    as_json: JsonOption = False,
    svg: SvgOption = None,
    figure: FigureOption = None,
    theme: ThemeOption = Theme.SCREEN,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the evidence for the lower bound.")
    ] = None,
) -> None:
    """Find the shortest permitted flip sequence, and prove it shortest."""
    given = load_puzzle(puzzle, start, target, n, moves)
    figures = FigureFiles(svg, figure, theme, [puzzle])
    check_writable(certificate)
    with interruptible(time_limit) as deadline:
        from flipwise.solver.flips.solve import solve

        share = deadline.within(_SOLVING_SHARE * time_limit if certificate else None)
        try:
            with bounds_line() as report:
                solution = solve(given, rule=rule, engine=engine, time_limit=share, progress=report)
        except Unwinnable as error:
            if as_json:
                print_json(error.to_json())
            raise
        summary = verdict(solution.length, solution.lower_bound)
        if as_json:
            print_json(solution.to_json())
        else:
            for number, flip in enumerate(solution.flips, 1):
                print(f"{number:>3}. {given.label(flip.remove)} -> {given.label(flip.add)}")
            print(f"{summary} ({rule} rule)")
        if figures:
            figures.write(solution)
        if certificate is not None:
            from flipwise.solver.flips.certify import certify

            evidence = certify(solution, deadline)
            write_atomic(certificate, json.dumps(evidence, separators=(",", ":")) + "\n")
            proved = f"The certificate proves at least {plural(evidence['lower_bound'], 'flip')}"
            short = f"; no proof of {solution.lower_bound} could be exported within the limits"
            note(f"{proved}{short if evidence['lower_bound'] < solution.lower_bound else ''}.")
