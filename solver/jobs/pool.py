"""What every pool of workers offers, and the loop that keeps one busy."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import FlipwiseError
from flipwise.solver.common.threads import settle

Task = TypeVar("Task")
Result = TypeVar("Result")
Work = Callable[[Task, Deadline], Result]
Progress = Callable[[int, int | None], None]  # told how much is done, and of how much

_POLL_SECONDS = 0.05


class WorkerLost(FlipwiseError):
    """A task was tried several times, and each time its worker died or hung."""


class Pool(Protocol):
    """Workers that run `work(task, deadline)`. Closing the pool stops what they are doing."""

    def room(self) -> int:
        """How many unfinished tasks to give it: those that run, and those that are next."""

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]: ...

    def close(self) -> None: ...


def run_tasks(
    pool: Pool,
    work: Work[Task, Result],
    tasks: Iterable[Task],
    deadline: Deadline,
    window: int | None = None,
) -> Iterator[tuple[Task, Future[Result]]]:
    """Each task with its finished future. Tasks are drawn only as workers come free.

    They come as they finish, or with a `window` in their own order: workers then run at most that
    many tasks ahead of a slow one. Raises `OutOfTime` at the deadline.

    Another thread draws the tasks, so that no result waits for an idle pipe. That thread may
    outlive this call: `tasks` must close whatever it reads from, and the caller must not.
    """
    running: dict[Future[Result], tuple[int, Task]] = {}
    early: dict[int, tuple[Task, Future[Result]]] = {}
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    drawn: Future[tuple[int, Task] | None] | None = None  # the next task, once asked for
    given, more = 0, True
    with _drawing(enumerate(tasks)) as draw:
        while more or running:
            deadline.check()
            room = len(running) < pool.room() and (window is None or len(early) < window)
            if room and more and drawn is None:
                drawn = draw()
                drawn.add_done_callback(finished.put)
            try:
                future = finished.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if future is not drawn:
                index, task = running.pop(future)
                early[given if window is None else index] = task, future
                while given in early:
                    yield early.pop(given)
                    given += 1
            elif (entry := future.result()) is None:
                more = False
            else:
                drawn, future = None, pool.submit(work, entry[1])
                running[future] = entry
                future.add_done_callback(finished.put)


@contextmanager
def _drawing(items: Iterator[Task]) -> Iterator[Callable[[], Future[Task | None]]]:
    """A function that asks a thread for the next item, or for None after the last.

    An executor's thread would keep Python from exiting for as long as a read blocks.
    """
    asked: queue.SimpleQueue[Future[Task | None] | None] = queue.SimpleQueue()

    def answer() -> None:
        for future in iter(asked.get, None):
            settle(future, lambda: next(items, None))

    def draw() -> Future[Task | None]:
        future: Future[Task | None] = Future()
        asked.put(future)
        return future

    threading.Thread(target=answer, daemon=True).start()
    try:
        yield draw
    finally:
        asked.put(None)
