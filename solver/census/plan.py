"""How much memory a census needs, and how to cut it into blocks that fit."""

import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from flipwise.solver.census.catalogue import catalan, count_classes
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import whole_number
from flipwise.solver.flips.model.choices import Rule

MAX_VERTICES = 20  # numbers fit 32 bits, and keys 64
MAX_COLOURS = 1000
MAX_STATES = 2**31 - 1  # of a graph whose components are found state by state

_WORD = 64
_LARGEST_BLOCK = 512  # a larger table gains nothing: it only misses the cache more
_INTERPRETER_BYTES = 250 * 10**6
_LARGEST_ESTIMATED = 40


@dataclass(frozen=True)
class Plan:
    block: int  # sources a task
    threads: int  # tasks at once in one process


def read_vertices(n: object) -> int:
    if (n := whole_number(n, "the number of vertices")) < 3:
        raise InputError(f"a polygon has at least 3 vertices, not {quote(n)}")
    return n


def read_colours(colours: object) -> int:
    if not 1 <= (colours := whole_number(colours, "the number of colours")) <= MAX_COLOURS:
        raise InputError(f"the number of colours must be from 1 to {MAX_COLOURS:,}")
    return colours


def check_states_fit(n: int, colours: int, memory: int) -> None:
    """Refuse a coloured flip graph whose states cannot all be held, at four bytes each."""
    states = catalan(n - 2) * colours ** (n - 2)
    shown = f"{states:,}" if states < 10**18 else f"{states:.1e}"
    graph = f"with {colours:,} colours, {n} vertices give {shown} states"
    if states > MAX_STATES:
        raise InputError(f"{graph}, and the limit is {MAX_STATES:,}")
    need = _INTERPRETER_BYTES + 4 * states + 100 * n * catalan(n - 2)
    if need > memory:
        room = f"about {_size(need)} of memory, and there is only {_size(memory)}"
        raise InputError(f"{graph}. They need {room}")


def needed_bytes(n: int, rule: Rule, plan: Plan) -> int:
    count, slots = catalan(n - 2), n - 3
    shared = count * (6 * slots + 8 * n + 40) + 5 * int(3**n)  # the catalogue and the colourings
    per_triangulation = {
        Rule.SIGNED: 20 + plan.block,
        Rule.FREE: 70 + plan.block // 8,
        Rule.MAZE: 70 + 40 * slots + (16 << slots),
    }[rule]
    return _INTERPRETER_BYTES + shared + plan.threads * count * per_triangulation


def core_hours(n: int, rule: Rule) -> float:
    """The order of magnitude of the work, extrapolated from the times of smaller sizes."""
    seconds_at_12, growth = {Rule.SIGNED: (1, 16), Rule.FREE: (0.25, 14), Rule.MAZE: (25, 27)}[rule]
    return seconds_at_12 * math.pow(growth, n - 12) / 3600


def make_plan(n: int, rule: Rule, slots: int, memory: int, threads: int | None = None) -> Plan:
    """The fastest plan within `memory`, or an `InputError` with the estimate.

    `threads` is how many tasks a process runs where that is not ours to choose.
    """
    if n <= MAX_VERTICES:
        share = -(-count_classes(n) // (4 * slots * _WORD)) * _WORD
        largest = _WORD if rule is Rule.MAZE else min(share, _LARGEST_BLOCK)
        for at_once in [threads] if threads else range(slots, 0, -1):
            for block in range(largest, 0, -_WORD):
                if needed_bytes(n, rule, Plan(block, at_once)) <= memory:
                    return Plan(block, at_once)
    least = _size(needed_bytes(min(n, _LARGEST_ESTIMATED), rule, Plan(_WORD, threads or 1)))
    need = f"a {rule} census of {n if n < 10**9 else 'so many'} vertices needs"
    need += f" {'about' if n <= _LARGEST_ESTIMATED else 'more than'} {least} of memory"
    if n > MAX_VERTICES:
        raise InputError(f"{need}, and the limit is {MAX_VERTICES} vertices")
    raise InputError(
        f"{need}, and {'a worker has' if threads else 'there is'} only {_size(memory)}"
    )


def cut(done: list[tuple[int, int]], total: int, size: int) -> Iterator[tuple[int, int]]:
    """Ranges of at most `size` that cover what the ranges in `done` leave of `0..total`."""
    begin = 0
    for first, stop in [*sorted(done), (total, total)]:
        for start in range(begin, first, size):
            yield start, min(start + size, first)
        begin = stop


def available_bytes() -> int:
    """What this process may use: the machine's free memory, or a container's or ulimit's cap."""
    limits = [int(psutil.virtual_memory().available)]
    if sys.platform == "linux":
        for name in ("memory.max", "memory/memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
        process = psutil.Process()
        if (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            limits.append(max(0, cap - process.memory_info().vms))
    return min(limits)


def _size(count: int) -> str:
    for unit, scale in (("PB", 10**15), ("TB", 10**12), ("GB", 10**9)):
        if count >= scale:
            return f"{count / scale:,.1f} {unit}" if count < 10**21 else f"{count:.0e} bytes"
    return f"{count // 10**6} MB"
