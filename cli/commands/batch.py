"""`flipwise batch`: solve a file of puzzles on all cores, or on a cluster."""

from typing import Annotated

import typer

from flipwise.cli.console import Exit, note, plural, progress_bar
from flipwise.cli.options import JobsOption, RuleOption, SchedulerOption
from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT
from flipwise.solver.flips.model.choices import Rule

EXAMPLE = "echo '?n=9&seed=42' | flipwise batch - --out results.jsonl"

# Each outcome of a row, with its words. The first that occurs decides the exit code.
_OUTCOMES = {
    "fault": ("failed", Exit.FAULT),
    "input": ("with bad input", Exit.BAD_INPUT),
    "time": ("with no answer in time", Exit.NO_ANSWER),
    "impossible": ("proved impossible", Exit.NEGATIVE),
    "feasible": ("solved but not proved shortest", Exit.ANSWER),
    "optimal": ("proved shortest", Exit.ANSWER),
}


def command(
    source: Annotated[
        str, typer.Argument(metavar="IN.jsonl", help="A puzzle or link a line, or - for stdin.")
    ],
    out: Annotated[
        str,
        typer.Option("--out", metavar="OUT.jsonl", help="The results. If it exists, resume it."),
    ],
    rule: RuleOption = Rule.MAZE,
    jobs: JobsOption = None,
    time_limit: Annotated[
        float, typer.Option("--time-limit", metavar="SECONDS", help="The limit for each puzzle.")
    ] = DEFAULT_TIME_LIMIT,
    scheduler: SchedulerOption = None,
) -> None:
    """Solve a puzzle a line. After any stop, the same command resumes."""
    from flipwise.solver.jobs.batch import run_batch

    try:
        with progress_bar("Batch") as draw:
            summary = run_batch(
                source,
                out,
                rule=rule,
                jobs=jobs,
                time_limit=time_limit,
                scheduler=scheduler,
                progress=draw,
            )
    except KeyboardInterrupt:
        note(f"Interrupted. The same command resumes {out}.")
        raise
    found = [(summary.outcomes[k], *how) for k, how in _OUTCOMES.items() if summary.outcomes[k]]
    earlier = f" ({summary.resumed:,} from an earlier run)" if summary.resumed else ""
    parts = ", ".join(f"{count:,} {words}" for count, words, _ in reversed(found))
    print(f"{plural(summary.rows, 'row')} in {out}{earlier}: {parts}.")
    if summary.first_error:
        note(f"flipwise: the first error: {summary.first_error}")
    raise typer.Exit(next((code for *_, code in found), Exit.ANSWER))
