"""Seeded flip puzzles."""

import random
from dataclasses import replace

from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.game import game_puzzle
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import Diagonal, Puzzle


def random_triangulation(n: int, rng: random.Random) -> tuple[Diagonal, ...]:
    """Uniform among all triangulations: a random Lukasiewicz word, by the cycle lemma."""
    word = [1] * (n - 2) + [-1] * (n - 1)
    rng.shuffle(word)
    height = lowest = cut = 0
    for at, step in enumerate(word, 1):
        height += step
        if height < lowest:
            lowest, cut = height, at
    spans, diagonals, leaf = [], [], n - 1
    for step in reversed(word[cut:] + word[:cut]):
        if step < 0:
            spans.append((leaf - 1, leaf))
            leaf -= 1
        else:
            spans.append((spans.pop()[0], spans.pop()[1]))
            diagonals.append(spans[-1])
    return tuple(diagonals[:-1])


def random_pair(n: int, seed: int, disjoint: bool = True) -> Puzzle:
    """Two uniform triangulations. With `disjoint`, drawn again until they share no diagonal."""
    rng = random.Random(f"{n} {seed}")
    while True:
        start, target = random_triangulation(n, rng), random_triangulation(n, rng)
        if not disjoint or set(start).isdisjoint(target):
            return Puzzle(n, start, target)


def wander(puzzle: Puzzle, moves: int, seed: int) -> Puzzle:
    """The puzzle after random permitted maze moves, none of which undoes the one before."""
    rng, position = random.Random(seed), Position(puzzle, Rule.MAZE)
    while len(position.history) < moves and not position.won:
        last = {flip.add for flip in position.history[-1:]}
        position.flip(rng.choice([d for d in position.permitted() if d not in last] or [*last]))
    return replace(puzzle, moves=tuple(flip.remove for flip in position.history))


def midgame(n: int, seed: int) -> Puzzle:
    return wander(game_puzzle(n, seed), 3 + seed % 18, seed)
