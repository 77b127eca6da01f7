"""Stored samples of what flipwise writes. They must stay readable, and be written the same way."""

import json

import pytest

from flipwise.solver import Puzzle, read_puzzle, verify
from tests.support import DATA

FORMATS = DATA / "formats"
PENTAGON = FORMATS / "pentagon.json"  # it has one shortest solution

WRITTEN_BY = {
    "solution.json": ("solve", PENTAGON, "--rule", "signed", "--json"),
    "impossible.json": ("solve", "?n=7&seed=0", "--moves=0-5 3-5 0-2", "--rule=signed", "--json"),
    "verdict.json": ("verify", PENTAGON, FORMATS / "solution.json", "--json"),
    "hint.json": ("hint", PENTAGON, "--moves", "0-3", "--all", "--rank", "--review", "--json"),
    "nudge.json": ("hint", PENTAGON, "--nudge", "--json"),
    "generated.jsonl": ("generate", "--n", 9, "--seed", 7, "--count", 2, "--min-excess", 1),
}


def stable(text):
    """Each object, without the statistics and the prose that a release is free to change."""

    def blank(record):
        free = record.keys() & {"statistics", "reason", "explanation", "text"}
        return record | {key: type(record[key]) for key in free}

    return [json.loads(line, object_hook=blank) for line in text.splitlines()]


@pytest.mark.parametrize("name", WRITTEN_BY)
def test_commands_write_the_stored_format(cli, name):
    stored = stable((FORMATS / name).read_text())
    assert stable(cli(*WRITTEN_BY[name]).out) == stored
    assert {record["format_version"] for record in stored} == {1}


def test_the_stored_puzzle():
    text = (FORMATS / "puzzle.json").read_text()
    puzzle = Puzzle(6, ((0, 2), (0, 3), (0, 4)), ((1, 3), (1, 5), (3, 5)), ((0, 3),), base=1)
    assert read_puzzle(text) == puzzle
    assert puzzle.to_json() == json.loads(text)


def test_stored_results_are_still_read():
    puzzle = read_puzzle(PENTAGON.read_bytes())
    assert verify(puzzle, (FORMATS / "solution.json").read_bytes()).valid
    assert verify(puzzle.to_json() | {"moves": "0-3"}, (FORMATS / "hint.json").read_bytes()).valid
    for line in (FORMATS / "generated.jsonl").read_text().splitlines():
        assert read_puzzle(line).start == read_puzzle(json.loads(line)["link"]).start
