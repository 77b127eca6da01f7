"""Work for the pools' tests, in a module that workers can import."""

import os
import signal
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from flipwise.solver.common.processes import Worker


def call_isolated(deadline, function, *args):
    with closing(Worker()) as worker:
        return worker.call(partial(_heedless, function, args), deadline)


def _heedless(function, args, deadline):
    return function(*args)


def misbehave(task, deadline):
    """A number is squared. A path kills its worker once, and a word does what it says."""
    if isinstance(task, int):
        return task * task
    if task == "hang":
        time.sleep(600)
    if task == "raise":
        raise KeyError(task)
    if task == "pid":
        return os.getpid()
    if task == "die" or not task.exists():
        if task != "die":
            task.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "survived"


def linger(folder, deadline):
    Path(folder, "began").touch()
    while not deadline.expired():
        time.sleep(0.01)
    Path(folder, "ended").touch()


def count_rows(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0
