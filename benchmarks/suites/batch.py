"""Batches: whole processes, start-up included, on game puzzles with consecutive seeds.

One job is the baseline for two, on the same file, and both must give the same lengths. They take
turns five times, and the row gives the median ratio and the range. The memory row samples the
process that reads and writes, on a short and a long file of small puzzles.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from benchmarks.harness import FLIPWISE, Row
from flipwise.solver.flips.warm import warm_up


@dataclass(frozen=True)
class Batch:
    rate: float  # puzzles a second
    megabytes: float
    lengths: list[int]


def run(quick: bool) -> Iterator[Row]:
    warm_up()  # fills the cache of kernels
    count, turns = (100, 1) if quick else (1000, 5)
    pairs = [(_batch(14, count, 1), _batch(14, count, 2)) for _ in range(turns)]
    if any(one.lengths != two.lengths for one, two in pairs):
        raise RuntimeError("one job and two gave different lengths")
    ratios = [two.rate / one.rate for one, two in pairs]
    yield Row(
        f"Batch of {count:,} puzzles at 14 vertices, two jobs",
        f"{median(two.rate for _, two in pairs):.0f} a second",
        f"one job {median(one.rate for one, _ in pairs):.0f} a second: "
        f"{median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})",
        "1.7 times",
        median(ratios) >= 1.7,
    )
    count = 2000 if quick else 10_000
    short, long = _batch(7, count // 10, 2), _batch(7, count, 2)
    growth = long.megabytes / short.megabytes
    yield Row(
        f"Batch of {count:,} puzzles at 7 vertices, two jobs",
        f"{long.rate:,.0f} a second, {long.megabytes:.0f} MB beside the workers",
        f"a tenth of the lines {short.megabytes:.0f} MB: {growth:.2f} times",
        "constant memory",
        growth <= 1.1,
    )


def _batch(n: int, count: int, jobs: int) -> Batch:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(f"?n={n}&seed={seed}\n" for seed in range(count)))
        command = [FLIPWISE, "batch", str(source), "--out", str(out), "--jobs", str(jobs)]
        began, peak = time.perf_counter(), 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
            watched = psutil.Process(child.pid)
            while child.poll() is None:
                time.sleep(0.02)
                with suppress(psutil.Error):
                    peak = max(peak, watched.memory_info().rss)
        seconds = time.perf_counter() - began
        if child.returncode:
            raise RuntimeError(f"the batch ended with code {child.returncode}")
        with out.open() as rows:
            return Batch(count / seconds, peak / 2**20, [json.loads(row)["length"] for row in rows])
