import json

import pytest

from flipwise.solver import Puzzle, certify, read_puzzle, solve, verify
from flipwise.solver.flips.spaces import points
from tests.flips.point_sets import breadth_first
from tests.support import ROOT, rows


def puzzle_of(row):
    return read_puzzle({key: row[key] for key in ("points", "start", "target")})


@pytest.mark.parametrize("measure", ["flips", "parallel"])
@pytest.mark.parametrize("row", rows("point-sets.jsonl"))
def test_reference_distances_are_proved_and_certified(row, measure):
    solution = solve(puzzle := puzzle_of(row), parallel=measure == "parallel")
    assert solution.length == solution.lower_bound == row[measure]
    verdict = verify(puzzle, solution.to_json(), certificate=certify(solution))
    assert verdict.valid and verdict.lower_bound == row[measure]


def test_a_shortest_way_may_remove_a_shared_edge():
    """Two chains that bulge towards each other, and a point beyond that sees them all."""
    chain = [(10 * k, 100 + k * (k - 6)) for k in range(7)]
    places = [*chain, *((x, -y) for x, y in chain), (80, 0)]
    shared = [(k, k + 1) for k in (*range(6), *range(7, 13))] + [(6, 13)]
    shared += [(first, first + k) for first in (0, 7) for k in range(2, 6)]
    start = [(0, k) for k in range(8, 14)] + [(k, 13) for k in range(1, 6)]
    target = [(k, 7) for k in range(1, 7)] + [(6, k) for k in range(8, 13)]
    ends = 15, shared + start, shared + target
    free, kept = (
        solve(Puzzle(*ends, points=places)),
        solve(Puzzle(*ends, points=places, keep=shared)),
    )
    assert (free.status, kept.status, kept.length) == ("optimal", "optimal", 36)
    assert free.length == 24 and (6, 13) in {flip.remove for flip in free.flips}


def test_past_the_tables_there_is_a_sequence_and_a_true_bound(monkeypatch):
    monkeypatch.setattr(points, "MAX_TABLED_POINTS", 5)
    solution = solve((ROOT / "examples" / "eight-points.json").read_text())
    assert solution.lower_bound < breadth_first(solution.puzzle) <= solution.length
    assert solution.statistics["stopped_by"] == "size limit"


def test_published_distances(public):
    for line in (public / "points" / "astar.jsonl").read_text().splitlines()[::12]:
        solution = solve(puzzle_of(row := json.loads(line)))
        assert row.get("at_least", 0) <= solution.lower_bound == solution.length
        assert solution.length == row.get("distance", solution.length)
