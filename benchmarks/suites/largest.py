"""The largest puzzles proved within the default limit, as whole processes, on seeds from 0.

Maze puzzles come from the game's recipe. Free ones are random pairs that share no diagonal. An
unproved answer shows both its bounds.
"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.instances import random_pair
from benchmarks.suites.flips import solve_process
from flipwise.solver.flips.model.game import game_puzzle


def run(quick: bool) -> Iterator[Row]:
    sizes = [("maze", 40, 5), ("maze", 50, 5), ("maze", 60, 4), ("free", 200, 4)]
    for rule, n, needed in sizes[: 1 if quick else None]:
        make = game_puzzle if rule == "maze" else random_pair
        runs = [solve_process(make(n, seed), rule) for seed in range(5)]
        outcomes = (
            f"{result['length']} in {process.seconds:.1f} s"
            if result["status"] == "optimal"
            else f"{result['lower_bound']} to {result['length']}"
            for process, result in runs
        )
        proved = sum(result["status"] == "optimal" for _, result in runs)
        memory = max(process.megabytes for process, _ in runs)
        yield Row(
            f"{rule.capitalize()} rule, {n} vertices, 60 s",
            f"{proved} of 5 proved: {'; '.join(outcomes)}. {memory:.0f} MB",
            target=f"{needed} of 5, 2 GB",
            met=proved >= needed and memory < 2000,
        )
