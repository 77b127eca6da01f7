"""Replay a flip sequence against the rules as they are stated.

The engines track diagonals and wild marks. This checker tracks triangles instead: their signs
under the signed rule, and the game's three colours under the maze rule.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import Diagonal, Flip, Puzzle, Triangle, triangles


@dataclass(frozen=True)
class Replay:
    """`reason` is None for a permitted sequence that ends at the target."""

    reason: str | None = None
    move: int | None = None  # the first move that is not permitted, from 1
    signs: dict[Triangle, int] | None = None  # starting signs that permit the sequence
    colouring: tuple[int, ...] | None = None
    board: dict[Diagonal, str] = field(default_factory=dict)  # at the end, with the game's colours
    flips: list[Flip] = field(default_factory=list)  # all of them, the puzzle's own included


class _Signs:
    """Signs as far as the flips have forced them: each is a starting sign, or its opposite."""

    def __init__(self, start: list[Triangle]) -> None:
        self.start = start
        self.of = {triangle: (index, 1) for index, triangle in enumerate(start)}
        self.tied = [(index, 1) for index in range(len(start))]

    def resolve(self, index: int, sign: int) -> tuple[int, int]:
        while self.tied[index][0] != index:
            parent, step = self.tied[index]
            above, further = self.tied[parent]
            self.tied[index] = (above, step * further)
            index, sign = above, sign * step * further
        return index, sign

    def flip(self, old: list[Triangle], new: list[Triangle]) -> bool:
        (i, s), (j, t) = (self.resolve(*self.of.pop(triangle)) for triangle in old)
        if i == j and s != t:
            return False
        self.tied[j] = (i, s * t)
        self.of.update(dict.fromkeys(new, (i, -s)))
        return True

    def starting(self) -> dict[Triangle, int]:
        return {triangle: self.resolve(i, 1)[1] for i, triangle in enumerate(self.start)}


def replay(puzzle: Puzzle, moves: Iterable[tuple[Diagonal, Diagonal | None]], rule: Rule) -> Replay:
    """Play the puzzle's own moves and then these, which are numbered from 1."""
    label = puzzle.label
    start = triangles(puzzle.n, puzzle.start)
    beside: dict[Diagonal, set[Triangle]] = {}
    for triangle in start:
        for edge in combinations(triangle, 2):
            beside.setdefault(edge, set()).add(triangle)
    white = set(puzzle.start)
    colours = dict.fromkeys(puzzle.start, "white")
    reddened: dict[Diagonal, Diagonal] = {}
    signs: _Signs | None = _Signs(start)
    flips = []
    played = [*((diagonal, None) for diagonal in puzzle.moves), *moves]
    for number, (remove, claimed) in enumerate(played, 1 - len(puzzle.moves)):
        if remove not in colours:
            what = "a side of the polygon" if remove in beside else "not on the board"
            return Replay(f"{label(remove)} is {what}", number)
        old = sorted(beside.pop(remove))
        c, d = sorted({*old[0], *old[1]} - {*remove})
        if claimed is not None and claimed != (c, d):
            gives = f"gives {label((c, d))}, not {label(claimed)}"
            return Replay(f"flipping {label(remove)} {gives}", number)
        if colours.pop(remove) == "red" and rule is Rule.MAZE:
            cause = label(reddened[remove])
            return Replay(f"{label(remove)} is red, since the flip of {cause} beside it", number)
        new = [(x, y, z) for x, y, z in (sorted((c, d, end)) for end in remove)]
        if signs is not None and not signs.flip(old, new):
            if rule is Rule.SIGNED:
                why = "have opposite signs, whichever starting signs permit the earlier moves"
                return Replay(f"the triangles beside {label(remove)} {why}", number)
            signs = None
        for edge in combinations(sorted((c, d, *remove)), 2):
            if edge != remove:
                beside[edge] = beside.get(edge, set()) - {*old} | {t for t in new if {*edge} < {*t}}
            if colours.get(edge) == "green":
                colours[edge], reddened[edge] = "red", remove
            elif colours.get(edge) == "red":
                colours[edge] = "green"
        colours[c, d] = "white" if (c, d) in white else "green"
        flips.append(Flip(remove, (c, d)))
    if missing := sorted(set(puzzle.target) - colours.keys()):
        listed = ", ".join(map(label, missing[:5])) + (", ..." if len(missing) > 5 else "")
        short = f"the sequence stops short of the target, without {listed}"
        return Replay(short, board=colours, flips=flips)
    if signs is None or rule is Rule.FREE:
        return Replay(board=colours, flips=flips)
    starting = signs.starting()
    return Replay(None, None, starting, colouring_of(puzzle.n, starting), colours, flips)


def colouring_of(n: int, signs: dict[Triangle, int]) -> tuple[int, ...]:
    """The 4-colouring in which neighbouring triangles of equal sign show four colours."""
    colours = {0: 0, n - 1: 1}
    for a, b, c in sorted(signs, key=lambda triangle: triangle[0] - triangle[2]):
        colours[b] = next(
            colour
            for colour in range(4)
            if colour not in (colours[a], colours[c])
            and sign_of((colours[a], colour, colours[c])) == signs[a, b, c]
        )
    return tuple(colours[v] for v in range(n))


def sign_of(colours: Sequence[int]) -> int:
    """A triangle's sign from its three colours in order: the parity of them and the fourth."""
    four = (*colours, 6 - sum(colours))
    return -1 if sum(x > y for x, y in combinations(four, 2)) % 2 else 1
