"""The largest maze puzzles proved within the default limit, as whole processes.

They come from the game's recipe, with seeds from 0. An unproved one shows both its bounds.
"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.suites.flips import solve_process
from flipwise.solver.flips.model.game import game_puzzle


def run(quick: bool) -> Iterator[Row]:
    for n in (30,) if quick else (40, 50, 60):
        runs = [solve_process(game_puzzle(n, seed), "maze") for seed in range(5)]
        outcomes = (
            f"{result['length']} flips proved in {process.seconds:.0f} s"
            if result["status"] == "optimal"
            else f"{result['lower_bound']} to {result['length']} flips"
            for process, result in runs
        )
        memory = max(process.megabytes for process, _ in runs)
        yield Row(f"Maze rule, {n} vertices, 60 s", f"{'; '.join(outcomes)}. {memory:.0f} MB")
