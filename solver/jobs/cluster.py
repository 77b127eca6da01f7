"""A pool on a Dask cluster. Dask itself runs a dead worker's tasks again elsewhere."""

import logging
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import FlipwiseError, InputError, quote
from flipwise.solver.common.processes import WorkerLost
from flipwise.solver.common.threads import in_thread
from flipwise.solver.jobs.pool import POLL_SECONDS, Result, Task, Work

CONNECT_SECONDS = 10.0

_RECOUNT_SECONDS = 2.0
_WATCH_SECONDS = 0.2
_USABLE_SHARE = 0.8  # of a worker's memory limit: beyond it Dask pauses the worker


class ClusterPool:
    """Workers may join and leave. `jobs` caps the tasks that this run has on the cluster."""

    def __init__(self, address: str, jobs: int | None, deadline: Deadline) -> None:
        self._name = f"the Dask scheduler at {quote(address, 100)}"
        self._jobs = jobs
        self._client = _connect(address, self._name, deadline)
        try:
            self._count()
            if not self._workers:
                self._await_worker(deadline)
            self._check_versions()
        except BaseException:
            self.close()
            raise

    def room(self) -> int:
        slots = self.slots()
        return self._jobs or 2 * slots

    def slots(self) -> int:
        """How many tasks can run at once."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._count()
        return self._jobs or max(1, sum(worker["nthreads"] for worker in self._workers))

    def memory(self) -> tuple[int, int]:
        """The usable bytes and the threads of the worker with the least memory a thread."""
        caps = [(w["memory_limit"] or 2**62, w["nthreads"]) for w in self._workers]
        limit, threads = min(caps, key=lambda cap: cap[0] / cap[1], default=(2**62, 1))
        return int(_USABLE_SHARE * limit), threads

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]:
        from distributed import KilledWorker

        future: Future[Result] = Future()

        def settle(remote: Any) -> None:
            try:
                future.set_result(remote.result())
            except KilledWorker:
                future.set_exception(WorkerLost("its workers kept dying; memory may have run out"))
            except BaseException as error:
                future.set_exception(error if remote.status == "error" else self._lost())

        if self._client.status != "running":
            raise self._lost()
        self._client.submit(_run, work, task, pure=False).add_done_callback(settle)
        return future

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=0.5)

    def _lost(self) -> FlipwiseError:
        return FlipwiseError(f"lost {self._name}")

    def _count(self) -> None:
        if self._client.status != "running":
            raise self._lost()
        self._workers = list(self._client.scheduler_info(n_workers=-1)["workers"].values())
        self._counted = time.monotonic()

    def _await_worker(self, deadline: Deadline) -> None:
        logging.getLogger(__name__).warning("waiting for a worker to join %s", self._name)
        while not self._workers:
            deadline.check()
            time.sleep(_WATCH_SECONDS)
            self._count()

    def _check_versions(self) -> None:
        ours = _own_version()
        for worker, theirs in self._client.run(version, "flipwise", on_error="return").items():
            if theirs != ours and not isinstance(theirs, OSError):  # that one has just died
                found = f"flipwise {theirs}" if isinstance(theirs, str) else "no flipwise"
                raise InputError(f"the worker at {worker} has {found}: install {ours} there")


def _own_version() -> str:
    return version("flipwise")


def _connect(address: str, name: str, deadline: Deadline) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'flipwise[cluster]'") from None
    if not isinstance(address, str) or not address.strip():
        raise InputError("the scheduler's address is empty: give one like tcp://HOST:8786")
    connect = partial(Client, address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    attempt: Future[Any] = in_thread(connect, daemon=True)  # so the deadline can cut the wait short
    try:
        while not attempt.done():
            deadline.check()
            time.sleep(POLL_SECONDS)
    except BaseException:
        attempt.add_done_callback(lambda late: late.exception() or late.result().close())
        raise
    if error := attempt.exception():
        raise InputError(f"cannot reach {name}: {error}")
    return attempt.result()


def _run(work: Work[Task, Result], task: Task) -> Result:
    """Run on a worker. Dask cannot stop a thread, so expire the deadline of a cancelled task."""
    from distributed import get_worker

    worker, deadline = get_worker(), Deadline()
    state, ended = worker.state.tasks.get(worker.get_current_task()), threading.Event()

    def watch() -> None:
        while not ended.wait(_WATCH_SECONDS):
            if state is None or state.state == "cancelled":
                deadline.cancel()

    threading.Thread(target=watch, daemon=True).start()
    try:
        return work(task, deadline)
    finally:
        ended.set()
