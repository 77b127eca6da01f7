import threading
from concurrent.futures import wait
from contextlib import closing

import psutil
import pytest

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, OutOfTime
from flipwise.solver.common.processes import WorkerLost
from flipwise.solver.jobs.local import ProcessPool, ThreadPool, count_jobs
from flipwise.solver.jobs.pool import run_tasks
from tests.jobs.chores import linger, misbehave


def test_results_come_as_they_finish():
    release = threading.Event()
    with closing(ThreadPool(2)) as pool:
        results = run_tasks(pool, lambda task, _: task or release.wait(60), [0, 1], Deadline())
        assert next(results)[0] == 1
        release.set()
        assert [task for task, _ in results] == [0]


def test_a_failure_to_draw_a_task_reaches_the_caller():
    with closing(ThreadPool(1)) as pool, pytest.raises(ZeroDivisionError):
        list(run_tasks(pool, misbehave, (1 // k for k in (1, 0)), Deadline()))


def test_closing_stops_running_threads(tmp_path):
    with closing(ThreadPool(1)) as pool, pytest.raises(OutOfTime):
        next(run_tasks(pool, linger, [tmp_path], Deadline(0.2)))
    assert (tmp_path / "ended").exists()


def test_a_dying_worker_costs_only_its_own_task(tmp_path):
    tasks = [2, tmp_path / "once", 3, "die", "raise", 4, "pid"]
    with closing(ProcessPool(2)) as pool:
        wait(done := [pool.submit(misbehave, task) for task in tasks])
    assert [done[i].result() for i in (0, 1, 2, 5)] == [4, "survived", 9, 16]
    assert isinstance(done[3].exception(), WorkerLost)
    assert isinstance(done[4].exception(), KeyError)
    assert not psutil.pid_exists(done[6].result())


def test_a_hung_worker_is_given_up():
    with closing(ProcessPool(1, patience=0.2)) as pool, pytest.raises(WorkerLost):
        pool.submit(misbehave, "hang").result()


@pytest.mark.parametrize("jobs", [0, -1, 10**6, 1.5, True])
def test_bad_numbers_of_jobs(jobs):
    with pytest.raises(InputError, match="number of jobs"):
        count_jobs(jobs)
