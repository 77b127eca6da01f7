"""Hand a call's result, or its error, from one thread to another."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def settle(outcome: Future[T], call: Callable[[], T]) -> None:
    try:
        outcome.set_result(call())
    except BaseException as error:
        outcome.set_exception(error)


def in_thread(call: Callable[[], T], *, daemon: bool | None = None) -> Future[T]:
    """Python exits without waiting for a `daemon` thread, which an executor's cannot be."""
    outcome: Future[T] = Future()
    threading.Thread(target=settle, args=(outcome, call), daemon=daemon).start()
    return outcome
