"""Running python-sat's solvers under a deadline.

They cannot be interrupted. A small formula is solved here, a few conflicts at a time; a large one
in a process that can be killed.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.isolate import stream_isolated

T = TypeVar("T")

ISOLATE_FROM_EDGES = 10_000
_SLICE = 1_000  # conflicts between looks at the clock


def run_job(
    job: Callable[..., Iterator[T]], edges: int, deadline: Deadline, *args: object
) -> Iterator[T]:
    """What `job(deadline, *args)` yields, for a graph with so many edges."""
    if edges < ISOLATE_FROM_EDGES:
        return job(deadline, *args)
    return stream_isolated(deadline, job, Deadline(), *args)


class Sat:
    """A solver with its clauses, for use in a `with` block."""

    def __init__(self, clauses: Iterator[list[int]], name: str = "cadical195") -> None:
        from pysat.solvers import Solver

        self.solver: Any = Solver(name=name, bootstrap_with=clauses)
        # On the main thread python-sat would replace the handler of Ctrl-C with its own.
        self._thread = ThreadPoolExecutor(1)

    def __enter__(self) -> "Sat":
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()
        self.solver.delete()

    def solve(
        self, assumptions: Sequence[int], deadline: Deadline, conflicts: float = float("inf")
    ) -> bool | None:
        """Whether there is a model, or None once about so many conflicts are spent."""
        while conflicts > 0:
            deadline.check()
            self.solver.conf_budget(_SLICE)
            verdict = self._thread.submit(self.solver.solve_limited, assumptions).result()
            if verdict is not None:
                return bool(verdict)
            conflicts -= _SLICE
        return None
