"""A bounded queue in front of warm workers, each replaced when it hangs, dies or grows too large.

Everything here runs on the event loop and never blocks it. A job is stopped in two steps: its
deadline expires inside the worker, which keeps the worker warm; if no reply follows within the
grace period, the worker is killed.
"""

import asyncio
import logging
import pickle
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus

from flipwise.cli.service.channel import Kind
from flipwise.cli.service.replies import Refusal, Reply, failure
from flipwise.cli.service.settings import MIB, Settings
from flipwise.cli.service.worker import Worker
from flipwise.cli.service.worker_main import Task

WATCH_SECONDS = 0.1
RESTART_PAUSE_SECONDS = 1.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    content: bytes
    time_limit: float
    puzzle_key: str | None = None  # jobs with the same key profit from the same worker's tables

    @classmethod
    def of(cls, task: Task, time_limit: float, puzzle_key: str | None = None) -> "Job":
        return cls(pickle.dumps((time_limit, task)), time_limit, puzzle_key)


@dataclass(eq=False)
class _Ticket:
    job: Job
    reply: asyncio.Future[Reply]
    taken: bool = False

    def settle(self, outcome: Reply | Refusal) -> None:
        if not self.reply.done():
            self.reply.set_result(outcome if isinstance(outcome, Reply) else failure(outcome))


def _stopping() -> Refusal:
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "the service is stopping")


class Pool:
    """`warm_up` names the function, as `module:name`, that each new worker runs first."""

    def __init__(self, settings: Settings, warm_up: str) -> None:
        self._settings = settings
        self._warm_up = warm_up
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Ticket] = {}
        self._waiting: deque[_Ticket] = deque()
        self._worked: set[Worker] = set()  # those whose memory may have grown since the last look
        self._tasks: list[asyncio.Task[None]] = []
        self._closed = False
        self._admitted = 0
        self._replaced = 0

    def start(self) -> None:
        self._tasks = [asyncio.create_task(self._keep()) for _ in range(self._settings.workers)]
        self._tasks.append(asyncio.create_task(self._watch_memory()))

    async def close(self) -> None:
        """Answer every request with 503, and return when no worker is left."""
        self._closed = True
        for ticket in self._waiting:
            ticket.settle(_stopping())
        for worker in self._workers:
            worker.kill(_stopping())
        await asyncio.gather(*self._tasks)

    def state(self) -> dict[str, int]:
        return {
            "idle": len(self._idle),
            "busy": len(self._busy),
            "starting": self._settings.workers - len(self._idle) - len(self._busy),
            "queued": len(self._waiting),
            "replaced": self._replaced,
        }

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
        if self._closed:
            raise _stopping()
        loop = asyncio.get_running_loop()
        ticket = _Ticket(job, loop.create_future())
        self._waiting.append(ticket)
        patience = loop.call_later(self._settings.longest_wait, self._give_up, ticket)
        self._dispatch()
        try:
            return await ticket.reply
        finally:
            patience.cancel()
            self._withdraw(ticket)

    def _give_up(self, ticket: _Ticket) -> None:
        if ticket in self._waiting:
            message = f"no worker came free within {self._settings.longest_wait:g} s"
            ticket.settle(Refusal(HTTPStatus.SERVICE_UNAVAILABLE, message))

    def _withdraw(self, ticket: _Ticket) -> None:
        with suppress(ValueError):
            self._waiting.remove(ticket)
        for worker, held in self._busy.items():
            if held is ticket:
                worker.send(Kind.CANCEL)
                message = "the worker did not stop when its client left"
                worker.kill_after(
                    self._settings.grace, Refusal(HTTPStatus.GATEWAY_TIMEOUT, message)
                )

    def _dispatch(self) -> None:
        while self._waiting and self._idle:
            ticket = self._waiting.popleft()
            if ticket.reply.done():
                continue
            job = ticket.job
            worker = next((w for w in self._idle if job.puzzle_key in w.recent), self._idle[0])
            if job.puzzle_key is not None:
                with suppress(ValueError):
                    worker.recent.remove(job.puzzle_key)
                worker.recent.append(job.puzzle_key)
            self._idle.remove(worker)
            self._busy[worker] = ticket
            worker.send(Kind.JOB, job.content)
            message = f"no answer within the time limit of {job.time_limit:g} s"
            worker.kill_after(
                job.time_limit + self._settings.grace, Refusal(HTTPStatus.GATEWAY_TIMEOUT, message)
            )

    async def _keep(self) -> None:
        """Keep one place in the pool filled."""
        while not self._closed:
            try:
                became_ready = await self._attend(await Worker.start(self._warm_up))
            except OSError as error:
                log.warning("cannot start a worker: %s", error)
                became_ready = False
            if not became_ready and not self._closed:
                await asyncio.sleep(RESTART_PAUSE_SECONDS)

    async def _attend(self, worker: Worker) -> bool:
        """Follow a worker from its start to its end, and tell whether it ever became ready."""
        self._workers.add(worker)
        slow = Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "it did not become ready")
        worker.kill_after(0 if self._closed else self._settings.longest_start, slow)
        became_ready = False
        async for kind, content in worker.messages():
            if kind == Kind.TAKEN:
                self._busy[worker].taken = True
                continue
            if kind == Kind.REPLY:
                self._busy.pop(worker).settle(pickle.loads(content))
                self._worked.add(worker)
            if worker.killed_for is None and not self._closed:
                became_ready = True
                worker.clear_alarm()
                self._idle.append(worker)
                self._dispatch()
        await self._retire(worker)
        return became_ready

    async def _retire(self, worker: Worker) -> None:
        with suppress(ValueError):
            self._idle.remove(worker)
        ticket = self._busy.pop(worker, None)
        code = await worker.bury()
        self._workers.remove(worker)
        died = Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, f"the worker ended with code {code}")
        reason = _stopping() if self._closed else worker.killed_for or died
        if not self._closed:
            self._replaced += 1
            log.warning("replacing worker %d: %s", worker.pid, reason)
        if ticket is None:
            return
        if ticket.taken or reason is not died:
            ticket.settle(reason)
        elif not ticket.reply.done():  # the worker was dead before the job reached it
            self._waiting.appendleft(ticket)
            self._dispatch()

    async def _watch_memory(self) -> None:
        cap = self._settings.memory
        message = f"out of memory: the worker passed its cap of {cap} MiB"
        while not self._closed:
            await asyncio.sleep(WATCH_SECONDS)
            watched, self._worked = self._worked | self._busy.keys(), set()
            for worker in watched:
                if await asyncio.to_thread(worker.memory) > cap * MIB:
                    with suppress(ValueError):
                        self._idle.remove(worker)
                    worker.kill(Refusal(HTTPStatus.INSUFFICIENT_STORAGE, message))
