"""What every pool of workers offers, and the loop that keeps one busy."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import takewhile
from typing import Protocol, TypeVar

from flipwise.solver.common.deadline import Deadline

Task = TypeVar("Task")
Result = TypeVar("Result")
Work = Callable[[Task, Deadline], Result]
Progress = Callable[[int, int | None], None]  # told how much is done, and of how much

POLL_SECONDS = 0.02


class Pool(Protocol):
    """Workers that run `work(task, deadline)`. Closing the pool stops what they are doing."""

    def room(self) -> int:
        """How many unfinished tasks to give it: those that run, and those that are next."""

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]: ...

    def close(self) -> None: ...


def run_tasks(
    pool: Pool,
    work: Work[Task, Result],
    tasks: Iterable[Task | None],
    deadline: Deadline,
    window: int | None = None,
) -> Iterator[tuple[Task, Future[Result]]]:
    """Each task with its finished future. Tasks are drawn only as workers come free.

    They come as they finish, or with a `window` in their own order: workers then run at most that
    many tasks ahead of a slow one. A source with no task ready gives None, so that no result waits
    for it. Raises `OutOfTime` at the deadline.
    """
    given: dict[Future[Result], Task] = {}
    running: set[Future[Result]] = set()

    def finished(patience: float) -> Iterator[tuple[Task, Future[Result]]]:
        deadline.check()
        done = wait(running, patience, FIRST_COMPLETED).done
        running.difference_update(done)
        for future in done if window is None else [*takewhile(lambda f: f not in running, given)]:
            yield given.pop(future), future

    for task in tasks:
        if task is not None:
            given[future := pool.submit(work, task)] = task
            running.add(future)
        yield from finished(0)
        while len(running) >= pool.room() or len(given) - len(running) >= (window or math.inf):
            yield from finished(POLL_SECONDS)
    while given:
        yield from finished(POLL_SECONDS)
