"""The Triangle Game.

The two methods are compared in one process on a triangular grid of 25 cells, given as regions:
each reads the figure and lists every triangle, and each is timed at its best of several runs.
The other rows time the whole `flipwise triangles --count-only --json` process on segments. Grids
have a 1 in every region. Counts are compared with the formula of Project Euler 163 and with
OEIS A006600. Growth is shown at ten times the regions, and at ten times the side.
"""

import json
import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from benchmarks.harness import Process, Row, run_flipwise, timed
from flipwise.solver import Deadline, triangles
from flipwise.solver.figures.reading.figure import read_figure
from flipwise.solver.figures.reference import explain_figure


def grid_regions(side: int) -> dict[str, Any]:
    """A triangular grid as regions and lines, with the values 1, 2, 3 and so on."""
    cells = [[(i, j), (i + 1, j), (i, j + 1)] for i in range(side) for j in range(side - i)]
    cells += [
        [(i + 1, j), (i + 1, j + 1), (i, j + 1)] for i in range(side) for j in range(side - i - 1)
    ]
    lines = []
    for k in range(side - 1):
        steps = range(side - k + 1)
        lines += [[(k, t) for t in steps], [(t, k) for t in steps]]
        lines.append([(t, side - k - t) for t in steps])
    return {
        "regions": [
            {"id": number, "value": number, "vertices": [f"{i}.{j}." for i, j in cell]}
            for number, cell in enumerate(cells, 1)
        ],
        "lines": [[f"{i}.{j}." for i, j in line] for line in lines],
    }


def median_grid(side: int, numbers: bool = True) -> dict[str, Any]:
    """A triangular grid with every cell's medians, sheared to have whole coordinates."""
    n, segments = 18 * side, []
    for k in range(0, n, 18):
        segments += [[k, 0, k, n - k], [0, k, n - k, k], [n - k, 0, 0, n - k]]
    for k in range(18, 2 * n, 18):  # one family of medians, then its two rotations
        ends = [(k // 2, 0), (0, k) if k <= n else (k - n, 2 * n - k)]
        for _ in range(3):
            segments.append([*ends[0], *ends[1]])
            ends = [(y, n - x - y) for x, y in ends]
    spots = [(2, 5), (5, 2), (2, 11), (11, 2), (5, 11), (11, 5)]
    spots += [(18 - x, 18 - y) for x, y in spots]
    cells = [(x, y) for x in range(0, n, 18) for y in range(0, n - x, 18)] if numbers else []
    places = [[x + dx, y + dy] for x, y in cells for dx, dy in spots if x + dx + y + dy < n]
    return {"segments": segments, "numbers": [{"at": at, "value": 1} for at in places]}


def median_grid_count(n: int) -> int:
    """The closed form for Project Euler 163."""
    periodic = -345 * (n % 2) - 320 * (n % 3) - 90 * (n % 4) - 288 * ((n**3 - n**2 + n) % 5)
    return (1678 * n**3 + 3117 * n**2 + 88 * n + periodic) // 240


def polygon(n: int, digits: int = 17, radius: float = 1.0) -> dict[str, Any]:
    """A regular polygon with all its diagonals."""
    angles = [2 * math.pi * k / n for k in range(n)]
    corners = [[round(radius * f(angle), digits) for f in (math.cos, math.sin)] for angle in angles]
    return {"segments": [p + q for p, q in combinations(corners, 2)]}


def _count(figure: dict[str, Any], expected: int) -> Process:
    rows = [",".join(map(str, segment)) for segment in figure["segments"]]
    rows += [f"{n['at'][0]},{n['at'][1]},{n['value']}" for n in figure.get("numbers", [])]
    options = "--count-only", "--json", "--time-limit", 150
    done = run_flipwise("triangles", "-", *options, stdin="\n".join(rows).encode())
    if done.code or json.loads(done.output)["count"] != expected:
        raise RuntimeError(f"expected {expected} triangles, not {done.output!r}")
    return done


def _cost(done: Process) -> str:
    return f"{done.seconds:.2f} s, {done.megabytes:.0f} MB"


def _against_reference(quick: bool) -> Row:
    cells = grid_regions(5)

    def reference() -> object:
        return explain_figure(read_figure(cells, None, Deadline()), Deadline()).sum

    slow, total = min(timed(reference) for _ in range(1 if quick else 3))
    fast, same = min(timed(lambda: triangles(cells).sum) for _ in range(200))
    if total != same:
        raise RuntimeError(f"the two methods give {total} and {same}")
    return Row(
        "Triangular grid of 25 cells, default method",
        f"{fast * 1000:.2f} ms",
        f"reference method {slow:.2f} s: {slow / fast:,.0f} times faster",
        "1,000 times",
        slow / fast >= 1000,
    )


def run(quick: bool) -> Iterator[Row]:
    usual = _count(median_grid(36), 343_047)
    work = "Side-36 grid with medians (343,047 triangles), count and sum"
    yield Row(work, _cost(usual), "", "3 s", usual.seconds <= 3)
    done = _count(polygon(30), 1_410_350)
    work = "Regular 30-gon with all diagonals (1,410,350 triangles), from floats"
    yield Row(work, _cost(done), "", "10 s, 1 GB", done.seconds <= 10 and done.megabytes <= 1000)

    for side, grown in [(114, "regions")] if quick else [(114, "regions"), (360, "side")]:
        count = median_grid_count(side)
        done = _count(median_grid(side), count)
        yield Row(
            f"Ten times the {grown}: side-{side} grid with medians ({count:,} triangles)",
            _cost(done),
            f"{done.seconds / usual.seconds:.1f} times as long as side 36, "
            f"for {count / 343_047:,.0f} times the triangles",
        )
    # Last, since a child's peak memory starts from what its parent holds.
    yield _against_reference(quick)
