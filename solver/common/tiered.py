"""Kernels that run interpreted until the work is worth loading Numba for.

Loading Numba takes longer than most game puzzles do, and compiling takes seconds. Both tiers
give the same results, so the choice never shows in an answer. A tiered kernel allocates nothing
and indexes its arrays one element at a time: the interpreted tier gets them as memoryviews.

Once a process has run out of patience, kernels load in the background. Only a thread that has run
out of it too waits for them, and each solve has a thread of its own: so small puzzles never wait.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from flipwise.solver.common.deadline import Deadline

PATIENCE_SECONDS = 0.25
_LINGERING_SECONDS = 3.0


class _Spent:
    """Seconds in interpreted kernels."""

    seconds = 0.0


class _SpentByThread(_Spent, threading.local):
    patience = PATIENCE_SECONDS


_BY_PROCESS, _BY_THREAD = _Spent(), _SpentByThread()


def hurry() -> None:
    """Much work is coming in this thread: wait for the compiled tier from the next call on."""
    _BY_PROCESS.seconds = _BY_THREAD.seconds = float("inf")


def linger() -> None:
    """This thread's work is likely to end sooner than Numba would load: interpret for longer."""
    _BY_THREAD.patience = _LINGERING_SECONDS


class Tiered:
    def __init__(
        self,
        function: Callable[..., Any],
        *helpers: Callable[..., Any],
        vectorised: Callable[..., Any] | None = None,
    ) -> None:
        """`helpers` are the functions it calls; `vectorised` is a NumPy twin for the slow tier."""
        self._function, self._helpers, self._vectorised = function, helpers, vectorised
        self._compiled: Callable[..., Any] | None = None
        self._loader: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    def ready(self) -> bool:
        return self._compiled is not None

    def __call__(self, deadline: Deadline | None, *args: Any) -> Any:
        """Run it. Without a deadline, never wait for the compiler."""
        if self._compiled is None and deadline is not None:
            by_others = _BY_PROCESS.seconds - _BY_THREAD.seconds
            if _BY_PROCESS.seconds > _BY_THREAD.patience or by_others > PATIENCE_SECONDS:
                self._load(deadline, args)
        if self._compiled is not None:
            return self._compiled(*args)
        began = time.thread_time()
        if self._vectorised is not None:
            result = self._vectorised(*args)
        else:
            result = self._function(*(a.data if isinstance(a, np.ndarray) else a for a in args))
        for spent in (_BY_PROCESS, _BY_THREAD):
            spent.seconds += time.thread_time() - began
        return result

    def _load(self, deadline: Deadline, args: tuple[Any, ...]) -> None:
        with self._lock:
            if self._loader is None:
                self._loader = threading.Thread(target=self._compile, args=(args,))
                self._loader.start()
        while self._loader.is_alive() and _BY_THREAD.seconds > _BY_THREAD.patience:
            deadline.check()
            self._loader.join(0.02)

    def _compile(self, args: tuple[Any, ...]) -> None:
        import numba

        from flipwise.solver.common.cached_kernel import allow_in_kernels, kernel

        for helper in self._helpers:
            allow_in_kernels(helper)
        compiled: Any = kernel(self._function)
        compiled.compile(tuple(map(numba.typeof, args)))
        self._compiled = compiled
