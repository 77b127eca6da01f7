"""The two obvious ways to a shortest flip sequence. Neither uses any engine of flipwise."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from itertools import combinations, count

from flipwise.solver.flips.model.puzzle import Diagonal, Puzzle, polygon_sides

State = tuple[int, int, int]  # bit sets of diagonals: those present, the red ones, the wild ones


def textbook_sat(puzzle: Puzzle, rule: str) -> int:
    """Diagonal and flip variables for each step, one flip a step, CaDiCaL, rising horizons.

    The formula grows a step at a time in one incremental solver, from the number of missing
    diagonals on.
    """
    from pysat.card import CardEnc, EncType
    from pysat.formula import IDPool
    from pysat.solvers import Cadical195

    n, pool, solver = puzzle.n, IDPool(), Cadical195()
    sides = set(polygon_sides(n))
    diagonals = [d for d in combinations(range(n), 2) if d not in sides]
    coloured = [d for d in diagonals if rule == "maze" and d not in puzzle.start]
    add = solver.add_clause

    def var(*name: object) -> int:
        return pool.id(name)

    def differ(edge: Diagonal, *unless: int) -> None:
        for c in range(4) if rule == "signed" else ():
            add([*unless, -var("colour", edge[0], c), -var("colour", edge[1], c)])

    for v in range(n):
        add([var("colour", v, c) for c in range(4)])
    solver.append_formula([[var("colour", 0, 0)], [var("colour", 1, 1)]])
    for edge in (*sides, *puzzle.start):
        differ(edge)
    for d in diagonals:
        add([var("has", 0, d) if d in puzzle.start else -var("has", 0, d)])
        add([-var("red", 0, d)])
    for t in count():
        goal = [var("has", t, d) for d in puzzle.target]
        if t >= len(set(puzzle.target) - set(puzzle.start)) and solver.solve(goal):
            return t
        causes = {(kind, d): [] for kind in ("out", "in", "side") for d in diagonals}
        for a, b, c, d in combinations(range(n), 4):
            rim = [e for e in ((a, b), (b, c), (c, d), (a, d)) if e not in sides]
            for old, new in (((a, c), (b, d)), ((b, d), (a, c))):
                flip = var("flip", t, old, new)
                for kind, e in (("out", old), ("in", new), *(("side", e) for e in rim)):
                    add([-flip, var(kind, t, e)])
                    causes[kind, e].append(flip)
        for (kind, d), flips in causes.items():
            add([-var(kind, t, d), *flips])
        outs = [var("out", t, d) for d in diagonals]
        solver.append_formula(CardEnc.equals(outs, 1, vpool=pool, encoding=EncType.seqcounter))
        for d in diagonals:
            now, then = var("has", t, d), var("has", t + 1, d)
            out, into, side = (var(kind, t, d) for kind in ("out", "in", "side"))
            solver.append_formula([[-out, now], [-out, -then], [-into, then], [-side, now]])
            solver.append_formula([[-now, then, out], [now, -then, into]])
            differ(d, -then)
        for d in coloured:
            now, then, side = var("red", t, d), var("red", t + 1, d), var("side", t, d)
            solver.append_formula([[-now, -var("out", t, d)], [-side, -now, -then]])
            solver.append_formula([[-side, now, then], [side, -now, then], [side, now, -then]])
    raise AssertionError


def bidirectional_bfs(puzzle: Puzzle, rule: str) -> int:
    """Whole levels from the smaller end. Diagonals not yet flipped from either end are wild."""
    n = puzzle.n
    bit = [[1 << min(a, b) * n + max(a, b) for b in range(n)] for a in range(n)]
    start, target = (sum(bit[a][b] for a, b in end) for end in (puzzle.start, puzzle.target))
    always_wild = {"free": -1, "signed": 0, "maze": start}[rule]

    def successors(present: int, red: int, wild: int) -> Iterator[State]:
        near, edges, rest = [1 << (v - 1) % n | 1 << (v + 1) % n for v in range(n)], [], present
        while rest:
            a, b = divmod(rest.bit_length() - 1, n)
            rest ^= bit[a][b]
            near[a] |= 1 << b
            near[b] |= 1 << a
            edges.append((a, b))
        for a, b in edges:
            if not red & bit[a][b]:
                apexes = near[a] & near[b]
                c, d = apexes.bit_length() - 1, (apexes & -apexes).bit_length() - 1
                rim = (bit[a][c] | bit[a][d] | bit[b][c] | bit[b][d]) & present & ~wild
                wilder = wild & ~bit[a][b] | bit[c][d] & always_wild
                yield present ^ bit[a][b] ^ bit[c][d], red ^ rim, wilder

    levels = [[(start, 0, start)], [(target, 0, target)]]
    seen = [{start: {(0, start)}}, {target: {(0, target)}}]
    for flips in count(1) if start != target else ():
        side = len(levels[1]) < len(levels[0])
        level, levels[side] = levels[side], []
        for state in level:
            for present, red, wild in successors(*state):
                if any(not (red ^ r) & ~(wild | w) for r, w in seen[not side].get(present, ())):
                    return flips
                if (red, wild) not in (known := seen[side].setdefault(present, set())):
                    known.add((red, wild))
                    levels[side].append((present, red, wild))
    return 0


def _timed(baseline: Callable[[Puzzle, str], int], puzzle: Puzzle, rule: str) -> tuple[float, int]:
    began = time.perf_counter()
    length = baseline(puzzle, rule)
    return time.perf_counter() - began, length


def run_baseline(
    baseline: Callable[[Puzzle, str], int], puzzle: Puzzle, rule: str, limit: float
) -> tuple[float, int | None]:
    """Its time and its answer, in a process of its own; the limit and None if that came first."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(textbook_sat, (Puzzle(4, ((0, 2),), ((1, 3),)), "free"))  # imports are not timed
        try:
            return pool.apply_async(_timed, (baseline, puzzle, rule)).get(limit)
        except multiprocessing.TimeoutError:
            return limit, None
