"""What can be done with a sequence of flips without knowing its puzzle."""

from collections.abc import Sequence

from flipwise.solver.flips.model.puzzle import Diagonal, Flip


def reverse(flips: Sequence[Flip]) -> list[Flip]:
    return [flip.undo() for flip in reversed(flips)]


def without_undoing(flips: Sequence[Flip]) -> list[Flip]:
    """Drop each flip and its undoing where nothing between them used its two triangles."""
    kept: list[Flip | None] = []
    made: dict[Diagonal, list[int]] = {}
    replaced: dict[Diagonal, list[int]] = {}
    for flip in flips:
        at = made[flip.remove][-1] if made.get(flip.remove) else -1
        if at >= 0 and kept[at] == flip.undo():
            sides = (replaced[side][-1] for side in flip.sides() if replaced.get(side))
            if all(when < at for when in sides):
                kept[at] = None
                made[flip.remove].pop()
                replaced[flip.add].pop()
                continue
        made.setdefault(flip.add, []).append(len(kept))
        replaced.setdefault(flip.remove, []).append(len(kept))
        kept.append(flip)
    return [flip for flip in kept if flip is not None]
