"""One object in three forms: vertex colours, Tait's edge colours and Heawood's signs.

Read the colours 0..3 as pairs of bits. An edge takes the exclusive or of its ends, which is 1, 2
or 3, and a triangle has all three (Tait, 1880). It is + if they run 3, 2, 1 in its turning order,
as they do for the corners 0, 1, 2, and - otherwise (Heawood, 1898).
"""

from collections.abc import Iterable, Mapping, Sequence

from flipwise.solver.correspondence.sphere import Sphere
from flipwise.solver.flips.model.puzzle import Triangle


def tait_colours(sphere: Sphere, colouring: Sequence[int]) -> tuple[int, ...]:
    return tuple(colouring[u] ^ colouring[v] for (u, v), _ in sphere.edges)


def sign_of(corners: Triangle, colouring: Sequence[int]) -> int:
    a, b, c = (colouring[v] for v in corners)
    return 1 if a ^ b == (b ^ c) % 3 + 1 else -1


def heawood_signs(sphere: Sphere, colouring: Sequence[int]) -> tuple[int, ...]:
    return tuple(sign_of(face.corners, colouring) for face in sphere.faces)


def colouring_of(n: int, signs: Mapping[Triangle, int]) -> tuple[int, ...]:
    """The colouring that the signs of a polygon's triangles stand for, up to renaming."""
    colours = [0] * (n - 1) + [1]
    for a, b, c in sorted(signs, key=lambda t: t[0] - t[2]):  # each has its longest side coloured
        colours[b] = colours[a] ^ (((colours[a] ^ colours[c]) - 1 - signs[a, b, c]) % 3 + 1)
    return canonical(colours)


def canonical(colouring: Iterable[int]) -> tuple[int, ...]:
    """Renamed so that the colours first appear in the order 0, 1, 2, 3."""
    names: dict[int, int] = {}
    return tuple(names.setdefault(colour, len(names)) for colour in colouring)
