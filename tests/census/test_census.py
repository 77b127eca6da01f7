import json
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipwise.cli.commands import census as command
from flipwise.solver import Deadline, InputError, OutOfTime, Rule, read_puzzle
from flipwise.solver.census import census as module
from flipwise.solver.census.census import census
from flipwise.solver.census.check import check_census
from flipwise.solver.census.checkpoint import Checkpoint
from flipwise.solver.census.tally import Tally
from flipwise.solver.common.errors import CheckFailed
from tests.census.reference import Polygon
from tests.support import DATA

REFERENCE = json.loads((DATA / "census.json").read_text())
STORED = DATA / "census" / "checkpoint.jsonl"


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("n", REFERENCE)
def test_matches_the_reference(n, rule):
    result = census(int(n), rule=rule)
    expected = REFERENCE[n]["free" if rule == "free" else "signed"]
    assert result.triangulations == REFERENCE[n]["triangulations"]
    assert {"diameter": result.diameter, "distance_sum": result.distance_sum} == expected
    assert result.all_joined and result.all_coloured


def test_json_is_as_stored(cli):
    result = cli("census", 7, "--components", "--json")
    assert result.code == 0
    stored = json.loads((DATA / "census" / "census-7.json").read_text())
    assert result.json | stored == result.json | {"hardest": stored["hardest"]}
    assert [*map(read_puzzle, result.json["hardest"])] == [*map(read_puzzle, stored["hardest"])]
    assert result.json == census(7, components=True).to_json()
    for puzzle in map(read_puzzle, result.json["hardest"]):
        assert Polygon(7).signed(frozenset(puzzle.start))[frozenset(puzzle.target)] == 6


def test_prose(cli):
    text = cli("census", 6, "--rule", "FREE", "--components").out
    assert "6 vertices, free rule: 14 triangulations, 196 ordered pairs." in text
    assert "Diameter 4, distance sum 398" in text and "68 components" in text
    assert "Diameter 0" in cli("census", 3).out


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ((2,), "at least 3 vertices"),
        ((19, "--rule", "maze"), "TB of memory"),
        ((25,), "TB of memory, and the limit is 20 vertices"),
        ((10**40,), "more than"),
        ((7, "--jobs", 0), "number of jobs"),
    ],
)
def test_refusals(cli, arguments, why, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    result = cli("census", *arguments)
    assert result.code == 2 and why in result.err and not result.out
    assert not list(tmp_path.glob("*/*"))


def test_a_counterexample_would_be_a_negative_verdict(cli, monkeypatch):
    survey = module.survey
    monkeypatch.setattr(module, "survey", lambda *args: survey(*args) + Tally(uncoloured=2))
    result = cli("census", 5)
    assert result.code == 1 and "no common colouring: 2" in result.out


@pytest.mark.parametrize(
    "damage",
    [
        {"triangulations": 15},
        {"unjoined_pairs": 1},
        {"histogram": (16, 42, 72, 62, 4)},
        {"histogram": (14, 44, 72, 62, 4)},
        {"histogram": (14, 42, 72, 62, 4, 2)},
        {"states": 1},
        {"isolated_states": 27},
    ],
)
def test_each_check_can_fail(damage):
    with pytest.raises(CheckFailed):
        check_census(replace(census(6, components=True), **damage), Deadline())


def test_resumes_from_the_stored_checkpoint_cut_anywhere(tmp_path):
    data, saved, expected = STORED.read_bytes(), tmp_path / "saved.jsonl", census(7)
    for size in (*range(0, len(data), 97), len(data) - 1, len(data)):
        saved.write_bytes(data[:size])
        seen = []
        assert census(7, checkpoint=saved, progress=lambda *p, s=seen: s.append(p)) == expected
        assert (seen[0], seen[-1]) == ((data[:size].count(b"\n"), 4), (4, 4))


@pytest.mark.parametrize(
    ("n", "rule", "edit", "why"),
    [
        (8, "signed", bytes, "line 1 is from a signed census of 7"),
        (7, "maze", bytes, "line 1 is from a signed census of 7"),
        (7, "signed", lambda data: data.replace(b'"unjoined": 0', b'"unjoined": 1'), "damaged"),
        (7, "signed", lambda data: data * 2, "repeats"),
        (7, "signed", lambda data: b"my notes", "not from this census"),
    ],
)
def test_refuses_another_checkpoint_and_leaves_it_alone(tmp_path, n, rule, edit, why):
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes(edit(STORED.read_bytes()))
    with pytest.raises(InputError, match=why):
        census(n, rule=rule, checkpoint=saved)
    assert saved.read_bytes() == edit(STORED.read_bytes())


@given(st.binary())
def test_any_other_file_is_refused(tmp_path_factory, data):
    saved = tmp_path_factory.getbasetemp() / "other.jsonl"
    saved.write_bytes(data + b"\n")
    with pytest.raises(InputError):
        Checkpoint(saved, 7, Rule.SIGNED)


def test_the_same_command_resumes_and_then_clears_up(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setitem(command._SAVED_FROM, Rule.SIGNED, 7)
    stopped = cli("census", 7, "--time-limit", 0)
    assert stopped.code == 3 and "The same command resumes" in stopped.err
    saved = tmp_path / "flipwise" / "census-signed-7.jsonl"
    saved.write_bytes(STORED.read_bytes()[:-5])
    with closing(Checkpoint(saved, 7, Rule.SIGNED)):  # as if another run held it
        beside = cli("census", 7, "--json")
    assert (beside.code, beside.err) == (0, "")
    resumed = cli("census", 7, "--json")
    assert "3 of 4" in resumed.err and resumed.json == beside.json
    assert not saved.exists()


def test_a_long_census_says_so_at_the_start(cli, tmp_path):
    result = cli("census", 15, "--time-limit", 0, "--checkpoint", tmp_path / "saved.jsonl")
    assert result.code == 3 and "core-hour" in result.err


def test_the_time_limit_raises():
    with pytest.raises(OutOfTime):
        census(12, time_limit=0)


def test_the_public_name_is_the_function_and_not_its_package():
    from flipwise.solver import census as public

    assert public is census
