"""Two triangulations of a polygon, glued along its sides into a triangulation of the sphere.

A diagonal that both have becomes two parallel edges, one in each half. Seen from outside the
sphere, the start's triangles turn with the polygon's numbering and the target's against it.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from flipwise.solver.flips.model.puzzle import Puzzle, polygon_sides, triangles

Half = Literal["start", "target"]


class SphereEdge(NamedTuple):
    ends: tuple[int, int]
    part: Literal["side", "start", "target"]


class Face(NamedTuple):
    """Edge `edges[i]` of the sphere leads from `corners[i]` to the next corner."""

    corners: tuple[int, int, int]
    edges: tuple[int, int, int]
    half: Half


@dataclass(frozen=True)
class Sphere:
    n: int
    edges: tuple[SphereEdge, ...]
    faces: tuple[Face, ...]


def glue(puzzle: Puzzle) -> Sphere:
    n = puzzle.n
    edges = [SphereEdge(side, "side") for side in polygon_sides(n)]
    sides, faces = {edge.ends: i for i, edge in enumerate(edges)}, []
    halves: tuple[Half, Half] = ("start", "target")
    for half, diagonals in zip(halves, (puzzle.start, puzzle.target), strict=True):
        number = sides | {d: i for i, d in enumerate(sorted(diagonals), len(edges))}
        edges += [SphereEdge(d, half) for d in sorted(diagonals)]
        for a, b, c in triangles(n, diagonals):
            ab, bc, ac = number[a, b], number[b, c], number[a, c]
            if half == "start":
                faces.append(Face((a, b, c), (ab, bc, ac), half))
            else:
                faces.append(Face((a, c, b), (ac, bc, ab), half))
    return Sphere(n, tuple(edges), tuple(faces))
