"""The Triangle Game from a picture.

`benchmarks/puzzle_pictures.py` draws each picture from a seeded figure, whose own answer is the
truth. The reader was tuned on `TUNING` and blends of it, with seeds below 1,000. This reports on
the styles in `REPORT`, with seeds from 1,000: other fonts, colours, sizes and kinds of damage, but
the same families of figures. A refusal counts as a wrong count and a wrong sum, and as a warning.

The time is that of the whole `flipwise triangles --count-only` process, the worst over one picture
of each style drawn at 1,000 pixels a side. Its baseline is the same command on the figure file that
`--save-figure` wrote.
"""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Row, run_flipwise
from benchmarks.puzzle_pictures import REPORT, Style, draw
from flipwise.solver import InputError, triangles
from flipwise.solver.common.cores import usable_cores

FIRST_SEED = 1000


class Marks(NamedTuple):
    right_count: bool
    right_sum: bool
    warned: bool

    @property
    def right(self) -> bool:
        return self.right_count and self.right_sum


def mark(style: Style, seed: int) -> Marks:
    puzzle = draw(style, seed)
    try:
        read = triangles(puzzle.content, count_only=True)
    except InputError:
        return Marks(False, False, True)
    return Marks(read.count == puzzle.count, read.sum == puzzle.sum, bool(read.warnings))


def _share(work: str, flags: list[bool], least: int | None = None, most: int | None = None) -> Row:
    percent = 100 * sum(flags) / max(1, len(flags))
    measured = f"{sum(flags)} of {len(flags)} ({percent:.1f}%)"
    if least is not None:
        return Row(work, measured, "", f"{least}%", percent >= least)
    if most is not None:
        return Row(work, measured, "", f"at most {most}%", percent <= most)
    return Row(work, measured)


def accuracy(each: int) -> Iterator[Row]:
    """Over `each` pictures of every style."""
    marks: list[Marks] = []
    sums: list[bool] = []
    # A forked worker would hang on the threads that OpenCV has started here.
    with ProcessPoolExecutor(usable_cores(), get_context("spawn")) as pool:
        for style in REPORT:
            own = list(pool.map(mark, [style] * each, range(FIRST_SEED, FIRST_SEED + each)))
            yield _share(f"Style '{style.name}', count and sum right", [m.right for m in own])
            marks += own
            sums += [m.right_sum for m in own if style.numbers]
    yield _share("Right count", [m.right_count for m in marks], least=95)
    yield _share("Right sum, in the styles that have numbers", sums, least=90)
    yield _share("Wrong without a warning", [not (m.right or m.warned) for m in marks], most=1)
    yield _share("Right, but with a warning", [m.warned for m in marks if m.right])


def _speed(styles: tuple[Style, ...]) -> Row:
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "figure.json")
        for style in styles:
            content = draw(replace(style, side=(1000, 1000)), FIRST_SEED).content
            options = "--count-only", "--json"
            read = run_flipwise("triangles", "-", *options, "--save-figure", saved, stdin=content)
            if read.code:
                raise RuntimeError(f"a picture in the style {style.name!r} was refused")
            runs.append((read, run_flipwise("triangles", saved, *options)))
    worst, typed = max(runs, key=lambda pair: pair[0].seconds)
    return Row(
        f"A picture of 1,000 pixels a side, worst of {len(runs)}",
        f"{worst.seconds:.2f} s, {worst.megabytes:.0f} MB",
        f"from its figure file {typed.seconds:.2f} s: {worst.seconds / typed.seconds:.1f} times",
        "5 s",
        worst.seconds <= 5,
    )


def run(quick: bool) -> Iterator[Row]:
    yield _speed(REPORT[:2] if quick else REPORT)
    yield from accuracy(2 if quick else 25)
