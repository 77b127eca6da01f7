"""The three rules in plain Python, straight from their definitions, with no symmetry."""

from collections import Counter
from itertools import combinations, product


def triangulations(a, b):
    if b - a < 2:
        return [frozenset()]
    return [
        left | right | {(x, y) for x, y in ((a, apex), (apex, b)) if y - x > 1}
        for apex in range(a + 1, b)
        for left, right in product(triangulations(a, apex), triangulations(apex, b))
    ]


def triangles(n, diagonals):
    edges = diagonals | {(v, v + 1) for v in range(n - 1)} | {(0, n - 1)}
    return [t for t in combinations(range(n), 3) if set(combinations(t, 2)) <= edges]


class Polygon:
    def __init__(self, n):
        self.all = triangulations(0, n - 1)
        self.triangles = {t: triangles(n, t) for t in self.all}
        self.flips = {t: [self._flip(t, d) for d in t] for t in self.all}

    def _flip(self, diagonals, old):
        beside = [t for t in self.triangles[diagonals] if set(old) < set(t)]
        new = tuple(sorted(set(beside[0]) ^ set(beside[1])))
        return old, new, diagonals - {old} | {new}, beside

    def free(self, start):
        return _search([(start, None)], lambda t, _: [(f[2], None) for f in self.flips[t]])

    def signed(self, start):
        def moves(diagonals, plus):
            for old, new, after, (one, other) in self.flips[diagonals]:
                if one in plus and other in plus:
                    yield after, plus - {one, other}
                elif one not in plus and other not in plus:
                    yield after, plus | {tuple(sorted((*new, v))) for v in old}

        own = self.triangles[start]
        signs = [frozenset(c) for k in range(len(own) + 1) for c in combinations(own, k)]
        return _search([(start, plus) for plus in signs], moves)

    def maze_states(self, start):
        states = set()
        self.maze(start, states)
        return states

    def maze(self, start, seen=None):
        def moves(diagonals, red):
            for old, new, after, _ in self.flips[diagonals]:
                if old not in red:
                    sides = {tuple(sorted(side)) for side in product(old, new)}
                    yield after, red ^ (sides & (after - start))

        return _search([(start, frozenset())], moves, seen)

    def histogram(self, rule):
        counts = Counter(d for start in self.all for d in getattr(self, rule)(start).values())
        return tuple(counts[d] for d in range(max(counts) + 1))


def _search(frontier, moves, seen=None):
    seen, distances, level = set() if seen is None else seen, {}, 0
    while frontier:
        seen.update(frontier)
        for diagonals, _ in frontier:
            distances.setdefault(diagonals, level)
        frontier = {after for state in frontier for after in moves(*state)} - seen
        level += 1
    return distances
