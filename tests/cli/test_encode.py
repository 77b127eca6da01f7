import json

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from flipwise.solver import verify
from tests.support import rows

CASES = [row for row in rows("distances.jsonl") if row["n"] <= 9 and "maze" in row]
CASES = CASES[:2] + [row for row in CASES if row["maze"] > row["free"]][:3]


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


@pytest.mark.parametrize("rule", ["maze", "signed", "free"])
@pytest.mark.parametrize("base", [0, 1])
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
