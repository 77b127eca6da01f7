"""Listing the colourings in bulk, and ruling them out in groups."""

import random

import pytest

from flipwise.solver import Deadline, Rule, solve
from flipwise.solver.common.tiered import hurry
from flipwise.solver.flips import colourings
from flipwise.solver.flips.bounds import groups, groups_kernel
from flipwise.solver.flips.bounds.quads import all_quads
from flipwise.solver.flips.checking.evidence import four_colourings
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.model.game import game_puzzle
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.strategy import closing
from tests.support import rows


@pytest.mark.parametrize("by_sat", [0, 3])
def test_bulk_listing_agrees_with_sat_in_mid_game(monkeypatch, by_sat):
    with_red = 0
    for seed in range(40):
        position, rng = Position(game_puzzle(7 + seed % 9, seed), Rule.SIGNED), random.Random(seed)
        for _ in range(seed % 4):
            position.flip(rng.choice(position.permitted()))
        problem, lists = Problem.at(position), []
        for limit in (10**9, by_sat):
            monkeypatch.setattr(colourings, "_FOUND_BY_SAT", limit)
            lists.append(sorted(colourings.colourings(problem, Deadline())))
        assert lists[0] == lists[1]
        with_red += bool(problem.red and lists[0])
    assert with_red


def test_a_list_of_many_blocks_agrees_with_the_checker():
    puzzle = game_puzzle(30, 0)
    found = sorted(c for c in colourings.common_colourings(puzzle) if 3 in c)
    assert len(found) == 27_200
    assert found == sorted(four_colourings(30, {*puzzle.start, *puzzle.target}))


@pytest.mark.parametrize("size", [2, 64, 65, 150])
@pytest.mark.parametrize("compiled", [False, True])
def test_a_group_permits_exactly_what_some_member_does(monkeypatch, size, compiled):
    hurry()
    if not compiled:
        monkeypatch.setattr(groups, "mark", lambda _, *args: groups_kernel._mark_in_numpy(*args))
    rng, quads = random.Random(size), all_quads(20)
    # The last member alone four-colours many of them.
    group = [(*[0] * 8, *rng.choices(range(4), k=12)) for _ in range(size - 1)]
    group.append((0, 1, 2, 3) * 5)
    expected = {tuple(q) for c in group for q in quads.four_coloured(c).corners.T.tolist()}
    found = groups._four_coloured_by_any(quads, group, Deadline())
    assert {*map(tuple, found.corners.T.tolist())} == expected
    assert len(expected) < len(quads)


def test_colourings_that_wait_are_still_settled(monkeypatch):
    monkeypatch.setattr(closing, "_WORTH_DIVING", 0)
    monkeypatch.setattr(closing, "dive", lambda *args: None)
    cases = [row for row in rows("distances.jsonl") if "signed" in row][-25:]
    solutions = [solve(case, rule="signed") for case in cases]
    assert [(s.status, s.length) for s in solutions] == [("optimal", c["signed"]) for c in cases]
    assert any(s.to_json()["statistics"]["found_by"] == "search" for s in solutions)
