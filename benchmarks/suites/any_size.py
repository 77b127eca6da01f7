"""Uniform random pairs that are mostly too large to prove, as whole processes.

The pair of 300 vertices shares no diagonal. The baseline is a time limit of 0, which gives the
construction and the count of missing diagonals.
"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.instances import random_pair
from benchmarks.suites.flips import solve_process

# The rule, the vertices, the time limit, and the most flips for each one of the bound.
CASES = [
    ("maze", 200, 9, None),
    ("free", 300, 119, 1.02),
    ("free", 1000, 59, 1.15),
    ("maze", 1000, 59, 1.28),
    ("maze", 2000, 20, None),
]


def run(quick: bool) -> Iterator[Row]:
    for rule, n, limit, ratio in CASES:
        puzzle = random_pair(n, 0, disjoint=n == 300)
        process, result = solve_process(puzzle, rule, 2 if quick else limit)
        at_once, built = solve_process(puzzle, rule, 0)
        length, bound = result["length"], result["lower_bound"]
        yield Row(
            f"{rule.capitalize()} rule, {n:,} vertices, {limit} s",
            f"{length:,} flips, bound {bound:,}: {length / bound:.3f} times; "
            f"{process.seconds:.1f} s, {process.megabytes:.0f} MB",
            f"{built['length']:,} flips in {at_once.seconds:.1f} s, "
            f"{built['length'] / built['lower_bound']:.2f} times its bound",
            f"{ratio} times, 2 GB" if ratio else "2 n flips, 2 GB",
            process.megabytes < 2000 and length <= (ratio * bound if ratio else 2 * n),
        )
