import threading
from contextlib import closing
from itertools import count, islice

import psutil
import pytest

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, OutOfTime
from flipwise.solver.jobs.local import ProcessPool, ThreadPool, count_jobs
from flipwise.solver.jobs.pool import WorkerLost, run_tasks
from tests.jobs.chores import linger, misbehave
from tests.support import ROOT, wait_until


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def test_a_slow_task_keeps_its_place_and_bounds_the_read_ahead():
    drawn, release = [], threading.Event()

    def work(task, deadline):
        if task == 20:
            release.set()
        return release.wait(60) if task == 0 else task

    tasks = (drawn.append(task) or task for task in count())
    with closing(ThreadPool(2)) as pool:
        results = run_tasks(pool, work, tasks, Deadline(), window=20)
        assert next(results)[1].result() is True
        assert len(drawn) <= 1 + 20 + 4
        assert [future.result() for _, future in islice(results, 99)] == list(range(1, 100))


def test_without_a_window_results_come_as_they_finish():
    release = threading.Event()
    with closing(ThreadPool(2)) as pool:
        results = run_tasks(pool, lambda task, _: task or release.wait(60), [0, 1], Deadline())
        assert next(results)[0] == 1
        release.set()
        assert [task for task, _ in results] == [0]


@pytest.mark.parametrize("window", [None, 20])
def test_results_do_not_wait_for_the_next_task(window):
    answered, patient = threading.Event(), []

    def tasks():
        yield 1
        patient.append(answered.wait(30))
        yield 2

    with closing(ThreadPool(2)) as pool:
        results = run_tasks(pool, lambda task, _: -task, tasks(), Deadline(), window)
        assert next(results)[1].result() == -1
        answered.set()
        assert [future.result() for _, future in results] == [-2]
    assert patient == [True]


def test_the_deadline_holds_while_no_task_comes():
    release = threading.Event()
    silent = (release.wait(30) for _ in range(1))
    with closing(ThreadPool(1)) as pool, pytest.raises(OutOfTime):
        next(run_tasks(pool, misbehave, silent, Deadline(0.1)))
    assert silent.gi_running
    release.set()


def test_a_failure_to_draw_a_task_reaches_the_caller():
    with closing(ThreadPool(1)) as pool, pytest.raises(ZeroDivisionError):
        list(run_tasks(pool, misbehave, (1 // k for k in (1, 0)), Deadline()))


def test_closing_stops_running_threads(tmp_path):
    with closing(ThreadPool(1)) as pool, pytest.raises(OutOfTime):
        next(run_tasks(pool, linger, [tmp_path], Deadline(0.2)))
    wait_until((tmp_path / "ended").exists)


def test_a_dying_worker_costs_only_its_own_task(tmp_path):
    tasks = [2, tmp_path / "once", 3, "die", "raise", 4, "pid"]
    with closing(ProcessPool(2)) as pool:
        done = [future for _, future in run_tasks(pool, misbehave, tasks, Deadline(), 10)]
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
