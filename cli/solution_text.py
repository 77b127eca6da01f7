"""A solution in prose. `verify` reads all of it back: see `flips/reading/typed_moves.py`."""

from collections.abc import Iterator, Mapping, Sequence

from flipwise.cli.console import plural
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import Flip, Puzzle, Triangle
from flipwise.solver.flips.model.rotations import Rotation, rotations
from flipwise.solver.flips.reading.signs import write_signs


def solution_lines(
    puzzle: Puzzle,
    rule: Rule,
    flips: Sequence[Flip],
    lower_bound: int,
    signs: Mapping[Triangle, int] | None = None,
    steps: Sequence[Sequence[Flip]] | None = None,
) -> Iterator[str]:
    """The signs under the signed rule, a line for each flip or parallel step, and the verdict."""
    if rule is Rule.SIGNED and signs:
        yield f"Starting signs: {write_signs(puzzle, signs.items())}"
    turns, done = rotations(puzzle, flips), 0
    for number, step in enumerate([[flip] for flip in flips] if steps is None else steps, 1):
        moves = ", ".join(f"{puzzle.label(old)} -> {puzzle.label(new)}" for old, new in step)
        in_trees = _in_trees(turns[done : done + len(step)]) if turns else ""
        yield f"{number:>3}. {moves}{in_trees}"
        done += len(step)
    length, unit = (len(flips), "flip") if steps is None else (len(steps), "step")
    short = f"not proved shortest: at least {lower_bound:,} are needed"
    in_parallel = "" if steps is None else f", {plural(len(flips), 'flip')} in parallel"
    verdict = "proved shortest" if length == lower_bound else short
    yield f"{plural(length, unit)}, {verdict} ({rule} rule{in_parallel})"


def _in_trees(turns: Sequence[Rotation]) -> str:
    words = " and ".join(f"{turn.direction} at {'..'.join(turn.leaves)}" for turn in turns)
    return f"  rotate {words}" + (f": {turns[-1].tree}" if turns[-1].tree else "")
