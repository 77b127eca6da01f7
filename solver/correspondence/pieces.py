"""Fill a planar graph up to a triangulation, and cut that apart at its separating triangles.

Picture each triangle of the graph, face or not, as a wall with two sides. Around an edge the walls
stand in the order of their third vertices, and two sides that face each other across a gap belong
to the same piece. Joining those gives every piece with its faces, in one pass.
"""

from itertools import pairwise

from networkx.algorithms.planar_drawing import triangulate_embedding
from networkx.utils import UnionFind

from flipwise.solver.colouring.embedding import Embedding
from flipwise.solver.common.deadline import Deadline

Face = tuple[int, int, int]  # corners in turning order, the least first


def triangulate(embedding: Embedding) -> Embedding:
    """Add edges, but no vertices and no parallel edges, until each face is a triangle."""
    return triangulate_embedding(embedding, fully_triangulate=True)[0]


def split(triangulation: Embedding, deadline: Deadline) -> list[list[Face]]:
    """The faces of each piece. Each piece after the first shares a face with an earlier one."""
    turn = {
        u: {w: i for i, w in enumerate(triangulation.neighbors_cw_order(u))} for u in triangulation
    }
    sides = UnionFind()
    for u, v in triangulation.edges():
        deadline.check()
        if u < v:
            thirds = turn[u].keys() & turn[v].keys()
            order = sorted(((turn[u][w] - turn[u][v]) % len(turn[u]), w) for w in thirds)
            for (_, near), (_, far) in pairwise(order):
                sides.union(_face(u, v, near), _face(v, u, far))
    pieces = sorted((sorted(faces) for faces in sides.to_sets()), key=lambda p: (-len(p), p))
    piece_of = {face: i for i, faces in enumerate(pieces) for face in faces}
    queue, seen = [0], {0}
    for i in queue:
        for a, b, c in pieces[i]:
            if (j := piece_of.get((a, c, b), i)) not in seen:
                seen.add(j)
                queue.append(j)
    return [pieces[i] for i in queue]


def _face(a: int, b: int, c: int) -> Face:
    return min((a, b, c), (b, c, a), (c, a, b))
