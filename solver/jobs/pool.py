"""What every pool of workers offers, and the loop that keeps one busy."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Protocol, TypeVar

from flipwise.solver.common.deadline import POLL_SECONDS, Deadline

Task = TypeVar("Task")
Result = TypeVar("Result")
Work = Callable[[Task, Deadline], Result]
Progress = Callable[[int, int | None], None]  # told how much is done, and of how much


class Pool(Protocol):
    """Workers that run `work(task, deadline)`. Closing the pool stops what they are doing."""

    def room(self) -> int:
        """How many unfinished tasks to give it: those that run, and those that are next."""

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]: ...

    def close(self) -> None: ...


def run_tasks(
    pool: Pool, work: Work[Task, Result], tasks: Iterable[Task], deadline: Deadline
) -> Iterator[tuple[Task, Future[Result]]]:
    """Each task with its future, as they finish. Raises `OutOfTime` at the deadline."""
    tasks = iter(tasks)
    running: dict[Future[Result], Task] = {}
    while True:
        for task in islice(tasks, max(0, pool.room() - len(running))):
            running[pool.submit(work, task)] = task
        if not running:
            return
        deadline.check()
        for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
            yield running.pop(future), future
