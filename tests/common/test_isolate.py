import os
import subprocess
import sys
import time

import psutil
import pytest

from flipwise.solver import Deadline, FlipwiseError, OutOfTime
from flipwise.solver.common.isolate import call_isolated, stream_isolated
from tests.support import wait_until


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_results_come_from_another_process():
    assert call_isolated(Deadline(60), os.getppid) == os.getpid()
    assert [*stream_isolated(Deadline(60), range, 3)] == [0, 1, 2]


def test_what_the_child_prints_stays_out_of_the_results(capfd):
    assert call_isolated(Deadline(60), os.write, 1, b"noise") == 5
    assert tuple(capfd.readouterr()) == ("", "noise")


def test_errors_and_deaths_are_raised():
    with pytest.raises(ZeroDivisionError):
        call_isolated(Deadline(60), divmod, 1, 0)
    with pytest.raises(FlipwiseError, match="ended with code 9"):
        call_isolated(Deadline(60), os._exit, 9)


def test_the_deadline_kills_a_call_that_never_returns():
    deadline = Deadline()
    steps = stream_isolated(
        deadline, map, eval, ["__import__('os').getpid()", "sum(range(10**15))"]
    )
    child = psutil.Process(next(steps))
    deadline.cancel()
    with pytest.raises(OutOfTime):
        next(steps)
    wait_until(lambda: has_ended(child))
    with pytest.raises(OutOfTime):
        call_isolated(Deadline(0.2), time.sleep, 600)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a child with its parent")
def test_the_child_ends_with_its_parent():
    script = """
import time
from flipwise.solver.common.isolate import Deadline, stream_isolated
for _ in stream_isolated(Deadline(), map, time.sleep, [0, 600]):
    print(flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
    wait_until(lambda: has_ended(child))
