"""Large uniform random pairs under the maze rule, as whole processes.

The time limit is set a little under the target, since annealing uses all that it is given. The
baseline is the construction alone, with a time limit of 0.
"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.instances import random_pair
from benchmarks.suites.flips import solve_process


def run(quick: bool) -> Iterator[Row]:
    for n, limit, seconds, ratio in ((200, 9, 10, 2), (1000, 20, 60, 2.5), (2000, 20, None, None)):
        puzzle = random_pair(n, 0, disjoint=False)
        process, result = solve_process(puzzle, "maze", 2 if quick else limit)
        at_once, built = solve_process(puzzle, "maze", 0)
        length = result["length"]
        met = process.megabytes < 2000
        yield Row(
            f"{n:,} vertices",
            f"{length:,} flips ({length / n:.2f} n), bound {result['lower_bound']:,}; "
            f"{process.seconds:.1f} s, {process.megabytes:.0f} MB",
            f"construction: {built['length']:,} flips in {at_once.seconds:.1f} s",
            f"{ratio} n in {seconds} s, 2 GB" if ratio else "2 GB",
            met and (not ratio or (length <= ratio * n and process.seconds <= seconds)),
        )
