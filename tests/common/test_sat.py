import os
import signal
import threading
from itertools import combinations

import pytest

from flipwise.solver import Deadline, OutOfTime
from flipwise.solver.common import sat as module
from flipwise.solver.common.sat import Sat
from tests.service.running import workers_of


def pigeons(holes):
    """One pigeon too many, which takes exponentially long to refute."""
    seats = [[1 + pigeon * holes + hole for hole in range(holes)] for pigeon in range(holes + 1)]
    yield from seats
    yield from ([-a, -b] for hole in zip(*seats, strict=True) for a, b in combinations(hole, 2))


@pytest.mark.parametrize(
    "options", [{}, {"solver": "glucose4"}, {"apart": True}], ids=["here", "glucose", "apart"]
)
def test_models_cores_and_added_clauses(options):
    with Sat(Deadline(), **options) as sat:
        sat.add([[1, 2], (-1, 3), [4, 5]])
        sat.prefer([4, -5])
        assert sat.solve([-2]) is True and sat.model == [1, -2, 3, 4, -5]
        assert sat.solve([4, -2, -3]) is False and sorted(sat.core) == [-3, -2]
        sat.add([[-2], [-3]])
        assert sat.solve() is False and sat.core == []


def test_a_formula_that_grows_moves_whole_and_keeps_its_proof(monkeypatch):
    monkeypatch.setattr(module, "MOST_CLAUSES_HERE", 10)
    clauses = [*pigeons(5)]
    with Sat(Deadline(), proof=True) as sat:
        sat.add(clauses[:10])
        assert sat.solve()
        sat.add(clauses[10:])
        assert sat.solve() is False and sat.conflicts > 0
        assert len(sat.proof()) > 10


def test_a_budget_of_conflicts_leaves_the_question_open():
    with Sat(Deadline()) as sat:
        sat.add(pigeons(12))
        assert sat.solve(conflicts=1500) is None and 1500 <= sat.conflicts < 2000


@pytest.mark.parametrize("apart", [False, True])
def test_the_deadline_stops_it_and_nothing_stays_behind(apart):
    def state():
        return threading.enumerate(), workers_of(os.getpid()), signal.getsignal(signal.SIGINT)

    before = state()
    with pytest.raises(OutOfTime), Sat(Deadline(0.4), apart=apart) as sat:
        sat.add(pigeons(14))
        sat.solve()
    assert state() == before
