"""Tutte's barycentric drawing of a connected plane graph, which has no crossings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

Points = NDArray[np.float64]  # a row (x, y) each
Indices = NDArray[np.intp]


class Mesh(NamedTuple):
    """Triangles that hold a graph. The graph's own vertices are the first of the points."""

    points: Points
    triangles: Indices
    free: Indices  # the points that are not pinned


def ring(count: int) -> Points:
    """The corners of a regular polygon on the unit circle, counterclockwise."""
    angles = 2 * np.pi * np.arange(count) / max(count, 1)
    return np.stack([np.sin(angles), -np.cos(angles)], axis=1)


def tutte_layout(n: int, faces: Sequence[Sequence[int]], line_all: bool = False) -> Mesh:
    """Pin the last face to a circle, and put every other point at the mean of its neighbours.

    Each face is a walk among the vertices 0..n-1 with the face on its left. Unseen points give each
    long face a hub. They also line each face that meets a vertex twice or, with `line_all`, every
    face, which leaves the outline free to follow the graph's own shape.
    """
    listed = []
    for number, walk in enumerate(faces, 1):
        face = list(walk)
        if line_all or len(set(walk)) < len(walk):
            face = list(range(n, n + len(walk)))
            n += len(walk)
            for i, v in enumerate(walk):
                listed += [[walk[i - 1], v, face[i - 1]], [v, face[i], face[i - 1]]]
        if number == len(faces):
            outer = face
        elif len(face) == 3:
            listed.append(face)
        else:
            listed += [[face[i - 1], v, n] for i, v in enumerate(face)]
            n += 1
    triangles, points = np.array(listed), np.zeros((n, 2))
    points[outer[::-1]] = ring(len(outer))
    free = np.setdiff1d(np.arange(n), outer)
    links = (triangles.ravel(), np.roll(triangles, 1, axis=1).ravel())
    adjacency = sparse.csr_array((np.ones(triangles.size), links), shape=(n, n))
    laplacian = (sparse.diags_array(adjacency.sum(axis=1)) - adjacency)[free]
    if len(free):
        points[free] = spsolve(laplacian[:, free].tocsc(), -(laplacian @ points))
    return Mesh(points, triangles, free)
