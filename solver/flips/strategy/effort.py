"""What one solve may spend, and running its work so that the caller can leave on time."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, OutOfTime, quote
from flipwise.solver.common.threads import in_thread
from flipwise.solver.flips.engines.problem import TooLarge
from flipwise.solver.flips.model.choices import Engine

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.1


@dataclass(frozen=True)
class Effort:
    deadline: Deadline
    engine: Engine = Engine.AUTO
    threads: int = 1
    counts: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        if not isinstance(self.threads, int) or self.threads < 1:
            raise InputError(f"threads must be 1 or more, not {quote(self.threads)}")

    def share(self, part: float = 1.0) -> "Effort":
        """The same, with part of the time that remains and a deadline of its own."""
        return replace(self, deadline=self.deadline.within(part * self.deadline.remaining()))


Work = Callable[[Effort], None]


def attempt(work: Work, effort: Effort) -> None:
    """Do work that leaves its results in a record, as far as time and memory allow."""
    with suppress(OutOfTime, TooLarge, MemoryError):
        work(effort)


@contextmanager
def alongside(work: Work, effort: Effort) -> Iterator[Future[None]]:
    """Attempt the work in another thread for as long as the block lasts."""
    effort = effort.share()
    outcome = in_thread(lambda: attempt(work, effort))
    try:
        yield outcome
    finally:
        effort.deadline.cancel()
    if wait([outcome], _GRACE_SECONDS).done:
        outcome.result()


def supervise(work: Work, effort: Effort, tick: Callable[[], None] = lambda: None) -> None:
    """Attempt the work, and return at the deadline even if it is inside a long call."""
    if effort.deadline.expired():
        return
    with alongside(work, effort) as outcome:
        while not wait([outcome], _POLL_SECONDS).done and not effort.deadline.expired():
            tick()
