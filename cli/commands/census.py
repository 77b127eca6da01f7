"""`flipwise census`: the distances between all pairs of triangulations."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flipwise.cli.console import Exit, interruptible, note, plural, print_json, progress_bar
from flipwise.cli.options import JobsOption, JsonOption, RuleOption, SchedulerOption
from flipwise.solver.common.errors import OutOfTime
from flipwise.solver.common.files import cache_folder
from flipwise.solver.flips.model.choices import Rule

if TYPE_CHECKING:
    from flipwise.solver import Census

EXAMPLE = "flipwise census 8 --components"

_SAVED_FROM = {Rule.SIGNED: 13, Rule.FREE: 13, Rule.MAZE: 12}  # smaller ones end in moments
_HARDEST_SHOWN = 3


def command(
    n: Annotated[int, typer.Argument(metavar="N", help="The polygon's number of vertices.")],
    rule: RuleOption = Rule.SIGNED,
    components: Annotated[
        bool, typer.Option("--components", help="Count the signed flip graph's components too.")
    ] = False,
    as_json: JsonOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Keep finished work here, and resume from it. By default a long census keeps it "
            "in your cache folder until it ends.",
        ),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option("--time-limit", metavar="SECONDS", help="Stop after this long.")
    ] = None,
) -> None:
    """Measure the distance between every two triangulations of a polygon."""
    with interruptible(time_limit) as deadline, progress_bar("Census") as draw:
        from flipwise.solver.census.census import census
        from flipwise.solver.census.plan import core_hours
        from flipwise.solver.jobs.journal import JournalBusy

        path = checkpoint or _cached_checkpoint(n, rule)
        shares: list[str] = []

        def report(done: int, total: int | None) -> None:
            shares.append(f"{done:,} of {total:,} classes of triangulations")
            if len(shares) == 1 and (hours := round(core_hours(n, rule))):
                note(f"This census takes roughly {plural(hours, 'core-hour')} in all.")
            if len(shares) == 1 and done:
                note(f"Resuming from {path}, with {shares[0]} done.")
            draw(done, total)

        run = partial(census, n, rule=rule, components=components, jobs=jobs, scheduler=scheduler)
        try:
            try:
                result = run(checkpoint=path, time_limit=deadline, progress=report)
            except JournalBusy:
                if checkpoint:
                    raise
                path = None  # the same census is running elsewhere, and owns the cached file
                result = run(time_limit=deadline, progress=report)
        except OutOfTime:
            if path and shares:
                note(f"Stopped with {shares[-1]} done. The same command resumes from {path}.")
            raise
    if as_json:
        print_json(result.to_json())
    else:
        print("\n".join(_describe(result)))
    if path and not checkpoint:
        with suppress(OSError):
            path.unlink()
    if not (result.all_joined and result.all_coloured):
        raise typer.Exit(Exit.NEGATIVE)


def _cached_checkpoint(n: int, rule: Rule) -> Path | None:
    with suppress(OSError):  # a user may have no right to write there
        if n >= _SAVED_FROM[rule]:
            folder = cache_folder()
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder / f"census-{rule}-{n}.jsonl"
    return None


def _describe(result: "Census") -> list[str]:
    verdict = "Every pair is joined and has a common colouring."
    if not (result.all_joined and result.all_coloured):
        verdict = f"Pairs not joined: {result.unjoined_pairs:,}."
        verdict += f" Pairs with no common colouring: {result.uncoloured_pairs:,}."
    mean = result.distance_sum / sum(result.histogram)
    width = max(len("Pairs"), len(f"{max(result.histogram):,}"))
    lines = [
        f"{result.n} vertices, {result.rule} rule: {plural(result.triangulations, 'triangulation')}"
        f", {plural(result.pairs, 'ordered pair')}.",
        verdict,
        f"Diameter {result.diameter}, distance sum {result.distance_sum:,}, mean {mean:.3f}.",
        "",
        f"Flips  {'Pairs':>{width}}",
        *(f"{flips:>5}  {count:>{width},}" for flips, count in enumerate(result.histogram)),
    ]
    if result.diameter:
        lines += ["", f"Hardest pairs, at {plural(result.diameter, 'flip')}:"]
        for puzzle in result.hardest[:_HARDEST_SHOWN]:
            start, target = (", ".join(map(puzzle.label, d)) for d in (puzzle.start, puzzle.target))
            lines.append(f"  --start '{start}' --target '{target}'")
    if result.components is not None:
        lines += [
            "",
            f"The signed flip graph has {result.states:,} states in {result.components:,} "
            f"components: {result.isolated_states:,} isolated, the largest with "
            f"{result.largest_component:,}.",
        ]
    return lines
