import json
import re

import pytest

from flipwise.solver import OutOfTime, Puzzle, hardest, read_puzzle, solve, verify
from flipwise.solver.design.symmetry import least_image
from flipwise.solver.design.variations import flipped, grown
from tests.support import ROOT

RECORDS = (ROOT / "examples" / "records.jsonl").read_text().splitlines()
HEPTAGON = ((0, 2), (0, 3), (3, 6), (4, 6)), ((0, 5), (1, 4), (1, 5), (2, 4))


def test_variations_are_triangulations_and_all_differ():
    larger = [Puzzle(8, *pair) for pair in grown(HEPTAGON)]
    degrees = [[2 + sum(v in d for d in end) for end in HEPTAGON] for v in range(7)]
    assert len(set(larger)) == sum(a * b for a, b in degrees)
    assert len({Puzzle(7, *pair) for pair in flipped(HEPTAGON)}) == 8


def test_symmetric_pairs_have_one_name():
    def moved(turn, way):
        return [[tuple((way * v + turn) % 7 for v in d) for d in end] for end in HEPTAGON]

    assert len({least_image(*moved(turn, way)) for turn in range(7) for way in (1, -1)}) == 1
    assert least_image(HEPTAGON[0], moved(1, 1)[1]) != least_image(*HEPTAGON)


def test_a_small_search_ends_early_with_the_diameter(cli):
    row = cli("generate", "--hardest", "--n", 7, "--rule", "signed", "--jobs", 1).json
    assert (row["rule"], row["status"], row["length"]) == ("signed", "optimal", 6)
    assert solve(row).length == 6 and not read_puzzle(row).warnings


def test_it_reaches_the_free_diameter_and_stops():
    best = hardest(13, rule="free", jobs=1, time_limit=300)
    assert best.length == 16 and best.tried < 1000
    assert verify(best.puzzle, best.flips).valid


def test_no_time_gives_no_pair():
    with pytest.raises(OutOfTime, match="no pair of 30 vertices was proved"):
        hardest(30, jobs=1, time_limit=0)


def test_the_table_of_records_is_that_of_the_examples():
    page = (ROOT / "docs" / "records.md").read_text()
    table = re.findall(r"^\| (\d+) \| (\d+) \| (?:at least )?(\d+) \|", page, re.MULTILINE)
    listed = {
        (int(n), rule): int(length)
        for n, *lengths in table
        for rule, length in zip(("free", "signed"), lengths, strict=True)
    }
    assert listed == {(r["n"], r["rule"]): r["length"] for r in map(json.loads, RECORDS)}
    assert {n for n, _ in listed} == set(range(4, 31))


def test_the_small_records_are_confirmed(cli):
    small = [line for line in RECORDS if json.loads(line)["n"] <= 15]
    result = cli("generate", "--check", "-", stdin="\ufeff" + "\r\n\r\n".join(small))
    assert result.code == 0 and result.out.endswith("24 of 24 lengths confirmed.\n")


@pytest.mark.parametrize(
    ("change", "seconds", "code", "message"),
    [
        ({"length": 26}, 60, 1, "wrong: the distance is 25"),
        ({"length": 24}, 60, 1, "wrong: the distance is 25"),
        ({}, 0, 3, "not settled"),
        ({"length": "many"}, 60, 2, "line 1: length"),
        ({"rule": "odd"}, 60, 2, "line 1: unknown rule"),
    ],
)
def test_a_check_can_fail(cli, change, seconds, code, message):
    row = next(r for r in map(json.loads, RECORDS) if (r["n"], r["rule"]) == (16, "signed"))
    result = cli(
        "generate", "--check", "-", "--time-limit", seconds, stdin=json.dumps(row | change)
    )
    assert result.code == code and message in result.out + result.err
