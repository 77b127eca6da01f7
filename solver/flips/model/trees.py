"""A polygon's triangulations as binary trees, written the way the user wrote theirs.

Leaf `i` is the side from vertex `i` to `i + 1`. The inner node that spans the leaves from `a` up
to `b` is the diagonal `a-b`, and the root is the side that closes the polygon.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

Span = tuple[int, int]


class Rotation(NamedTuple):
    """A flip in the words of trees. A right rotation turns `((A B) C)` into `(A (B C))`."""

    direction: Literal["left", "right"]
    first: str  # the first and last leaf of the subtree that turns
    last: str
    tree: str  # the whole tree afterwards

    def to_json(self) -> dict[str, object]:
        return {"direction": self.direction, "leaves": [self.first, self.last], "tree": self.tree}


@dataclass(frozen=True)
class TreeStyle:
    """A notation, and the leaves as they are written in it."""

    leaves: tuple[str, ...]
    brackets: str = "()"
    separator: str = ","
    bracketed_root: bool = True
    ending: str = ""
    dyck: bool = False  # then `(A)B` is the node with subtrees A and B, and a leaf is nothing

    def write(self, diagonals: Iterable[Span]) -> str:
        count, (opening, closing) = len(self.leaves), self.brackets
        opened, closed = [0] * count, [0] * (count + 1)
        for a, b in (*diagonals, *[(0, count)] * (self.bracketed_root or self.dyck)):
            opened[a] += 1
            closed[b] += 1
        if self.dyck:
            return closing.join(opening * times for times in opened) + self.ending
        parts = (
            f"{opening * opened[at]}{leaf}{closing * closed[at + 1]}"
            for at, leaf in enumerate(self.leaves)
        )
        return self.separator.join(parts) + self.ending

    def rotations(
        self, diagonals: Iterable[Span], flips: Iterable[tuple[Span, Span]]
    ) -> Iterator[Rotation]:
        """What each flip does to the tree with these diagonals."""
        present = set(diagonals)
        named = len(set(self.leaves) - {""}) == len(self.leaves)
        names = self.leaves if named else [str(at + 1) for at in range(len(self.leaves))]
        for remove, add in flips:
            present ^= {remove, add}
            first, last = names[min(*remove, *add)], names[max(*remove, *add) - 1]
            yield Rotation("right" if remove < add else "left", first, last, self.write(present))
