import json

import pytest

from flipwise.solver import read_puzzle, solve


def test_puzzles_meet_the_request_and_their_links(cli):
    request = ("generate", "--n", 9, "--count", 3, "--min-moves", 8, "--min-excess", 1)
    printed = cli(*request).out
    rows = [json.loads(line) for line in printed.splitlines()]
    assert len({row["link"] for row in rows}) == 3
    for row in rows:
        assert read_puzzle(row["link"]).to_json() == read_puzzle(row).to_json()
        assert solve(row).length == row["length"] >= 8
        assert row["length"] - solve(row, rule="free").length == row["excess"] >= 1
    assert cli(*request).out == printed != cli(*request, "--seed", 1).out


def test_sizes_that_the_game_lacks_have_no_link(cli):
    row = cli("generate", "--n", 5).json
    assert row["link"] is None and row["length"] == solve(row).length


def test_a_request_that_cannot_be_met_keeps_what_was_found(cli):
    result = cli("generate", "--n", 4, "--count", 3, "--time-limit", 0.5)
    assert result.code == 3
    assert f"found {len(result.out.splitlines())} of 3 puzzles" in result.err


@pytest.mark.parametrize(
    "option", ["--n=3", "--n=1000", "--seed=-1", "--count=0", "--min-moves=-1"]
)
def test_bad_input(cli, option):
    result = cli("generate", "--n=7", option)
    assert result.code == 2 and f"{option[2:].partition('=')[0]} must be" in result.err
