"""Run a native solver in a process that can be killed.

CaDiCaL cannot be interrupted through python-sat, and holds the interpreter lock while it runs.
The child is a fresh interpreter: it never imports the caller's script, ignores the terminal's
Ctrl-C, and ends when its parent does.
"""

import ctypes
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any, BinaryIO, TypeVar

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import FlipwiseError

T = TypeVar("T")

_POLL_SECONDS = 0.02
_PR_SET_PDEATHSIG = 1


def call_isolated(deadline: Deadline, function: Callable[..., T], *args: object) -> T:
    """`function(*args)` in a child process. Raises `OutOfTime` at the deadline."""
    with closing(stream_isolated(deadline, _once, function, args)) as results:  # type: ignore[type-var]
        return next(results)  # type: ignore[no-any-return]


def stream_isolated(
    deadline: Deadline, generator: Callable[..., Iterator[T]], *args: object
) -> Iterator[T]:
    """What `generator(*args)` yields in a child process. Raises `OutOfTime` at the deadline."""
    deadline.check()
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve({os.getpid()})"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    job = pickle.dumps((generator, args))
    threading.Thread(target=_converse, args=(child, job, messages), daemon=True).start()
    try:
        while True:
            deadline.check()
            try:
                kind, value = messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if kind == "end":
                return
            if kind == "error":
                raise value
            yield value
    finally:
        child.kill()


def _converse(
    child: subprocess.Popen[bytes], job: bytes, messages: queue.SimpleQueue[tuple[str, Any]]
) -> None:
    assert child.stdin is not None and child.stdout is not None
    with suppress(EOFError, OSError, pickle.UnpicklingError), child:
        child.stdin.write(job)
        child.stdin.flush()
        while True:
            messages.put(pickle.load(child.stdout))
    stopped = f"the solver's process ended with code {child.wait()}, without an answer"
    messages.put(("error", FlipwiseError(stopped)))


def _once(function: Callable[..., T], args: tuple[object, ...]) -> Iterator[T]:
    yield function(*args)


def end_with_parent(parent: int) -> None:
    """Have Linux kill this process when the thread that started it ends."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)


def reply_channel() -> BinaryIO:
    """Take standard output for a child's replies. What a solver prints goes to standard error."""
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return channel


def _serve(parent: int) -> None:
    end_with_parent(parent)
    channel = reply_channel()

    def send(kind: str, value: object) -> None:
        pickle.dump((kind, value), channel)
        channel.flush()

    try:
        generator, args = pickle.load(sys.stdin.buffer)
        for item in generator(*args):
            send("item", item)
        send("end", None)
    except (BrokenPipeError, EOFError):
        pass
    except Exception as error:
        send("error", error)
    os._exit(0)
