"""Pools on this machine: threads for compiled kernels, processes for whole solves."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from flipwise.solver.common.cores import usable_cores
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, OutOfTime
from flipwise.solver.common.processes import Worker, WorkerLost
from flipwise.solver.common.text import whole_number
from flipwise.solver.jobs.pool import Result, Task, Work

MAX_JOBS = 1024
ATTEMPTS = 3

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def count_jobs(jobs: int | None) -> int:
    """The number asked for, or else the cores that this process may use."""
    if jobs is None:
        return usable_cores()
    jobs = whole_number(jobs, "the number of jobs")
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS:,}")
    return jobs


class ThreadPool:
    """Threads share their tables, and run side by side while they are inside kernels."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._open = Deadline()

    def room(self) -> int:
        return 2 * self._jobs

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]:
        return self._threads.submit(self._run, work, task)

    def _run(self, work: Work[Task, Result], task: Task) -> Result:
        return work(task, self._open)

    def close(self) -> None:
        self._open.cancel()
        self._threads.shutdown(cancel_futures=True)


class ProcessPool(ThreadPool):
    """A worker for each thread. One that dies is replaced, and its task alone runs again.

    A worker that spends more than `patience` seconds on a task is taken to have hung.
    """

    def __init__(self, jobs: int, patience: float | None = None) -> None:
        super().__init__(jobs)
        self._patience = patience
        self._workers: dict[int, Worker] = {}

    def _run(self, work: Work[Task, Result], task: Task) -> Result:
        thread = threading.get_ident()
        for _ in range(ATTEMPTS):
            self._open.check()
            if thread not in self._workers:
                self._workers[thread] = Worker(_ONE_THREAD | dict(os.environ))
            worker = self._workers[thread]
            try:
                return worker.call(partial(work, task), self._open.within(self._patience))
            except (WorkerLost, OutOfTime):
                self._workers.pop(thread).close()
        raise WorkerLost(f"its worker died or hung {ATTEMPTS} times; memory may have run out")

    def close(self) -> None:
        super().close()
        for worker in self._workers.values():
            worker.close()
