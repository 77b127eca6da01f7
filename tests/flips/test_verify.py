import json
import random
from itertools import combinations

import pytest

from flipwise.solver import Deadline, InputError, OutOfTime, Puzzle, read_puzzle, verify
from tests.flips.point_sets import cross, points_on, random_triangulation, scattered
from tests.flips.test_reading_points import HULL, INSTANCE, OTHER, STAR

PENTAGON = {"start": "0-2, 0-3", "target": "1-3, 1-4"}
HEXAGON = {"start": "0-2, 0-3, 0-4", "target": "1-3, 1-5, 3-5"}
STEPS = [[[0, 2], [0, 4]], [[0, 3]]]


@pytest.mark.parametrize("seed", range(6))
def test_an_edge_flips_exactly_when_another_fits_in_its_place(seed):
    points = scattered(seed, 9, 4)
    start = edges = random_triangulation(points, seed)
    clear = [edge for edge in combinations(range(9), 2) if not points_on(points, edge)]
    played, rng = [], random.Random(seed)
    for _ in range(6):
        flips = {}
        for new in clear:
            if len(crossed := [edge for edge in edges if cross(points, edge, new)]) == 1:
                flips[crossed[0]] = new
        puzzle = Puzzle(9, start, edges, points=points)
        assert verify(puzzle, played).valid
        for edge in edges:
            verdict = verify(puzzle, [*played, (edge, flips.get(edge, edge))])
            assert verdict.move == (None if edge in flips else len(played) + 1)
            if edge not in flips:
                assert "not strictly convex" in verify(puzzle, [*played, edge]).reason
        played.append(rng.choice(sorted(flips)))
        edges = [flips[edge] if edge == played[-1] else edge for edge in edges]


@pytest.mark.parametrize(
    ("solution", "parallel"),
    [
        ({"steps": STEPS, "flips": [[0, 2], [0, 4], [0, 3]], "length": 2}, False),
        ("1. 0-2, 0-4\n2. 0-3\n2 steps, proved shortest (free rule, 3 flips in parallel)", False),
        *((STEPS, True), (json.dumps(STEPS), True), ("0-2, 0-4\n0-3", True)),
    ],
)
def test_parallel_steps(solution, parallel):
    verdict = verify(HEXAGON, solution, parallel=parallel)
    assert (verdict.valid, verdict.length, verdict.rule) == (True, 2, "free")
    assert verdict.to_json()["parallel"]


@pytest.mark.parametrize(
    ("solution", "reason"),
    [
        ({"steps": [[[0, 2]], [[0, 4], [0, 3]]]}, "0-3 shares a triangle with 0-4"),
        ({"steps": [[[0, 2], [1, 3]]]}, "1-3 shares a triangle with 0-2"),
        ({"steps": STEPS, "length": 3}, "but has 2 steps"),
        ({"steps": STEPS, "flips": [[0, 2], [0, 4]]}, "not those of its steps"),
        ({"steps": STEPS, "flips": [[0, 2], [0, 3], [0, 4]]}, "not those of its steps"),
    ],
)
def test_false_steps(solution, reason):
    assert reason in verify(HEXAGON, solution).reason


def test_steps_need_the_free_rule():
    with pytest.raises(InputError, match="defined for the free rule"):
        verify(HEXAGON, {"steps": STEPS}, rule="maze")


def test_a_cgshop_solution_is_followed_through_its_centre():
    instance = INSTANCE | {"triangulations": [HULL + STAR, HULL + OTHER]}
    solution = {"content_type": "CGSHOP2026_Solution", "instance_uid": "five"}
    for ways in ([[[[2, 4]]], []], [[], [[[1, 3]]]]):
        verdict = verify(instance, solution | {"flips": ways})
        assert (verdict.valid, verdict.length) == (True, 1)
    assert not verify(instance, solution | {"flips": [[[[2, 4]]], [[[1, 3]]]]}).valid
    with pytest.raises(InputError, match="of another puzzle"):
        verify(instance, solution | {"instance_uid": "six", "flips": [[], []]})


@pytest.mark.parametrize(
    ("parts", "moves", "reason"),
    [
        ({"position": "0-3, 1-3"}, "0-3", None),
        ({"position": "0-3, 1-3", "red": "1-3"}, "1-3", "1-3 is red"),
        ({"signs": "++-"}, "0-2, 0-3", None),
        ({"signs": "+++"}, "0-2, 0-3", "the triangles beside 0-3 have opposite signs"),
        ({"target_signs": "+-+"}, "0-2, 0-3", None),
        ({"target_signs": "+++"}, "0-2, 0-3", "wrong sign"),
        ({"signs": "--+", "target_signs": "+-+"}, "0-2, 0-3", "wrong sign"),
        ({"rule": "signed"}, "Starting signs: --+\n0-2, 0-3", None),
        ({"rule": "signed"}, "Starting signs: +++\n0-2, 0-3", "with the solution's own signs"),
        ({"signs": "++-"}, "Starting signs: --+\n0-2, 0-3", "a sign that the puzzle bars"),
        ({"forbid": "1-3"}, "0-2, 0-3", "gives the forbidden 1-3"),
        ({"keep": "0-3"}, "0-2, 0-3", "0-3 is to be kept"),
        ({"rule": "free"}, "0-3, 0-2, 2-4", None),
    ],
)
def test_every_part_of_a_puzzle_binds(parts, moves, reason):
    verdict = verify(PENTAGON | parts, moves)
    assert verdict.valid if reason is None else reason in verdict.reason


def test_warnings_reach_the_verdict():
    solution = {"flips": "0-3, 0-2, 2-4", "rule": "free", "lenght": 9}
    warnings = verify(PENTAGON | {"rule": "maze", "move": "0-2"}, solution).to_json()["warnings"]
    wanted = ("'moves'", "'length'", "names the maze rule")
    assert all(part in warning for part, warning in zip(wanted, warnings, strict=True))


def test_a_claim_of_impossibility_is_not_called_valid():
    with pytest.raises(InputError, match="no flips to replay"):
        verify(PENTAGON, {"status": "impossible", "flips": []})


def test_the_time_limit():
    there_and_back = [[0, 2], [1, 3]] * 1000 + [[0, 2], [0, 3]]
    assert verify(PENTAGON, there_and_back).valid
    with pytest.raises(OutOfTime):
        verify(PENTAGON, there_and_back, time_limit=Deadline(0))


def test_a_large_puzzle_may_take_more_moves():
    fan = [[0, v] for v in range(2, 399)]
    puzzle = read_puzzle({"start": fan, "target": fan})
    assert verify(puzzle, [(0, 2), (0, 2)] * 60_000, rule="free").move == 2
