"""Merging two outlines along what they share, by Grant Trebbin's method."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

from flipwise.solver.common.errors import InputError, quote

Vertex = TypeVar("Vertex", bound=Hashable)


def merge_outlines(first: Sequence[Vertex], second: Sequence[Vertex]) -> list[Vertex]:
    """The outline of two regions together, in the direction of the first.

    Each outline lists its vertices in circular order, in either direction. They may share any
    number of edges, but at least one. Where they enclose a hole, the result reaches the hole's
    outline over a bridge that it walks both ways, until a later merge fills the hole.

    >>> merge_outlines(["a", "b", "e", "f"], ["b", "c", "d", "e"])
    ['f', 'a', 'b', 'c', 'd', 'e']
    """
    one, other = list(first), list(second)
    for outline in (one, other):
        if len(outline) < 3:
            raise InputError(f"the outline {quote(outline)} needs at least three vertices")
    for turned in (other, other[::-1]):
        if (merged := join_outlines(one, turned)) is not None:
            return merged
    raise InputError(f"the outlines {quote(one)} and {quote(other)} share no edge")


def join_outlines(first: list[Vertex], second: list[Vertex]) -> list[Vertex] | None:
    """Merge outlines of the same direction, or give None if they share no edge."""
    backwards = {(v, second[j - 1]): j for j, v in enumerate(second)}
    for i in (*range(1, len(first)), 0):
        j = backwards.get((first[i - 1], first[i]))
        if j is not None:
            # Each is rotated until the shared edge comes last, and loses its last vertex.
            return unfold(first[i + 1 :] + first[:i] + second[j + 1 :] + second[:j])
    return None


def unfold(outline: list[Vertex]) -> list[Vertex]:
    """Replace `g h g` by `g` until no fold is left, also where the outline closes."""
    kept: list[Vertex] = []
    for vertex in outline:
        if len(kept) > 1 and kept[-2] == vertex:
            kept.pop()
        else:
            kept.append(vertex)
    start, end = 0, len(kept)
    while end - start > 2 and (kept[end - 2] == kept[start] or kept[end - 1] == kept[start + 1]):
        start, end = (start + 1, end - 1) if kept[end - 2] == kept[start] else (start + 2, end)
    return kept[start:end] if end - start > 2 else []
