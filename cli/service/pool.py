"""A bounded queue in front of warm workers, each replaced when it hangs, dies or grows too large.

A thread attends each worker, so the event loop never blocks. A job is stopped in two steps: its
deadline expires inside the worker, which keeps the worker warm; if no reply follows within the
grace period, the worker is killed.
"""

import asyncio
import logging
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus

from flipwise.cli.service.replies import Refusal, Reply, Task, answer, failure
from flipwise.cli.service.settings import MIB, Settings
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import OutOfTime
from flipwise.solver.common.processes import Worker, WorkerLost

_WATCH_SECONDS = 0.1
_RESTART_PAUSE_SECONDS = 1.0
_STOPPING = HTTPStatus.SERVICE_UNAVAILABLE, "the service is stopping"

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    task: Task
    time_limit: float
    puzzle_key: str | None = None  # jobs with the same key profit from the same worker's tables
    wanted: Deadline = field(default_factory=Deadline)  # cancelled when the client leaves
    reply: Future[Reply] = field(default_factory=Future)

    def settle(self, reply: Reply) -> None:
        with suppress(InvalidStateError):  # the client has left
            self.reply.set_result(reply)


@dataclass(eq=False)
class _Seat:
    worker: Worker
    inbox: queue.SimpleQueue[Job] = field(default_factory=queue.SimpleQueue)
    recent: deque[str] = field(default_factory=lambda: deque(maxlen=16))  # puzzles
    weigh_at: Deadline | None = None  # unless it has been idle since its memory was last read


class Pool:
    """Each new worker runs `warm_up` first."""

    def __init__(self, settings: Settings, warm_up: Callable[[Deadline], None]) -> None:
        self._settings, self._warm_up = settings, warm_up
        self._threads = [threading.Thread(target=self._keep) for _ in range(settings.workers)]
        self._closed, self._lock = threading.Event(), threading.Lock()
        self._idle: list[_Seat] = []
        self._busy: dict[_Seat, Job] = {}
        self._waiting: deque[Job] = deque()
        self._admitted = self._replaced = 0

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    async def close(self) -> None:
        """Answer every request with 503, and return when no worker is left."""
        self._closed.set()
        for thread in self._threads:
            await asyncio.to_thread(thread.join)
        for job in list(self._waiting):
            job.settle(failure(Refusal(*_STOPPING)))

    def state(self) -> dict[str, int]:
        with self._lock:
            idle, busy, queued = len(self._idle), len(self._busy), len(self._waiting)
        workers = {"idle": idle, "busy": busy, "starting": self._settings.workers - idle - busy}
        return workers | {"queued": queued, "replaced": self._replaced}

    @contextmanager
    def place(self) -> Iterator[None]:
        """Hold a place for a request from its first byte to its reply, which bounds the memory."""
        if self._admitted >= self._settings.workers + self._settings.queue:
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, "the queue is full: try again shortly")
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def run(self, job: Job) -> Reply:
        """The job's reply. Cancelling this call withdraws the job, or frees its worker."""
        if self._closed.is_set():
            raise Refusal(*_STOPPING)
        reply, longest = asyncio.wrap_future(job.reply), self._settings.longest_wait
        with self._dispatching():
            self._waiting.append(job)
        try:
            if not (await asyncio.wait([reply], timeout=longest))[0] and job in list(self._waiting):
                message = f"no worker came free within {longest:g} s"
                return failure(Refusal(HTTPStatus.SERVICE_UNAVAILABLE, message))
            return await reply
        finally:
            reply.cancel()
            job.wanted.cancel()
            with self._lock, suppress(ValueError):
                self._waiting.remove(job)

    @contextmanager
    def _dispatching(self) -> Iterator[None]:
        """Change the queue or the seats, and then give waiting jobs to idle workers."""
        with self._lock:
            yield
            while self._waiting and self._idle:
                job = self._waiting.popleft()
                seat = next((s for s in self._idle if job.puzzle_key in s.recent), self._idle[0])
                if job.puzzle_key is not None and job.puzzle_key not in seat.recent:
                    seat.recent.append(job.puzzle_key)
                self._idle.remove(seat)
                self._busy[seat] = job
                seat.inbox.put(job)

    def _keep(self) -> None:
        """Keep one place in the pool filled."""
        while not self._closed.is_set():
            pause = _RESTART_PAUSE_SECONDS
            try:
                with closing(Worker()) as worker:
                    seat, patience = _Seat(worker), Deadline(self._settings.longest_start)
                    worker.call(self._warm_up, patience, watch=partial(self._watch, seat))
                    pause = 0
                    self._attend(seat)
            except Exception as error:
                if not self._closed.is_set():
                    self._replaced += 1
                    log.warning("replacing a worker: %s", error)
            self._closed.wait(pause)

    def _attend(self, seat: _Seat) -> None:
        """Run jobs until the worker must go. A job that it never began goes back to the queue."""
        try:
            while True:
                with self._dispatching():
                    self._busy.pop(seat, None)
                    self._idle.append(seat)
                self._work(seat, self._next_job(seat))
        finally:
            with self._dispatching():
                if (job := self._busy.pop(seat, None)) is None:
                    self._idle.remove(seat)
                elif not job.reply.done():
                    self._waiting.appendleft(job)

    def _next_job(self, seat: _Seat) -> Job:
        while seat.worker.alive:
            with suppress(queue.Empty):
                return seat.inbox.get(timeout=_WATCH_SECONDS)
            self._watch(seat)
        raise WorkerLost("it died while idle")

    def _work(self, seat: _Seat, job: Job) -> None:
        def watch() -> None:
            seat.weigh_at = seat.weigh_at or Deadline(_WATCH_SECONDS)
            self._watch(seat)

        work, deadline = partial(answer, job.task), job.wanted.within(job.time_limit)
        try:
            job.settle(seat.worker.call(work, deadline, self._settings.grace, watch))
        except Exception as error:
            late = OutOfTime(f"no answer within the time limit of {job.time_limit:g} s")
            if not isinstance(error, WorkerLost) or error.begun:
                job.settle(failure(late if isinstance(error, OutOfTime) else error))
            raise

    def _watch(self, seat: _Seat) -> None:
        if self._closed.is_set():
            raise Refusal(*_STOPPING)
        if seat.weigh_at and seat.weigh_at.expired():
            seat.weigh_at, cap = None, self._settings.memory
            if seat.worker.memory() > cap * MIB:
                message = f"out of memory: the worker passed its cap of {cap} MiB"
                raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, message)
