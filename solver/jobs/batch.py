"""Solve a file of puzzles into a file of results that is its own journal.

Rows are written in the input's order, and each names its line, that line's digest and the rule.
So to resume is to read both files side by side until the results run out, in constant memory.
"""

import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import BinaryIO

from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.common.files import open_input, source_name
from flipwise.solver.common.processes import WorkerLost
from flipwise.solver.common.threads import in_thread
from flipwise.solver.flips.model.choices import Rule, choose
from flipwise.solver.jobs.cluster import ClusterPool
from flipwise.solver.jobs.journal import Journal
from flipwise.solver.jobs.lines import read_lines
from flipwise.solver.jobs.local import ProcessPool, count_jobs
from flipwise.solver.jobs.pool import POLL_SECONDS, Pool, Progress, run_tasks
from flipwise.solver.jobs.rows import FORMAT_VERSION, Order, Row, solve_line

WINDOW = 4096  # finished rows that may wait for a slow line before them
MANY = 500  # lines left for which loading the kernels at once is quicker than loading them on need

_GRACE_SECONDS = 120.0  # beyond the time limit, for a worker to start and to compile


@dataclass
class Summary:
    """What the results hold, earlier runs included."""

    resumed: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)  # by status, or by an error's cause
    first_error: str | None = None
    warnings: list[str] = field(default_factory=list)  # about lines that have no row

    @property
    def rows(self) -> int:
        return self.outcomes.total()

    def count(self, row: Row) -> None:
        self.outcomes[str(row.get("cause" if "error" in row else "status"))] += 1
        self.first_error = self.first_error or row.get("error")


def run_batch(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    rule: Rule | str = Rule.MAZE,
    jobs: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Give every line of `source` its row in `out`. The time limit is for each puzzle."""
    rule, cores, name = choose(Rule, rule), count_jobs(jobs), source_name(source)
    patience = Deadline.of(time_limit).remaining() + _GRACE_SECONDS
    summary = Summary()
    with ExitStack() as stack:
        # Unbuffered: a read gives what a pipe holds, and closing waits for no other thread's read.
        stream = stack.enter_context(open_input(source)).raw  # type: ignore[attr-defined]
        _refuse_same_file(stream, out)
        total = _count_lines(stream, name)
        lines = read_lines(_chunks(stream), name, summary.warnings.append)
        if (first := next(lines, None)) is None:
            raise InputError(f"{name} holds no puzzles")
        orders = (Order(line, rule, time_limit) for line in chain([first], lines))
        journal = stack.enter_context(closing(Journal(out)))
        upcoming = _resume(journal, orders, name, summary)
        progress(summary.rows, total)
        if upcoming is None:
            return summary

        pool: Pool
        if scheduler is None:
            pool = stack.enter_context(closing(ProcessPool(cores, patience)))
        else:
            pool = stack.enter_context(closing(ClusterPool(scheduler, jobs, Deadline())))
        many = total is not None and total - summary.rows >= MANY
        remaining = (replace(order, one_of_many=many) for order in chain([upcoming], orders))
        tasks = remaining if total is not None else _as_they_come(remaining)
        for order, future in run_tasks(pool, solve_line, tasks, Deadline(), WINDOW):
            try:
                row = future.result()
            except WorkerLost as error:
                row = order.failure(error)
            journal.append(row)
            summary.count(row)
            progress(summary.rows, total)
        return summary


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    return iter(partial(stream.read, 2**18), b"")


def _as_they_come(orders: Iterator[Order]) -> Iterator[Order | None]:
    """The orders from a pipe, and None now and then while it is idle."""
    while True:
        drawn = in_thread(partial(next, orders, None), daemon=True)
        while not wait([drawn], POLL_SECONDS).done:
            yield None
        if drawn.result() is None:
            return
        yield drawn.result()


def _refuse_same_file(stream: BinaryIO, out: str | os.PathLike[str]) -> None:
    same = False
    with suppress(OSError, ValueError):
        same = os.path.samestat(os.fstat(stream.fileno()), os.stat(out))
    if same:
        raise InputError("the results cannot go into the input file: give --out another name")


def _count_lines(stream: BinaryIO, name: str) -> int | None:
    if not stream.seekable():
        return None
    begin = stream.tell()
    total = sum(1 for _ in read_lines(_chunks(stream), name))
    stream.seek(begin)
    return total


def _resume(journal: Journal, orders: Iterator[Order], name: str, summary: Summary) -> Order | None:
    """Match the rows that exist with their lines. Returns the first order that has no row."""

    def refuse(why: str) -> InputError:
        return InputError(
            f"cannot resume into {journal.name}: its line {summary.rows + 1} {why}; "
            "give --out another name, or delete the file"
        )

    for row in journal.records():
        order = next(orders, None)
        if row.get("format_version") != FORMAT_VERSION or not {"digest", "rule"} <= row.keys():
            raise refuse("is not a row of a batch")
        if order is None:
            raise refuse(f"is from another input, longer than {name}")
        if row["rule"] != order.rule:
            raise refuse(f"is under the {row['rule']} rule, not {order.rule}")
        if (row.get("line"), row["digest"]) != (order.line.number, order.line.digest):
            raise refuse(
                f"is from another input: it does not match line {order.line.number} of {name}"
            )
        summary.count(row)
    upcoming = next(orders, None)
    if journal.torn and not (upcoming and journal.drop_torn(upcoming.opening())):
        raise refuse("is not from this input and rule")
    summary.resumed = summary.rows
    return upcoming
