"""Whatever the release stored opens whole."""

import json
import shutil

import pytest

from flipwise.solver import read_puzzle, verify
from tests.release.released import STORED, assert_kept, stored_lines

LINK = "?n=9&seed=42"
CERTIFICATES = sorted((STORED / "certificates").iterdir())


@pytest.mark.parametrize("rule", ["maze", "signed", "free"])
def test_solutions_verify_under_their_own_rule(cli, rule):
    (solution,) = stored_lines(f"solution-{rule}.json")
    verdict = cli("verify", LINK, STORED / f"solution-{rule}.json", "--json").json
    assert (verdict["valid"], verdict["rule"], verdict["length"]) == (
        True,
        rule,
        solution["length"],
    )


@pytest.mark.parametrize("name", ["solution.txt", "hint.txt", "hint.json"])
def test_printed_moves_verify(cli, name):
    verdict = cli("verify", LINK, STORED / name, "--json").json
    assert verdict["valid"] and verdict["length"] == stored_lines("solution-maze.json")[0]["length"]


@pytest.mark.parametrize("file", CERTIFICATES, ids=lambda file: file.stem)
def test_certificates_prove_their_bounds(file):
    stored = json.loads(file.read_text())
    verdict = verify(stored["puzzle"], stored["solution"], certificate=stored["certificate"])
    assert verdict.valid and verdict.optimal, verdict.reason
    assert verdict.lower_bound == stored["certificate"]["lower_bound"]


@pytest.mark.parametrize("name", ["maze-whole-7.json", "maze-whole-9.json"])
def test_the_stored_proofs_need_their_steps(name):
    stored = json.loads((STORED / "certificates" / name).read_text())
    del stored["certificate"]["sha256"]
    assert verify(**stored).optimal
    stored["certificate"]["whole"]["drat"] = "0"
    assert not verify(**stored).valid


def test_generated_puzzles_are_those_of_their_links():
    for row in stored_lines("generated.jsonl"):
        written, linked = read_puzzle(row), read_puzzle(row["link"])
        assert (written.start, written.target) == (linked.start, linked.target)


def test_a_batch_that_was_cut_off_resumes(cli, tmp_path):
    """Its second row is under the maze rule, since the release ignored a line's own `rule`."""
    out = shutil.copyfile(STORED / "batch-cut-off.jsonl", tmp_path / "out.jsonl")
    whole = out.read_text().rpartition("\n")[0]
    result = cli("batch", STORED / "batch-puzzles.jsonl", "--out", out, "--jobs", 1)
    assert result.code == 2 and "6 rows" in result.out and "4 from an earlier run" in result.out
    assert out.read_text().startswith(whole)
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert [row["line"] for row in rows] == [1, 3, 4, 6, 7, 8]
    assert_kept(stored_lines("solution-maze.json")[0] | {"id": 8}, rows[-1])


def test_a_census_that_was_cut_off_resumes(cli, tmp_path):
    saved = shutil.copyfile(STORED / "census-11-cut-off.jsonl", tmp_path / "census.jsonl")
    whole = saved.read_text().rpartition("\n")[0]
    result = cli("census", 11, "--checkpoint", saved, "--jobs", 1, "--json")
    assert_kept(stored_lines("census-11.json")[0], result.json)
    assert saved.read_text().startswith(whole) and saved.read_text().count("\n") == 4


def test_the_hint_cache_gives_its_line_back(cli, tmp_path, monkeypatch):
    """Without time to solve, the release found 24 flips, and its cache held 22."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(shutil.copytree(STORED / "cache", tmp_path / "cache")))
    result = cli("hint", STORED / "hinted-puzzle.json", "--time-limit", 0, "--json")
    assert result.json["remaining"] == 22


def test_the_commands_read_what_the_page_saved(cli):
    saves = json.loads((STORED / "page-storage.json").read_text())
    assert len(read_puzzle(saves["flipwise.maze"]["games"][0]).moves) == 3
    figure = cli("triangles", "-", "--json", stdin=json.dumps(saves["flipwise.figure"])).json
    assert (figure["count"], figure["sum"]) == (3, 8)
