import os
import subprocess
import sys
import time

import psutil
import pytest

from flipwise.solver import Deadline, FlipwiseError, OutOfTime
from flipwise.solver.common.processes import WorkerLost
from tests.jobs.chores import call_isolated
from tests.service.running import is_gone
from tests.support import wait_until


def test_results_and_errors_come_back_and_what_is_printed_does_not(capfd):
    assert call_isolated(Deadline(60), os.write, 1, b"noise") == 5
    assert tuple(capfd.readouterr()) == ("", "noise")
    with pytest.raises(ZeroDivisionError):
        call_isolated(Deadline(60), divmod, 1, 0)
    with pytest.raises(FlipwiseError, match="ended with code 9"):
        call_isolated(Deadline(60), os._exit, 9)


def test_the_deadline_kills_a_call_that_never_returns():
    with pytest.raises(OutOfTime):
        call_isolated(Deadline(0.3), time.sleep, 600)


def test_a_worker_killed_in_the_middle_of_its_reply_is_lost_at_once():
    half = "[os.write(f.f_locals['pipe'].fileno(), b'\\0\\1\\0\\0abc'), os._exit(3)]"
    frames = "(f for f, _ in traceback.walk_stack(sys._getframe()) if 'pipe' in f.f_locals)"
    with pytest.raises(WorkerLost, match="code 3"):
        call_isolated(Deadline(60), exec, f"import os, sys, traceback; f = next({frames}); {half}")


def test_a_script_needs_no_guard_and_may_itself_be_a_daemon(tmp_path):
    (tmp_path / "script.py").write_text("""
import multiprocessing
from flipwise.solver.common.processes import Deadline, Worker
print("once")
multiprocessing.current_process().daemon = True
print(Worker().call(Deadline.expired, Deadline()), multiprocessing.current_process().daemon)
""")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("once\nFalse True\n", "")


def test_a_solver_that_holds_the_interpreter_lock_ends_with_its_parent():
    script = """
from flipwise.solver.common.sat import Deadline, Sat
from itertools import combinations as pairs
with Sat(Deadline(), apart=True) as sat:
    seats = [range(1 + 14 * pigeon, 15 + 14 * pigeon) for pigeon in range(15)]
    sat.add([*seats, *([-a, -b] for hole in zip(*seats) for a, b in pairs(hole, 2))])
    print(flush=True)
    sat.solve()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    wait_until(lambda: children and all(is_gone(child.pid) for child in children))
