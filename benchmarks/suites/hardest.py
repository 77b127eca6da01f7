"""The search for the hardest pairs, on every core, with the default limit of 60 s.

One signed search at 20 vertices passes through 16 and 18 on its way, so it serves for all three:
each row gives the time at which it first met the target, and the best length at the end. The
targets are what a hill climb at one size found. Each free search is a whole process of its own.
"""

import json
import time
from collections.abc import Iterator
from contextlib import suppress

from benchmarks.harness import Row, run_flipwise
from flipwise.solver import Hardest, OutOfTime, hardest

_SIGNED = {16: 24, 18: 29, 20: 33}


def run(quick: bool) -> Iterator[Row]:
    sizes, reached, seconds = range(13, 15 if quick else 21), 0, []
    for n in sizes:
        process = run_flipwise("generate", "--hardest", "--n", n, "--rule", "free")
        reached += process.code == 0 and json.loads(process.output)["length"] == 2 * n - 10
        seconds.append(process.seconds)
    yield Row(
        f"Free, {sizes[0]} to {sizes[-1]} vertices",
        f"{reached} of {len(sizes)} reach 2n - 10; the slowest in {max(seconds):.1f} s",
        target="all, in 60 s",
        met=reached == len(sizes),
    )
    began, found = time.perf_counter(), list[tuple[float, Hardest]]()
    with suppress(OutOfTime):
        hardest(
            20,
            rule="signed",
            time_limit=15 if quick else 60,
            progress=lambda best: found.append((time.perf_counter() - began, best)),
        )
    for n, target in _SIGNED.items():
        steps = [(at, best.length) for at, best in found if best.puzzle.n == n]
        met = [at for at, length in steps if length >= target]
        when = f"; {target} after {met[0]:.1f} s" if met else ""
        longest = max((length for _, length in steps), default=0)
        yield Row(
            f"Signed, {n} vertices", f"{longest} flips{when}", "", f"{target} in 60 s", bool(met)
        )
