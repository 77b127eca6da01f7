import math
from types import SimpleNamespace

import pytest

from flipwise.solver import Deadline, InputError, OutOfTime
from flipwise.solver.common import deadline as module


def test_it_expires_with_the_clock_or_its_parent(monkeypatch):
    now = 100.0
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now))
    parent = Deadline.of(10)
    short, long = parent.within(3), parent.within(30)
    now += 4
    assert (parent.remaining(), short.remaining(), long.remaining()) == (6, 0, 6)
    long.check()
    now += 6
    with pytest.raises(OutOfTime):
        long.check()


def test_cancelling_reaches_down_but_not_up():
    parent = Deadline.of(None)
    first, second = parent.within(), parent.within()
    first.cancel()
    assert first.expired() and second.remaining() == math.inf
    parent.cancel()
    assert second.expired()


def test_time_limits():
    assert Deadline.of(0).expired() and not Deadline.of(10**400).expired()
    assert Deadline.of(deadline := Deadline(1)) is deadline


@pytest.mark.parametrize("limit", [-1, math.nan, "5", True])
def test_bad_time_limits(limit):
    with pytest.raises(InputError, match="time limit"):
        Deadline.of(limit)
