import json

import pytest

LINK = "?n=7&seed=42"
PENTAGON = ("--start", "0-2, 0-3", "--target", "1-3, 1-4")
FROM_ONE = ("--start", "1-3, 1-4, 1-5", "--target", "2-4, 2-6, 4-6")
AROUND = "0-3, 0-2, 2-4"  # three sides of the pentagon's five-cycle of flips


@pytest.mark.parametrize("puzzle", [(LINK,), FROM_ONE, ("--start", "0-2", "--target", "0-2")])
@pytest.mark.parametrize(
    "command",
    [
        *(["solve"], ["solve", "--json"], ["solve", "--rule", "signed", "--json"]),
        *(["solve", "--time-limit", 0], ["hint", "--all"], ["hint", "--all", "--json"]),
    ],
)
def test_our_own_output_is_valid(cli, puzzle, command):
    printed = cli(*command, *puzzle).out
    result = cli("verify", *puzzle, "-", stdin=printed.encode("utf-16"))
    assert (result.code, result.out[:6]) == (0, "Valid:")


@pytest.mark.parametrize(
    ("rule", "moves", "move", "reason"),
    [
        ("free", "0-2, 0-2", 2, "0-2 is not on the board"),
        ("free", "0-1", 1, "0-1 is a side of the polygon"),
        ("free", "0-2 -> 1-4", 1, "flipping 0-2 gives 1-3, not 1-4"),
        ("maze", AROUND, 3, "2-4 is red, since the flip of 0-2 beside it"),
        ("signed", AROUND, 3, "the triangles beside 2-4 have opposite signs"),
        ("maze", "0-2, 0-3, 1-4, 0-3", 3, "after the game was won"),
    ],
)
def test_the_first_bad_move_is_named(cli, rule, moves, move, reason):
    result = cli("verify", *PENTAGON, moves, "--rule", rule)
    assert result.code == 1 and reason in result.out
    assert result.out.startswith(f"Move {move} is not permitted under the {rule} rule")
    verdict = cli("verify", *PENTAGON, moves, "--rule", rule, "--json").json
    assert (verdict["valid"], verdict["move"]) == (False, move)


def test_the_rule_is_the_solutions_own_unless_given(cli):
    solution = json.dumps({"rule": "free", "flips": AROUND})
    assert cli("verify", *PENTAGON, solution).code == 0
    assert cli("verify", *PENTAGON, solution, "--rule", "maze").code == 1


def test_stopping_short(cli):
    result = cli("verify", *PENTAGON, "Flip 0-2 to 1-3")
    assert result.code == 1 and "stops short of the target, without 1-4" in result.out


def test_false_claims(cli):
    true = cli("solve", LINK, "--rule", "signed", "--json").json
    signs = [true["signs"][0] | {"sign": -true["signs"][0]["sign"]}, *true["signs"][1:]]
    for key, value in {"length": 5, "colouring": [0] * 7, "signs": signs}.items():
        result = cli("verify", LINK, json.dumps(true | {key: value}))
        assert result.code == 1 and key in result.out


def test_certificates(cli, tmp_path):
    proof = tmp_path / "proof.json"
    printed = cli("solve", LINK, "--certificate", proof).out
    result = cli("verify", LINK, "-", "--certificate", proof, stdin=printed)
    assert result.code == 0 and "no sequence is shorter" in result.out
    result = cli("verify", *PENTAGON, "0-2, 0-3", "--certificate", proof)
    assert result.code == 1 and "another puzzle" in result.out
    proof.write_text(proof.read_text()[:-9])
    assert cli("verify", LINK, "-", "--certificate", proof, stdin=printed).code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((LINK,), "give a puzzle and a solution"),
        (("-", "-"), "only one input"),
        ((LINK, "-"), "the solution is empty"),
        ((LINK, "moves-1-2.txt"), "cannot read 'moves-1-2.txt'"),
        ((LINK, "4-6, 1"), "cannot read '1' as a diagonal"),
    ],
)
def test_bad_input(cli, arguments, message):
    result = cli("verify", *arguments)
    assert (result.code, result.out) == (2, "") and message in result.err
