"""One name for all the rotations and reflections of a pair of triangulations."""

from collections.abc import Sequence

from flipwise.solver.flips.model.puzzle import Diagonal, ordered

Pair = tuple[tuple[Diagonal, ...], tuple[Diagonal, ...]]


def least_image(start: Sequence[Diagonal], target: Sequence[Diagonal]) -> Pair:
    """Two pairs give the same result exactly when one symmetry maps one to the other."""
    n = len(start) + 3

    def image(diagonals: Sequence[Diagonal], zero: int, way: int) -> tuple[Diagonal, ...]:
        moved = (ordered((a - zero) * way % n, (b - zero) * way % n) for a, b in diagonals)
        return tuple(sorted(moved))

    # The least image holds the diagonal 0-2, so its vertex 0 lies beside an ear.
    ears = set(range(n)).difference(*start)
    turns = [(ear - way, way) for ear in ears for way in (1, -1)]
    return min((image(start, *turn), image(target, *turn)) for turn in turns)
