import threading
from contextlib import closing
from itertools import chain, count, islice, repeat

import psutil
import pytest

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, OutOfTime
from flipwise.solver.common.processes import WorkerLost
from flipwise.solver.jobs.local import ProcessPool, ThreadPool, count_jobs
from flipwise.solver.jobs.pool import run_tasks
from tests.jobs.chores import linger, misbehave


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
def test_results_and_the_deadline_do_not_wait_for_the_next_task(window):
    with closing(ThreadPool(2)) as pool:
        results = run_tasks(
            pool, misbehave, chain([3], repeat(None)), deadline := Deadline(), window
        )
        assert next(results)[1].result() == 9
        deadline.cancel()
        with pytest.raises(OutOfTime):
            next(results)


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
