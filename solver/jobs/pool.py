"""What every pool of workers offers, and the loop that keeps one busy."""

import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import FlipwiseError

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
    """
    waiting = enumerate(tasks)
    running: dict[Future[Result], tuple[int, Task]] = {}
    early: dict[int, tuple[Task, Future[Result]]] = {}
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    given = 0
    while True:
        deadline.check()
        while len(running) < pool.room() and (window is None or len(early) < window):
            if (entry := next(waiting, None)) is None:
                break
            future = pool.submit(work, entry[1])
            running[future] = entry
            future.add_done_callback(finished.put)
        if not running:
            return
        try:
            future = finished.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
        index, task = running.pop(future)
        early[given if window is None else index] = task, future
        while given in early:
            yield early.pop(given)
            given += 1
