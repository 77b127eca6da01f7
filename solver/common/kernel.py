"""Kernels: inner loops that run as plain Python until the work is worth compiling them for.

Loading Numba takes longer than most game puzzles do, and compiling takes seconds. So there is one
rule: interpret until the process has spent about as long on that as the next step would cost.
Then load the machine code from the cache, and failing that, later, compile it. Both ways run the
same source and give the same results, so the choice never shows in an answer.

A compiled kernel releases the interpreter lock, and cannot be interrupted: give each call a budget
of work. It may call the plain functions of its own file, which must allocate nothing.
"""

import threading
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Generic, ParamSpec, TypeVar, cast

from flipwise.solver.common.deadline import Deadline

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

P = ParamSpec("P")
R = TypeVar("R")

LOADING_SECONDS, COMPILING_SECONDS = 0.3, 3.0


class Kernel(Generic[P, R]):
    interpreted_seconds = 0.0  # by all kernels of this process

    def __init__(self, function: Callable[P, R], elementwise: bool) -> None:
        self.function, self._elementwise = function, elementwise
        self._compiled: dict[object, Callable[P, R] | None] = {}  # None: not in the cache
        self._lock = threading.Lock()

    def __call__(
        self, deadline: Deadline | None, seconds: float, /, *args: P.args, **_: P.kwargs
    ) -> R:
        """Run it. `seconds` is about how long this call would take if it were interpreted.

        Without a deadline, the call never waits for the compiler.
        """
        types = tuple((a.dtype, a.ndim) if hasattr(a, "dtype") else type(a) for a in args)  # type: ignore[attr-defined]
        spent = Kernel.interpreted_seconds + seconds
        if self._compiled.get(types) is None and spent > LOADING_SECONDS:
            from flipwise.solver.common import compiler

            with self._lock:
                if types not in self._compiled:
                    self._compiled[types] = compiler.load(self.function, args)
                left = deadline.remaining() if deadline else 0
                worth_it = seconds > left or min(spent, left) > COMPILING_SECONDS
                if self._compiled[types] is None and deadline and worth_it:
                    self._compiled[types] = compiler.build(self.function, args, deadline)
            Kernel.interpreted_seconds = max(Kernel.interpreted_seconds, LOADING_SECONDS)
        if compiled := self._compiled.get(types):
            return compiled(*args, **_)
        began = time.thread_time()
        plain = (a.data if self._elementwise and getattr(a, "ndim", False) else a for a in args)  # type: ignore[attr-defined]
        result = cast(Callable[..., R], self.function)(*plain)
        Kernel.interpreted_seconds += time.thread_time() - began
        return result


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """For a function that uses NumPy on its arrays, which must be contiguous."""
    return Kernel(function, elementwise=False)


def elementwise_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """For one that only indexes single elements. The interpreter is quicker on memoryviews."""
    return Kernel(function, elementwise=True)


def expect_long_work() -> None:
    """This process will run many kernels: stop interpreting them."""
    Kernel.interpreted_seconds = float("inf")


def each(count: int) -> Iterable[int]:
    """`range` for a loop with independent turns. The interpreter takes them all at once."""
    return [cast(int, slice(0, count))]


def add_at(totals: "NDArray[np.float32]", at: int, value: float) -> None:
    """`totals[at] += value` inside an `each` loop, where several turns may share `at`."""
    import numpy as np

    np.add.at(totals, at, value)


def prefetch(array: object, at: int) -> None:
    """Have the processor fetch `array[at]`, which will be needed soon."""


def unsigned(index: int) -> int:
    """An index that is never negative, which spares compiled code the test for that."""
    return index
