"""Programs written against the release keep working. Anything may be added.

The routes are tested in tests/service, which has a service running.
"""

import inspect
import json
import re

import pytest

from flipwise import solver
from tests.release.released import STORED, assert_kept, stored_lines

FLAGS = json.loads((STORED / "flags.json").read_text())


@pytest.mark.parametrize("command", FLAGS)
def test_flags(cli, command):
    for flag in FLAGS[command]:
        assert cli(command, flag, "--help", "--help").code == 0, flag
    assert cli(command, "--absent", "--help", "--help").code == 2


@pytest.mark.parametrize(
    "case", stored_lines("commands.jsonl"), ids=lambda case: case["arguments"][0]
)
def test_exit_codes_and_json(cli, case):
    result = cli(*case["arguments"], stdin=case["stdin"])
    assert result.code == case["code"], result.err
    assert_kept(case["printed"], [json.loads(line) for line in result.out.splitlines()])


def test_encode_writes_dimacs_that_names_its_flips(cli):
    formula = cli("encode", "?n=7&seed=42", "--horizon", 6, "--rule", "free").out
    assert re.search(r"^p cnf \d+ \d+$", formula, re.MULTILINE)
    assert re.search(r"^c var \d+ flip \d+ \d-\d \d-\d$", formula, re.MULTILINE)


def test_python_names():
    for line in (STORED / "python-api.txt").read_text().splitlines():
        name, member, rest = re.fullmatch(r"(\w+)(?:\.(\w+))?(.*)", line).groups()
        assert name in solver.__all__
        value = getattr(solver, name)
        if rest.startswith("("):
            assert_callable_as(rest, getattr(value, member) if member else value)
        elif member:
            assert hasattr(value, member) or member in value.__dataclass_fields__, line
        elif rest.startswith(" <"):
            assert {base.__name__ for base in value.__mro__} >= set(rest[3:].split(", ")), line
        else:
            assert all(value[word.upper()] == word for word in rest[3:].split(" | ")), line


def assert_callable_as(released, function):
    """Parameters keep their names, places and defaults. `rule=None` may stand for maze."""
    plain = re.sub(r"<\S+: ('\w+')>", r"\1", released)
    before = inspect.signature(eval(f"lambda {plain[1:-1]}: None")).parameters
    now = inspect.signature(function).parameters
    for place, (name, old) in enumerate(before.items()):
        assert name in now, f"{function} has lost {name}"
        if old.kind is not old.KEYWORD_ONLY:
            assert (now[name].kind, [*now].index(name)) == (old.kind, place), (function, name)
        allowed = [old.default, None] if (name, old.default) == ("rule", "maze") else [old.default]
        assert old.default is old.empty or now[name].default in allowed, (function, name)
    inspect.signature(function).bind(**{n: 0 for n, p in before.items() if p.default is p.empty})


def test_a_solve_without_a_rule_is_a_maze():
    assert solver.solve("?n=7&seed=42").rule is solver.Rule.MAZE


@pytest.mark.parametrize(
    "new", [{"length": 2}, {"length": 3, "flips": [{"add": 1}]}, {"length": 2, "flips": [{}]}]
)
def test_the_comparison_notices_a_break(new):
    old = {"length": 2, "flips": [{"add": 0}]}
    assert_kept(old, {"length": 2, "flips": [{"add": 1, "more": 1}], "more": 1})
    with pytest.raises(AssertionError):
        assert_kept(old, new)
