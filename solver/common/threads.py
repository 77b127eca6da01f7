"""Hand a call's result, or its error, from one thread to another."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_thread(call: Callable[[], T], *, daemon: bool | None = None) -> Future[T]:
    """Python exits without waiting for a `daemon` thread, which an executor's cannot be."""
    outcome: Future[T] = Future()

    def settle() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=settle, daemon=daemon).start()
    return outcome
