"""Plain breadth-first search, straight from the rules. It shares nothing with the package."""

from functools import cache
from itertools import combinations, product


def flips(n, board):
    edges = board | {(v, v + 1) for v in range(n - 1)} | {(0, n - 1)}
    for a, b in board:
        c, d = (v for v in range(n) if {pair(a, v), pair(b, v)} <= edges)
        yield (a, b), (c, d), {pair(u, v) for u in (a, b) for v in (c, d)}


def pair(u, v):
    return (u, v) if u < v else (v, u)


def triangles(n, board):
    edges = board | {(v, v + 1) for v in range(n - 1)} | {(0, n - 1)}
    return [t for t in combinations(range(n), 3) if set(combinations(t, 2)) <= edges]


def maze_steps(n, white, board, red):
    for old, new, sides in flips(n, board):
        if old not in red:
            yield old, (board - {old} | {new}, red ^ ((sides & board) - white))


def steps(n, rule, start, board, marks):
    """`marks` are the red diagonals in the maze, and the positive triangles when signed."""
    if rule == "maze":
        yield from (state for _, state in maze_steps(n, start, board, marks))
        return
    for old, new, _ in flips(n, board):
        after = board - {old} | {new}
        gone, made = ({tuple(sorted((*d, v))) for v in e} for d, e in ((old, new), (new, old)))
        if rule == "free":
            yield after, marks
        elif gone <= marks:
            yield after, marks - gone
        elif not gone & marks:
            yield after, marks | made


@cache
def distances(n, start, rule, moves=()):
    """The fewest flips to each triangulation. `moves` are played first, under the maze rule."""
    start = frozenset(start)
    level = {(start, frozenset())}
    for move in moves:
        level = {dict(maze_steps(n, start, *level.pop()))[move]}
    if rule == "signed":
        cells = triangles(n, start)
        signs = product((0, 1), repeat=len(cells))
        level = {(start, frozenset(t for t, s in zip(cells, p, strict=True) if s)) for p in signs}
    found, seen, depth = {}, set(level), 0
    while level:
        for board, _ in level:
            found.setdefault(board, depth)
        level = {after for state in level for after in steps(n, rule, start, *state)} - seen
        seen |= level
        depth += 1
    return found


def triangulations(n):
    return sorted(
        tuple(sorted(t)) for t in distances(n, tuple((0, v) for v in range(2, n - 1)), "free")
    )
