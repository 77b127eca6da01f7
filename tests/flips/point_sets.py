"""Point sets to test on, and slow, plain answers about them."""

import random
from itertools import combinations

from flipwise.solver.flips.model.geometry import hull_edges


def turn(p, q, r):
    return p[0] * (q[1] - r[1]) + q[0] * (r[1] - p[1]) + r[0] * (p[1] - q[1])


def cross(points, one, other):
    (p, q), (r, s) = ([points[v] for v in edge] for edge in (one, other))
    return turn(p, q, r) * turn(p, q, s) < 0 and turn(r, s, p) * turn(r, s, q) < 0


def points_on(points, edge):
    p, q = sorted(points[v] for v in edge)
    return [v for v, r in enumerate(points) if p < r < q and turn(p, q, r) == 0]


def is_empty(points, triangle):
    p, q, r = (points[v] for v in triangle)
    area = abs(turn(p, q, r))
    within = [
        s for s in points if abs(turn(p, q, s)) + abs(turn(q, r, s)) + abs(turn(r, p, s)) == area
    ]
    return area > 0 and len(within) == 3


def scattered(seed, n, side):
    """Points of a grid, not all on one line. For odd seeds, sheared far past a float's reach."""
    rng = random.Random(seed)
    points = [(0, 0)] * 3
    while not any(turn(points[0], points[1], r) for r in points):
        points = [divmod(cell, side) for cell in rng.sample(range(side * side), n)]
    if seed % 2:
        big = 10**18 // (2 * side)
        return [(big * x + (big - 1) * y, (big + 1) * x + big * y) for x, y in points]
    return points


def random_triangulation(points, seed):
    """Its inner edges."""
    edges = [e for e in combinations(range(len(points)), 2) if not points_on(points, e)]
    random.Random(seed).shuffle(edges)
    kept = []
    for edge in edges:
        if not any(cross(points, edge, other) for other in kept):
            kept.append(edge)
    return sorted(set(kept) - set(hull_edges(points)))
