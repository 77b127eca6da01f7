"""Timing whole processes and calls, and the rows that suites report."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

FLIPWISE = str(Path(sys.executable).with_name("flipwise"))


@dataclass(frozen=True)
class Row:
    """One figure. `baseline` gives the comparison from the same run, with its ratio."""

    work: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None

    def markdown(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.work} | {self.measured} | {self.baseline} | {self.target} | {verdict} |"


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float  # peak resident memory of the largest process
    code: int
    output: str


def run_flipwise(*arguments: object, stdin: bytes = b"") -> Process:
    """Time the whole `flipwise` process."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin)
        given.seek(0)
        began = time.perf_counter()
        child = subprocess.Popen([FLIPWISE, *map(str, arguments)], stdin=given, stdout=printed)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        return Process(seconds, usage.ru_maxrss / 1024, child.returncode, printed.read().decode())


def timed(call: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = call()
    return time.perf_counter() - began, result


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
