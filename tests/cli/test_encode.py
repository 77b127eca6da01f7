import json
import re

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from flipwise.solver import encode, read_puzzle, verify
from tests.flips.sequences import all_sequences
from tests.support import rows

CASES = [row for row in rows("distances.jsonl") if row["n"] <= 9 and "maze" in row]
CASES = CASES[:2] + [row for row in CASES if row["maze"] > row["free"]][:2]


def decoded(text):
    """The moves of a model, read through the legend alone. None if there is no model."""
    lines = [line.split() for line in text.splitlines()]
    legend = {int(words[2]): words[3:] for words in lines if words[:2] == ["c", "var"]}
    clauses = CNF(from_string=text).clauses
    header = next(words for words in lines if words[0] == "p")
    assert header == ["p", "cnf", str(len(legend)), str(len(clauses))]
    assert {abs(literal) for clause in clauses for literal in clause} <= legend.keys()
    with Solver(bootstrap_with=clauses) as solver:
        if not solver.solve():
            return None
        true = [legend[literal] for literal in solver.get_model() if literal > 0]
    flips = sorted((int(name[1]), *name[2:]) for name in true if name[0] == "flip")
    return [f"{remove} -> {add}" for _, remove, add in flips]


@pytest.mark.parametrize(("rule", "base"), [("maze", 0), ("signed", 1), ("free", 1)])
def test_satisfiable_exactly_from_the_distance_on(cli, rule, base):
    for case in CASES:
        puzzle = {end: [[a + base, b + base] for a, b in case[end]] for end in ("start", "target")}
        for horizon in (0, *range(max(0, case[rule] - 1), case[rule] + 2)):
            text = cli(
                "encode", "-", "--rule", rule, "--horizon", horizon, stdin=json.dumps(puzzle)
            )
            moves = decoded(text.out)
            assert (moves is not None) == (horizon >= case[rule])
            if moves is not None:
                assert len(moves) <= horizon
                assert verify(puzzle, "\n".join(moves), rule=rule).valid


def test_mid_game(cli):
    for row in [row for row in rows("hints.jsonl") if row["n"] <= 8 and row["remaining"]][:4]:
        for horizon in (row["remaining"] - 1, row["remaining"]):
            moves = decoded(cli("encode", "-", "--horizon", horizon, stdin=json.dumps(row)).out)
            assert (moves is not None) == (horizon == row["remaining"])
        assert verify(row, "\n".join(moves)).valid


@pytest.mark.parametrize("rule", ["maze", "signed", "free"])
@pytest.mark.parametrize("diagonals", ["", "0-2"])
@pytest.mark.parametrize("horizon", [0, 1])
def test_nothing_to_do(cli, rule, diagonals, horizon):
    puzzle = ("--start", diagonals, "--target", diagonals)
    assert decoded(cli("encode", *puzzle, "--rule", rule, "--horizon", horizon).out) == []


def test_out_holds_what_stdout_would(cli, tmp_path):
    command = ("encode", "?n=7&seed=42", "--horizon", 6)
    assert cli(*command, "--out", tmp_path / "a.cnf").out == ""
    assert (tmp_path / "a.cnf").read_text() == cli(*command).out


@pytest.mark.parametrize("horizon", [-1, 1000, 1001])
def test_a_horizon_past_the_limits(cli, horizon):
    result = cli("encode", "?n=17&seed=1", "--horizon", horizon)
    assert (result.code, result.out) == (2, "") and "horizon" in result.err


def test_the_time_limit(cli, tmp_path):
    result = cli(
        "encode", "?n=17&seed=1", "--horizon", 20, "--time-limit", 0, "--out", tmp_path / "a"
    )
    assert result.code == 3 and "time limit" in result.err and not (tmp_path / "a").exists()


def plain_sequences(puzzle, rule, horizon):
    """The flips of every model, once for each."""
    text = encode(puzzle, horizon, rule=rule, plain=True)
    legend = re.findall(r"c var (\d+) flip \d+ (\d+)-(\d+) (\d+)-(\d+)", text)
    flips = {int(x): ((int(a), int(b)), (int(c), int(d))) for x, a, b, c, d in legend}
    with Solver(bootstrap_with=CNF(from_string=text).clauses) as solver:
        return [tuple(flips[x] for x in model if x in flips) for model in solver.enum_models()]


HEXAGON = {"start": [[0, 2], [0, 3], [0, 4]], "target": [[1, 3], [1, 4], [0, 4]]}


@pytest.mark.parametrize(
    ("puzzle", "rule"),
    [
        (HEXAGON, "free"),
        (HEXAGON, "maze"),
        (HEXAGON | {"moves": [[0, 3], [0, 4]]}, "maze"),
        (HEXAGON | {"forbid": [[2, 4]], "keep": [[0, 4]]}, "free"),
        (HEXAGON | {"position": {"diagonals": [[2, 4], [0, 2], [0, 4]], "red": [[2, 4]]}}, "maze"),
        (HEXAGON, "signed"),
        (HEXAGON | {"moves": [[0, 2]]}, "signed"),
        (min(rows("point-sets.jsonl"), key=lambda row: (row["flips"] < 3, row["flips"])), "free"),
    ],
)
def test_the_models_of_a_plain_formula_are_all_the_sequences(puzzle, rule):
    puzzle = read_puzzle(puzzle)
    horizon = 2 + next(k for k in range(9) if all_sequences(puzzle, rule, k, 1))
    expected, found = all_sequences(puzzle, rule, horizon), plain_sequences(puzzle, rule, horizon)
    if rule == "signed":  # a model for each colouring that permits a sequence
        found = set(found)
    assert len(expected) > 1 and sorted(found) == sorted(expected)


def test_given_signs_and_positions():
    signs = [(row, "signed", row["length"]) for row in rows("given-signs.jsonl")]
    positions = [(row, "maze", row["remaining"]) for row in rows("positions.jsonl")]
    for row, rule, length in [case for case in signs + positions if case[0]["n"] <= 7]:
        for horizon in (6,) if length is None else {length, max(0, length - 1)}:
            moves = decoded(encode(row, horizon, rule=rule))
            assert (moves is not None) == (horizon == length)
            assert moves is None or verify(row, "\n".join(moves) or [], rule=rule).valid
