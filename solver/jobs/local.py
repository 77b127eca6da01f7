"""Pools on this machine: threads for compiled kernels, processes for whole solves."""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, cast

from flipwise.solver.common.cores import usable_cores
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.common.isolate import end_with_parent, reply_channel
from flipwise.solver.common.text import whole_number
from flipwise.solver.jobs.pool import Result, Task, Work, WorkerLost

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
        self._threads.shutdown(wait=False, cancel_futures=True)


class ProcessPool(ThreadPool):
    """A process for each thread. One that dies is replaced, and its task alone runs again.

    The standard library's process pool would fail every task. A worker that spends more than
    `patience` seconds on a task is taken to have hung.
    """

    def __init__(self, jobs: int, patience: float | None = None) -> None:
        super().__init__(jobs)
        self._patience = patience
        self._children: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()

    def _run(self, work: Work[Task, Result], task: Task) -> Result:
        request = pickle.dumps((work, task))
        for _ in range(ATTEMPTS):
            child = self._child()
            try:
                error, result = self._ask(child, request)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                with self._lock:
                    self._children.pop(threading.get_ident(), None)
                _end(child)
                continue
            if error is not None:
                raise error
            return cast(Result, result)
        raise WorkerLost(f"its worker died or hung {ATTEMPTS} times; memory may have run out")

    def _child(self) -> subprocess.Popen[bytes]:
        with self._lock:
            self._open.check()
            if threading.get_ident() not in self._children:
                start = f"from {__name__} import _serve; _serve({os.getpid()})"
                self._children[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-P", "-c", start],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=_ONE_THREAD | dict(os.environ),
                    start_new_session=True,  # Ctrl-C is the parent's to handle
                )
            return self._children[threading.get_ident()]

    def _ask(self, child: subprocess.Popen[bytes], request: bytes) -> Any:
        assert child.stdin is not None and child.stdout is not None
        watchdog = threading.Timer(min(self._patience or 1e9, 1e9), child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            child.stdin.write(request)
            child.stdin.flush()
            return pickle.load(child.stdout)
        finally:
            watchdog.cancel()

    def close(self) -> None:
        with self._lock:
            self._open.cancel()
            children = list(self._children.values())
        for child in children:
            _end(child)
        super().close()


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:
        child.kill()
    child.wait()


def _serve(parent: int) -> None:
    end_with_parent(parent)
    channel = reply_channel()
    with suppress(BrokenPipeError, EOFError):
        while True:
            work, task = pickle.load(sys.stdin.buffer)
            try:
                reply = pickle.dumps((None, work(task, Deadline())))
            except Exception as error:
                reply = pickle.dumps((error, None))
            channel.write(reply)
            channel.flush()
    os._exit(0)
