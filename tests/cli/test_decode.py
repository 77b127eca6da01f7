"""From `encode`, through a SAT solver, and back."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from flipwise.solver import verify
from tests.support import rows

LINK = "?n=7&seed=42"
FROM_ONE = json.dumps({"start": [[1, 3], [1, 4]], "target": [[2, 4], [2, 5]]})


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def model_of(text):
    with Solver(bootstrap_with=CNF(from_string=text).clauses) as solver:
        return solver.get_model() if solver.solve() else None


def words(literals):
    return " ".join(map(str, literals))


@pytest.fixture
def model(cli):
    """A model of `a.cnf`."""
    assert cli("encode", LINK, "--horizon", 6, "--out", "a.cnf").code == 0
    return model_of(Path("a.cnf").read_text())


@pytest.mark.skipif(not shutil.which("cadical"), reason="needs `cadical` on PATH")
@pytest.mark.parametrize("kind", [(), ("--plain",)])
@pytest.mark.parametrize(
    ("puzzle", "rule", "distance"),
    [
        (LINK, "maze", 6),
        (LINK, "signed", 6),
        (FROM_ONE, "free", 2),
        (json.dumps(rows("hints.jsonl")[1]), "maze", rows("hints.jsonl")[1]["remaining"]),
        (json.dumps(rows("point-sets.jsonl")[0]), "free", rows("point-sets.jsonl")[0]["flips"]),
    ],
    ids=["maze", "signed", "from 1", "mid-game", "points"],
)
def test_the_round_trip_through_cadical(cli, puzzle, rule, distance, kind):
    def decoded(horizon):
        cli("encode", puzzle, "--rule", rule, "--horizon", horizon, *kind, "--out", "a.cnf")
        output = subprocess.run(["cadical", "a.cnf"], capture_output=True, check=False).stdout
        return cli("decode", "a.cnf", "-", "--json", stdin=output)

    solution = decoded(distance).json
    assert (solution["rule"], solution["length"]) == (rule, distance)
    assert verify(puzzle, solution).valid
    short = decoded(distance - 1)
    assert (short.code, short.out) == (1, "") and "UNSAT" in short.err
    assert ("--plain" in short.err) == (not kind)


def test_every_form_of_a_model_gives_the_same_flips(cli, model):
    rows_of_ten = "".join(f"v {words(model[at : at + 10])}\n" for at in range(0, len(model), 10))
    forms = (
        f"c a solver 1.0\ns SATISFIABLE\n{rows_of_ten}v 0\nc 3 seconds\n",
        f"a banner\n12 34\n{rows_of_ten}".replace("\n", "\r\n").encode("utf-16"),
        f"SAT\n{words(model)} 0\n",
        words(model),
        "\n".join(str(literal) for literal in model if literal > 0),
        str(model),
        words([*model, len(model) + 1, 0]),
    )
    (printed,) = {cli("decode", "a.cnf", "-", stdin=form).out for form in forms}
    assert printed.endswith("6 flips, not proved shortest: at least 4 are needed (maze rule)\n")
    assert verify(LINK, printed).valid


@pytest.mark.parametrize(
    ("output", "code", "message"),
    [
        ("UNSAT\n", 1, "no sequence within 6 flips"),
        ("c 1 2\ns UNSATISFIABLE\n", 1, "no sequence within 6 flips"),
        ("|  Number of variables: 12 |\nUNSATISFIABLE\n", 1, "no sequence within 6 flips"),
        ("s UNKNOWN\n", 3, "without an answer"),
        ("c UNKNOWN\n", 3, "without an answer"),
        ("INDET\n", 3, "without an answer"),
        ("s SATISFIABLE\n", 2, "lists no literals"),
        ("", 2, "is empty"),
        ("done.", 2, "neither 'v' lines nor bare literals"),
        ("v 1 -2\nv 3 x 0", 2, "line 2: 'x' is no literal"),
        ("v 1 0\nv -1 0\n", 2, "holds 2 models"),
        ("1 -1 0", 2, "variable 1 both true and false"),
        ("v 1 -2 3 0", 2, "does not satisfy the clause that ends on line"),
    ],
)
def test_output_that_is_no_model(cli, model, output, code, message):
    result = cli("decode", "a.cnf", "-", stdin=output)
    assert (result.code, result.out) == (code, "") and message in result.err


def test_a_formula_that_does_not_fit(cli, model):
    text = Path("a.cnf").read_text()
    Path("model").write_text(words(model))
    other = cli("encode", "?n=7&seed=1", "--horizon", 6, "--plain").out
    for formula, message in (
        (other, "model of another formula"),
        (text + f"{-model[0]} 0\n", f"line {len(text.splitlines()) + 1} of"),
        (text[:-3], "cut short"),
        (re.sub(r"(?m)^c.*\n", "", text), "lacks the comments"),
        (re.sub(r"(?m)^c var \d+ flip 2 .*\n", "", text), "do not solve the puzzle"),
        (text.replace("format_version 1", "format_version 2"), "newer flipwise"),
    ):
        result = cli("decode", "-", "model", stdin=formula)
        assert result.code == 2 and message in result.err
    assert "formula first" in cli("decode", "model", "a.cnf").err


def test_a_formula_without_its_puzzle_takes_one(cli, model):
    Path("a.cnf").write_text(re.sub(r"(?m)^c puzzle .*\n", "", Path("a.cnf").read_text()))
    assert "does not name its puzzle" in cli("decode", "a.cnf", "-", stdin=words(model)).err
    assert cli("decode", "a.cnf", "-", LINK, "--json", stdin=words(model)).json["length"] == 6
    wrong = cli("decode", "a.cnf", "-", "?n=7&seed=1", stdin=words(model))
    assert wrong.code == 2 and "another puzzle" in wrong.err


def test_added_clauses_choose_the_flips_and_the_colours(cli):
    pair = ("--start", "0-2, 0-3, 0-4", "--target", "0-2, 0-3, 3-5", "--rule", "signed")
    text = cli("encode", *pair, "--horizon", 3, "--plain").out
    for colour in (0, 1):
        wanted = ("flip 1 3-5 0-4", f"colour 3 {1 + 2 * colour}")
        units = "".join(re.search(rf"c var (\d+) {name}\n", text)[1] + " 0\n" for name in wanted)
        Path("a.cnf").write_text(text + units)
        solution = cli("decode", "a.cnf", "-", "--json", stdin=words(model_of(text + units))).json
        assert solution["length"] == 3 and solution["colouring"][3] == 1 + 2 * colour
        assert cli("verify", *pair, "-", stdin=json.dumps(solution)).code == 0
