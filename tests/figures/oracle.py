"""Brute force in exact arithmetic, and random figures to try it on."""

from fractions import Fraction
from itertools import combinations


def cross(o, p, q):
    return (p[0] - o[0]) * (q[1] - o[1]) - (p[1] - o[1]) * (q[0] - o[0])


def on(point, p, q):
    return cross(p, q, point) == 0 and min(p, q) <= point <= max(p, q)


def covered(p, q, segments):
    reached, goal = sorted((p, q))
    for a, b in segments:
        if a <= reached < b and cross(p, q, a) == 0 == cross(p, q, b):
            reached = b
    return reached >= goal


def brute_force(figure):
    """Each triangle's corners, with the sum of the numbers strictly inside it."""
    ends = [[tuple(map(Fraction, s[i : i + 2])) for i in (0, 2)] for s in figure["segments"]]
    segments = sorted(sorted(pair) for pair in ends if pair[0] != pair[1])
    points = set()
    for (p, q), (r, s) in combinations(segments, 2):
        before, after = cross(r, s, p), cross(r, s, q)
        if before != after:
            point = tuple(
                a + (b - a) * before / (before - after) for a, b in zip(p, q, strict=True)
            )
            if on(point, p, q) and on(point, r, s):
                points.add(point)
    joined = {pair for pair in combinations(sorted(points), 2) if covered(*pair, segments)}
    numbers = [
        (tuple(map(Fraction, n["at"])), Fraction(n["value"])) for n in figure.get("numbers", [])
    ]
    return {
        (p, q, r): sum(
            value
            for at, value in numbers
            if all(cross(a, b, at) * cross(p, q, r) > 0 for a, b in ((p, q), (q, r), (r, p)))
        )
        for p, q in joined
        for r in points
        if (q, r) in joined and (p, r) in joined and cross(p, q, r)
    }


def random_figure(random, strokes=7):
    """On a coarse grid, so that lines overlap, end on each other and meet many at a point."""
    size = random.choice((3, 4, 6))
    segments = [[6 * random.randint(0, size) for _ in range(4)] for _ in range(strokes)]
    if random.random() < 0.5:
        segments += triangle(-6, -6, 18 * size)
    for _ in range(random.randint(0, 2)):  # small parts, which may lie inside a region
        segments += triangle(random.randint(0, 6 * size), random.randint(0, 6 * size), 2)
    numbers = [
        {
            "at": [f"{random.randint(0, 6 * size) * n + n // 3}/{n}" for n in (1009, 1013)],
            "value": random.choice((random.randint(-9, 20), f"{random.randint(-5, 5)}/3")),
        }
        for _ in range(8)
    ]
    return {"segments": segments, "numbers": numbers}


def triangle(x, y, side):
    return [[x, y, x + side, y], [x + side, y, x, y + side], [x, y + side, x, y]]
