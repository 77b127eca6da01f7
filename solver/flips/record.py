"""The best sequence and the best lower bound so far. Threads share one."""

import math
import threading
from collections.abc import Callable, Sequence

from flipwise.solver.flips.model.puzzle import Flip


class Record:
    def __init__(self, lower: int = 0, on_change: Callable[[], None] = lambda: None) -> None:
        self.lower = lower
        self.path: list[Flip] | None = None
        self.found_by = ""
        self.bound_by = "missing diagonals"
        self.on_change = on_change
        self._lock = threading.Lock()

    @property
    def upper(self) -> float:
        return math.inf if self.path is None else len(self.path)

    @property
    def closed(self) -> bool:
        return self.lower >= self.upper

    def offer(self, path: Sequence[Flip], method: str) -> None:
        with self._lock:
            if len(path) >= self.upper:
                return
            self.path, self.found_by = list(path), method
        self.on_change()

    def prove(self, lower: int, method: str) -> None:
        with self._lock:
            if lower <= self.lower:
                return
            self.lower, self.bound_by = lower, method
        self.on_change()


class Branch(Record):
    """One case of a parent's problem. It shares the best sequence, and has its own bound."""

    def __init__(self, parent: Record) -> None:
        super().__init__(parent.lower)
        self._parent = parent
        self.bound_by = parent.bound_by

    @property
    def upper(self) -> float:
        return self._parent.upper

    def offer(self, path: Sequence[Flip], method: str) -> None:
        self._parent.offer(path, method)
