"""Puzzles for designers, each with its proved length."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import InputError, OutOfTime, quote
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.game import (
    GAME_SIZES,
    SEEDS,
    Mulberry32,
    Slots,
    game_link,
    game_puzzle,
)
from flipwise.solver.flips.model.puzzle import Puzzle
from flipwise.solver.flips.solve import solve

SIZES = range(4, 64)


@dataclass(frozen=True)
class Generated:
    """A puzzle with its shortest lengths under the maze rule and the free rule, both proved."""

    puzzle: Puzzle
    length: int
    free_length: int

    @property
    def excess(self) -> int:
        return self.length - self.free_length

    @property
    def link(self) -> str | None:
        n, seed = self.puzzle.n, self.puzzle.seed
        return game_link(n, seed) if n in GAME_SIZES and seed is not None else None

    def to_json(self) -> dict[str, Any]:
        return self.puzzle.to_json() | {
            "seed": self.puzzle.seed,
            "link": self.link,
            "rule": str(Rule.MAZE),
            "status": "optimal",
            "length": self.length,
            "free_length": self.free_length,
            "excess": self.excess,
        }


def generate(
    n: int,
    *,
    seed: int = 0,
    count: int = 1,
    min_moves: int = 0,
    min_excess: int = 0,
    time_limit: float | Deadline | None = DEFAULT_TIME_LIMIT,
) -> Iterator[Generated]:
    """`count` different puzzles; the same arguments give the same ones.

    The first candidate is the game's puzzle for `seed`. Raises `OutOfTime` after yielding the
    puzzles that were found in time.
    """
    for name, value, allowed in (
        ("n", n, SIZES),
        ("seed", seed, SEEDS),
        ("count", count, range(1, 10**6 + 1)),
        ("min-moves", min_moves, range(1001)),
        ("min-excess", min_excess, range(1001)),
    ):
        if type(value) is not int or value not in allowed:
            span = f"{allowed[0]} to {allowed[-1]}"
            raise InputError(f"{name} must be a whole number from {span}, not {quote(value)}")
    return _generate(n, seed, count, max(1, min_moves), min_excess, Deadline.of(time_limit))


def _generate(
    n: int, seed: int, count: int, min_moves: int, min_excess: int, deadline: Deadline
) -> Iterator[Generated]:
    found, seen, longest, most_excess = 0, set(), 0, 0
    for puzzle in _candidates(n, seed):
        if deadline.expired():
            break
        key = bytes(v for side in (puzzle.start, puzzle.target) for d in sorted(side) for v in d)
        if key in seen:
            continue
        maze, free = (solve(puzzle, rule=r, time_limit=deadline) for r in (Rule.MAZE, Rule.FREE))
        if maze.status != "optimal" or free.status != "optimal":
            break  # to skip it would make the output depend on the machine's speed
        seen.add(key)
        result = Generated(puzzle, maze.length, free.length)
        longest, most_excess = max(longest, result.length), max(most_excess, result.excess)
        if result.length >= min_moves and result.excess >= min_excess:
            yield result
            found += 1
            if found == count:
                return
    best = f"; the longest took {longest} flips, and the greatest excess was {most_excess}"
    raise OutOfTime(
        f"found {found} of {count} puzzles of {n} vertices with at least {min_moves} moves and an "
        f"excess of at least {min_excess} within the time limit. {len(seen):,} candidates were "
        f"proved{best if seen else ''}. Ask for less, or allow more time"
    )


def _candidates(n: int, seed: int) -> Iterator[Puzzle]:
    seeds = Mulberry32(seed)
    while True:
        yield game_puzzle(n, seed) if n >= GAME_SIZES[0] else _shuffled(n, seed)
        seed = seeds.word()


def _shuffled(n: int, seed: int) -> Puzzle:
    """The game's recipe needs more room than the smallest polygons have."""
    stream, slots, ends = Mulberry32(seed), Slots(n), []
    for _ in range(2):
        for _ in range(stream.draw(range(20, 40))):
            slots.flip(stream.draw(range(n - 3)))
        ends.append(tuple(slots.diagonals))
    return Puzzle(n, ends[0], ends[1], seed=seed)
