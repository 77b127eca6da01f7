"""Whatever comes in, only an answer or InputError comes out."""

import copy
import json
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipwise.solver import InputError, Puzzle, certify, read_puzzle, solve, verify
from flipwise.solver.flips.reading.moves import read_moves

PENTAGON = Puzzle(5, ((0, 2), (0, 3)), ((1, 3), (1, 4)))
LINK = "?n=8&seed=1"

WORDS = [
    *"()[]{}<>,;:.-'\"#\n\t 012345ab?&=%\\\u00b2\u0663\ud800",
    "->",
    "n=7",
    "seed=",
    "0-2",
    "1-3",
]
WORDS += ["(0,3)", "remove", "add", "move", " flips", "9" * 5000]
texts = st.lists(st.sampled_from(WORDS), max_size=14).map("".join)
scalars = st.none() | st.booleans() | st.integers(-2, 9) | st.integers() | st.floats() | texts
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(texts, inner), max_leaves=6
)


def mutated(data, document):
    """The document with one value, at any depth, replaced or removed."""
    parent = document = copy.deepcopy(document)
    while True:
        key = data.draw(st.sampled_from([*parent] if type(parent) is dict else range(len(parent))))
        if not (parent[key] and type(parent[key]) in (dict, list) and data.draw(st.integers(0, 5))):
            break
        parent = parent[key]
    if data.draw(st.integers(0, 4)):
        parent[key] = data.draw(values)
    else:
        del parent[key]
    return document


@cache
def solved(rule):
    solution = solve(LINK, rule=rule)
    return solution, json.loads(json.dumps(certify(solution)))


@given(texts | st.binary() | values)
def test_any_puzzle_or_solution(value):
    with suppress(InputError):
        assert isinstance(read_puzzle(value), Puzzle)
    with suppress(InputError):
        verdict = verify(PENTAGON, value)
        assert not verdict.valid or verdict.length >= 2


@given(texts, texts)
def test_any_typed_ends(start, target):
    with suppress(InputError):
        puzzle = read_puzzle({"start": start, "target": target})
        assert len(puzzle.start) == len(puzzle.target) == puzzle.n - 3


@given(st.data())
def test_damaged_puzzles_and_saves(data):
    save = {"version": 3, "sides": 7, "seed": 0, "moves": [1, 2, 3]}
    for document in (PENTAGON.to_json() | {"moves": [[0, 2]]}, save, {"n": 7, "seed": 1}):
        with suppress(InputError):
            puzzle = read_puzzle(mutated(data, document))
            assert read_puzzle(puzzle.to_json()).to_json() == puzzle.to_json()


@given(st.data(), st.sampled_from(["maze", "signed", "free"]))
def test_damaged_solutions_and_certificates_prove_nothing_false(data, rule):
    solution, certificate = solved(rule)
    with suppress(InputError):
        verdict = verify(LINK, mutated(data, solution.to_json()), rule=rule)
        assert not verdict.valid or verdict.length == solution.length
    unsealed = {key: value for key, value in certificate.items() if key != "sha256"}
    with suppress(InputError):
        verdict = verify(LINK, solution, certificate=mutated(data, unsealed))
        assert (verdict.lower_bound or 0) <= solution.length


@pytest.mark.parametrize("unit", ["a", "1", ",", "-", " ", "\n", "(", "[", "'", "a=", "{ ", "(a,"])
def test_long_runs_are_refused(unit):
    """A pattern that went quadratic would take hours over these."""
    text = f"x{unit * 100_000}x"
    for value in (text, f"?n={text}", {"start": f"({text}", "target": f"({text}"}):
        with pytest.raises(InputError):
            read_puzzle(value)
    with pytest.raises(InputError):
        read_moves(f"{text}\n0-2\n1 {text}", PENTAGON)


def test_limits():
    for moves in ("0-2 " * 100_001, [[0, 2]] * 100_001, "\n" * 400_001, " " * 4_000_001):
        with pytest.raises(InputError, match="limit"):
            read_moves(moves, PENTAGON)
    for start in ("0-2 " * 300_000, [[0, 2]] * 300_000, "()" * 5000):
        with pytest.raises(InputError, match=r"limit|4,999 leaves"):
            read_puzzle({"start": start, "target": start})
