"""Every engine against breadth-first search and the reference answers."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from benchmarks.baselines import bidirectional_bfs, textbook_sat
from benchmarks.instances import midgame, random_pair, wander
from flipwise.solver import Deadline, Puzzle, Rule, Unwinnable, solve
from flipwise.solver.flips.bounds.flow import Potential
from flipwise.solver.flips.checking.replay import replay
from flipwise.solver.flips.engines.problem import Problem
from flipwise.solver.flips.engines.search import Search
from flipwise.solver.flips.model.game import game_puzzle
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.record import Record
from tests.flips import reference
from tests.support import rows

RULES = ["free", "signed", "maze"]
ENGINES = ["auto", "search", "sat", "cp"]


def distance(puzzle, rule):
    return reference.distances(puzzle.n, puzzle.start, rule, puzzle.moves)[frozenset(puzzle.target)]


def assert_shortest(puzzle, rule, engine, expected):
    solution = solve(puzzle, rule=rule, engine=engine, threads=1)
    assert (solution.status, solution.length) == ("optimal", expected), puzzle


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("rule", RULES)
def test_every_pair_to_seven_vertices(rule, engine):
    for n in range(3, 8):
        for start in reference.triangulations(n):
            for target in reference.triangulations(n):
                puzzle = Puzzle(n, start, target)
                assert_shortest(puzzle, rule, engine, distance(puzzle, rule))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("rule", RULES)
def test_reference_distances(rule, engine):
    for row in rows("distances.jsonl"):
        if rule in row and (engine != "cp" or row["n"] <= 13):
            assert_shortest(row, rule, engine, row[rule])


@pytest.mark.parametrize("engine", ENGINES)
def test_seeded_samples_and_midgames(engine):
    for seed in range(6):
        puzzle = random_pair(8, seed, disjoint=seed % 2)
        for rule in RULES:
            assert_shortest(puzzle, rule, engine, distance(puzzle, rule))
        played = wander(puzzle, 2 + seed, seed)
        assert_shortest(played, "maze", engine, distance(played, "maze"))


def no_potential(problem):
    return Potential(np.zeros(len(problem.flow().r), np.int32), 1, 0)


def cases_for_bare_engines(rule):
    """Puzzles on which the colours cost a flip, and for the maze a position in mid-game."""
    puzzles = [game_puzzle(7, 1), game_puzzle(7, 5), random_pair(8, 1)]
    return puzzles + (
        [wander(game_puzzle(7, seed), 6, seed) for seed in range(4)] * (rule == "maze")
    )


@pytest.mark.parametrize("filtered", [False, True])
@pytest.mark.parametrize("name", ["sat", "cp"])
@pytest.mark.parametrize("rule", RULES)
def test_each_encoding_alone_is_satisfiable_exactly_from_the_distance(rule, name, filtered):
    engine = import_module(f"flipwise.solver.flips.engines.{name}")
    for puzzle in cases_for_bare_engines(rule):
        problem, best = Problem.at(Position.after_moves(puzzle, Rule(rule))), distance(puzzle, rule)
        potential = problem.flow().reach(99, Deadline()) if filtered else no_potential(problem)
        for steps in (best - 1, best, best + 1):
            arcs = engine.sequence_within(problem.horizon(potential, steps, 9999), Deadline(), 1)
            assert (arcs is not None) == (steps >= best)
            if arcs is not None:
                assert replay(puzzle, [arc[:2] for arc in arcs], Rule(rule)).reason is None


@pytest.mark.parametrize("rule", RULES)
def test_search_alone_is_exact_under_any_potential(rule):
    random = np.random.default_rng(0)
    for puzzle in cases_for_bare_engines(rule):
        problem = Problem.at(Position.after_moves(puzzle, Rule(rule)))
        flow = problem.flow()
        noise = random.integers(-50, 50, len(flow.r), np.int32)
        odd = Potential.of(noise, problem.quads.gains(noise), flow.r)
        for potential in (no_potential(problem), odd, flow.reach(99, Deadline())):
            record = Record()
            Search(problem, potential).run(record, Deadline())
            assert record.lower == record.upper == distance(puzzle, rule)
            assert replay(puzzle, record.path, Rule(rule)).reason is None


@pytest.mark.parametrize("rule", RULES)
def test_the_baselines_are_right(rule):
    for puzzle in (game_puzzle(7, 1), random_pair(8, 1), random_pair(8, 2, disjoint=False)):
        assert (
            textbook_sat(puzzle, rule) == bidirectional_bfs(puzzle, rule) == distance(puzzle, rule)
        )


def test_the_rules_part_in_midgame():
    """One fixed colouring wins exactly where no white diagonal has to come back."""
    impossible = 0
    for row in rows("hints.jsonl"):
        puzzle = Puzzle(row["n"], row["start"], row["target"], row["moves"])
        if any(f.add in puzzle.start for f in Position.after_moves(puzzle, Rule.MAZE).history):
            continue
        if row["must_restore"]:
            with pytest.raises(Unwinnable):
                solve(puzzle, rule="signed")
            impossible += 1
        else:
            assert solve(puzzle, rule="signed").length >= row["remaining"]
    assert impossible


def test_free_moves_only_move_the_start():
    puzzle = wander(game_puzzle(10, 3), 5, 0)
    now = tuple(Position.after_moves(puzzle, Rule.FREE).board.diagonals)
    moved = replace(puzzle, start=now, moves=())
    assert solve(puzzle, rule="free").length == solve(moved, rule="free").length


@pytest.mark.parametrize(("n", "rule"), [(24, "free"), (32, "free"), (21, "signed")])
def test_auto_agrees_with_search_past_the_reference_sizes(n, rule):
    methods = set()
    for seed in range(4):
        puzzle = random_pair(n, seed)
        solution = solve(puzzle, rule=rule)
        assert_shortest(puzzle, rule, "search", solution.length)
        methods.add(solution.statistics["found_by"])
    assert rule != "free" or "flow" in methods


def test_one_thread_and_two_prove_the_same():
    for seed in (0, 7, 9):
        one, two = (solve(midgame(17, seed), threads=threads) for threads in (1, 2))
        assert one.lower_bound == one.length == two.length == two.lower_bound
        assert two.statistics["search_nodes"] > 50_000
