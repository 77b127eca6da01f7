import re

import pytest

LINK = "?n=7&seed=42"
PLAYED = (LINK, "--moves", "4-6, 1-4")


def test_one_move_and_the_number_that_remain(cli):
    move, summary = cli("hint", *PLAYED).out.splitlines()
    assert re.fullmatch(r"Flip \d-\d to \d-\d\. It places the target diagonal .*\.", move)
    assert summary == "To win from here: 4 flips, proved shortest."


@pytest.mark.parametrize(("option", "shown"), [("--steps=2", 2), ("--steps=9", 4), ("--all", 4)])
def test_several_moves(cli, option, shown):
    lines = cli("hint", *PLAYED, option).out.splitlines()
    assert [line[:9] for line in lines[:-1]] == [f"  {i + 1}. Flip" for i in range(shown)]
    answer = cli("hint", *PLAYED, option, "--json").json
    assert (answer["status"], answer["remaining"], answer["lower_bound"]) == ("optimal", 4, 4)
    assert len(answer["flips"]) == shown


def test_a_nudge_names_no_diagonal(cli):
    assert re.fullmatch(r"Look at .* vertex \d\.\n", cli("hint", *PLAYED, "--nudge").out)
    assert cli("hint", *PLAYED, "--nudge", "--json").json["flips"] == []


def test_rank_and_review(cli):
    ranking = cli("hint", *PLAYED, "--rank").out
    assert re.findall(r"(\d-\d) -> \d-\d: (\d)", ranking) == [
        ("1-6", "3"),
        ("2-4", "3"),
        ("2-5", "5"),
    ]
    review = cli("hint", LINK, "--moves", "4-6, 1-4, 2-5", "--review").out
    assert "  2. 1-4 -> 2-5: on a shortest way\n  3. 2-5 -> 1-4: wasted 2 flips\n" in review
    assert cli("hint", LINK, "--review").out.startswith("No moves have been played.")


def test_following_the_hints_wins(cli):
    moves = []
    for remaining in range(6, 0, -1):
        answer = cli("hint", LINK, "--moves", str(moves), "--json").json
        assert answer["remaining"] == remaining
        moves.append(answer["flips"][0]["remove"])
    for options in ([], ["--nudge"], ["--all", "--rank"]):
        result = cli("hint", LINK, "--moves", str(moves), *options)
        assert (result.code, result.out) == (0, "The game is won: the board shows the target.\n")


def test_what_is_not_proved_says_so(cli):
    puzzle = ("?n=17&seed=5", "--time-limit", 0)
    first = cli("hint", *puzzle, "--json").json["flips"][0]["remove"]
    out = cli("hint", *puzzle, "--moves", str([first]), "--rank", "--review").out
    assert "not settled in time" in out and "not proved shortest" in out
    assert re.search(r": \d+ to \d+\n", out)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--moves", "4-6, 1-4, 1-5"), "move 3 is not permitted: 1-5 is red"),
        (("--moves", "4-6, 1-9"), "move 2: vertex 9"),
        (("--steps", 0), "steps must be 1 or more"),
        (("--all", "--nudge"), "only one of"),
    ],
)
def test_bad_input(cli, options, message):
    result = cli("hint", LINK, *options)
    assert (result.code, result.out) == (2, "") and message in result.err
