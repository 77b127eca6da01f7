"""Places where a plausible shortcut gives a wrong answer, and the lemmas that replace them."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from flipwise.encodings.horizon import Arc
from flipwise.solver import CheckFailed, Deadline, Flip, OutOfTime, Puzzle, Rule, solve
from flipwise.solver.common.tiered import hurry
from flipwise.solver.flips.bounds import flow_kernel
from flipwise.solver.flips.bounds.flow import demand
from flipwise.solver.flips.bounds.groups import rule_out
from flipwise.solver.flips.colourings import common_colourings
from flipwise.solver.flips.engines import cp, sat, search
from flipwise.solver.flips.engines.problem import Problem, TooLarge
from flipwise.solver.flips.model.game import game_puzzle
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.solution import checked
from flipwise.solver.flips.record import Record
from flipwise.solver.flips.strategy import closing, divided
from flipwise.solver.flips.strategy.divided import RESTORING_COSTS
from flipwise.solver.flips.strategy.effort import Effort
from tests.flips import reference
from tests.support import rows


def problem_of(puzzle, rule=Rule.FREE):
    return Problem.at(Position.after_moves(puzzle, rule))


@pytest.mark.parametrize("engine", ["auto", "search", "sat", "cp"])
def test_the_flow_bound_is_not_always_met(engine):
    puzzle = game_puzzle(17, 17)
    cases = (problem_of(puzzle).under(c) for c in common_colourings(puzzle) if 3 in c)
    assert min(case.flow().reach(99, Deadline()).bound for case in cases) == 19
    solution = solve(puzzle, engine=engine)
    assert (solution.status, solution.length) == ("optimal", 20)


def test_a_cyclic_flow_is_not_played():
    pentagon = [(0, 2), (1, 3), (2, 4), (0, 3), (1, 4)]
    problem = Problem(5, frozenset({(0, 2), (0, 3)}), frozenset({(1, 3), (1, 4)}))
    cycle = [Arc(pentagon[2], pentagon[1]), Arc(pentagon[1], pentagon[2])]
    assert closing.in_playable_order(problem, cycle) is None
    jumbled = [Arc((0, 3), (1, 4)), Arc((0, 2), (1, 3))]
    assert closing.in_playable_order(problem, jumbled) == [((0, 2), (1, 3)), ((0, 3), (1, 4))]


def test_integer_flows_alone_find_and_prove_free_distances():
    for row in rows("distances.jsonl")[-5:]:
        problem, record = problem_of(Puzzle(row["n"], row["start"], row["target"])), Record()
        flow = problem.flow()
        record.prove(flow.reach(99, Deadline()).bound - 1, "one short, to be refuted")
        closing._by_integer_flows(problem, flow, record, Effort(Deadline()))
        assert record.lower == record.upper == row["free"]


@pytest.mark.parametrize("rule", ["signed", "maze"])
def test_pieces_alone_prove_nothing_beyond_the_lemma(rule, monkeypatch):
    """With the lemma weakened, the whole polygon has to be solved, and gives the same length."""
    small = game_puzzle(7, 1)
    shared = ((0, 6), (6, 8))
    puzzle = Puzzle(9, small.start + shared, small.target + shared)
    by_pieces = solve(puzzle, rule=rule)
    monkeypatch.setattr(divided, "RESTORING_COSTS", 0)
    monkeypatch.setattr(divided.Divided, "_undivided", lambda self, effort: None)
    unproved = solve(puzzle, rule=rule)
    assert (unproved.status, unproved.lower_bound, unproved.length) == ("feasible", 5, 6)
    monkeypatch.undo()
    monkeypatch.setattr(divided, "RESTORING_COSTS", 0)
    whole = solve(puzzle, rule=rule)
    assert (whole.status, whole.length) == (by_pieces.status, by_pieces.length) == ("optimal", 6)


def test_signed_distances_exceed_the_free_diameter():
    worst = {row["n"]: row for row in rows("distances.jsonl")[-5:]}
    assert [solve(worst[n], rule="signed").length for n in (12, 15)] == [17, 22]


@pytest.mark.parametrize("engine", [sat, cp])
def test_a_horizon_means_at_most(engine):
    """A square has sequences of odd length only, yet two steps must be satisfiable."""
    problem = problem_of(Puzzle(4, ((0, 2),), ((1, 3),)))
    question = problem.horizon(problem.flow().reach(9, Deadline()), 2, 99)
    assert len(engine.sequence_within(question, Deadline(), 1)) == 1


@pytest.mark.parametrize("engine", [sat, cp])
def test_a_native_solver_that_runs_out_of_time_refutes_nothing(engine):
    problem = problem_of(game_puzzle(17, 9), Rule.MAZE)
    question = problem.horizon(problem.flow().potential, 21, 9999)
    with pytest.raises(OutOfTime):
        engine.sequence_within(question, Deadline(0.3), 1)


def test_cp_sat_leaves_ctrl_c_to_python_and_highspy_alone():
    script = """
import signal, sys
from flipwise.solver import solve
assert solve('?n=17&seed=17', engine='cp').statistics['horizons']
assert 'highspy' not in sys.modules
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print('ours')
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "ours\n"


def test_search_keeps_to_its_memory_and_says_feasible(monkeypatch):
    monkeypatch.setattr(search, "MEMORY_BYTES", 1_000_000)
    row = max(rows("hints.jsonl"), key=lambda row: row["remaining"])
    solution = solve(row, engine="search")
    assert solution.status == "feasible"
    assert solution.lower_bound <= row["remaining"] <= solution.length
    problem = problem_of(Puzzle(row["n"], row["start"], row["target"], row["moves"]), Rule.MAZE)
    bounded = search.Search(problem, problem.flow().reach(99, Deadline()))
    with pytest.raises(TooLarge):
        bounded.run(Record(), Deadline())
    assert bounded.nodes < 1_000_000 / 64


@pytest.mark.parametrize("n", [6, 7, 8])
def test_bringing_back_a_white_diagonal_costs_four_flips(n):
    """By exhaustion, over maze games in which each return follows a change beside the diagonal."""
    spare = []
    for start in map(frozenset, reference.triangulations(n)[:: 1 if n < 8 else 25]):
        free = reference.distances(n, tuple(sorted(start)), "free")
        # `fresh` are the diagonals just made from a white one whose two triangles are untouched.
        level = {(start, frozenset(), frozenset(), False)}
        seen, depth = set(level), 0
        while level and depth < max(free.values()) + RESTORING_COSTS:
            spare += [depth - free[board] for board, _, _, restored in level if restored]
            following = set()
            for board, red, fresh, restored in level:
                states = dict(reference.maze_steps(n, start, board, red))
                for old, new, _ in reference.flips(n, board):
                    if old in states and old not in fresh:
                        sides = {reference.pair(u, v) for u in old for v in new}
                        still = fresh - sides | ({new} if old in start else set())
                        following.add((*states[old], still, restored or new in start))
            level = following - seen
            seen |= level
            depth += 1
    assert min(spare) >= RESTORING_COSTS


def test_a_group_potential_holds_for_each_member():
    puzzle = game_puzzle(17, 9)
    problem, everything = problem_of(puzzle), sorted(c for c in common_colourings(puzzle) if 3 in c)
    r = demand(17, problem.start, problem.target)
    groups = list(rule_out(everything, r, partial(int, 22), Deadline()))
    assert sorted(c for group, _ in groups for c in group) == everything
    assert len(groups) < len(everything)
    for group, potential in groups:
        for colouring in group if potential else ():
            gains = problem.under(colouring).quads.gains(potential.weights)
            assert np.abs(gains).max() <= potential.scale and potential.bound >= 22


def test_both_tiers_of_the_flow_give_the_same_bits():
    problem = problem_of(game_puzzle(12, 1))
    quads, results = np.ascontiguousarray(problem.quads.triangles.T, np.uint32), []
    hurry()
    for rounds in (flow_kernel._rounds_in_numpy, partial(flow_kernel.rounds, Deadline())):
        flow = problem.flow()
        rounds(quads, flow.r, flow.x, flow.y, 0.1, 0.5, 50)
        results.append(flow.y.tolist())
    assert flow_kernel.rounds.ready and results[0] == results[1] and any(results[0])


@pytest.mark.parametrize(
    ("path", "lower"), [([], 0), ([Flip((0, 2), (0, 3))], 1), ([Flip((0, 2), (1, 3))], 2)]
)
def test_a_wrong_answer_never_reaches_the_user(path, lower):
    record = Record(lower)
    record.offer(path, "a faulty engine")
    with pytest.raises(CheckFailed):
        checked(Puzzle(4, ((0, 2),), ((1, 3),)), Rule.MAZE, record, {})


def test_a_sequence_ends_where_the_game_is_won():
    record, flip = Record(1), Flip((0, 2), (1, 3))
    record.offer([flip, flip.undo(), flip], "a wasteful engine")
    assert checked(Puzzle(4, ((0, 2),), ((1, 3),)), Rule.MAZE, record, {}).flips == (flip,)


@pytest.mark.parametrize(("n", "loads"), [(12, False), (18, True)])
def test_a_game_puzzle_stays_interpreted_past_the_usual_patience(n, loads):
    script = f"""
from flipwise.solver import solve
from flipwise.solver.common import tiered
from flipwise.solver.flips.model.game import game_puzzle
tiered._SpentByThread.patience = 0
tiered.Tiered._load = lambda *args: print("load")
solve(game_puzzle({n}, 42))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert (b"load" in done.stdout) == loads
