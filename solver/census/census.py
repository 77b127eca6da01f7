"""The distances between all ordered pairs of a polygon's triangulations."""

import os
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from flipwise.solver.census.catalogue import catalan, count_classes, triangulation
from flipwise.solver.census.check import check_census
from flipwise.solver.census.checkpoint import Checkpoint
from flipwise.solver.census.components import Components, count_components
from flipwise.solver.census.plan import MAX_VERTICES, available_bytes, cut, make_plan
from flipwise.solver.census.survey import Block, survey
from flipwise.solver.census.tally import Tally
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import whole_number
from flipwise.solver.flips.model.choices import Rule, choose
from flipwise.solver.flips.model.puzzle import Puzzle
from flipwise.solver.jobs.cluster import ClusterPool
from flipwise.solver.jobs.local import ThreadPool, count_jobs
from flipwise.solver.jobs.pool import Pool, Progress, run_tasks

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Census:
    """All ordered pairs of triangulations of the `n`-gon, measured under one rule.

    `histogram[d]` counts the pairs at distance `d`. `hardest` holds up to ten pairs at the
    diameter, no two alike under rotation, reflection or swapping start and target. The last four
    fields describe the signed flip graph, and are `None` unless components were asked for.
    """

    n: int
    rule: Rule
    triangulations: int
    histogram: tuple[int, ...]
    hardest: tuple[Puzzle, ...]
    unjoined_pairs: int
    uncoloured_pairs: int
    components: int | None = None
    isolated_states: int | None = None
    largest_component: int | None = None
    states: int | None = None

    @property
    def pairs(self) -> int:
        return self.triangulations**2

    @property
    def diameter(self) -> int:
        return len(self.histogram) - 1

    @property
    def distance_sum(self) -> int:
        return sum(distance * count for distance, count in enumerate(self.histogram))

    @property
    def all_joined(self) -> bool:
        return self.unjoined_pairs == 0

    @property
    def all_coloured(self) -> bool:
        """Whether each pair has a common proper 4-colouring."""
        return self.uncoloured_pairs == 0

    def to_json(self) -> dict[str, Any]:
        graph = ("components", "isolated_states", "largest_component", "states")
        return {
            "format_version": FORMAT_VERSION,
            "n": self.n,
            "rule": str(self.rule),
            "triangulations": self.triangulations,
            "pairs": self.pairs,
            "all_joined": self.all_joined,
            "all_coloured": self.all_coloured,
            "diameter": self.diameter,
            "distance_sum": self.distance_sum,
            "histogram": list(self.histogram),
            "hardest": [puzzle.to_json() for puzzle in self.hardest],
            **{key: getattr(self, key) for key in graph if self.components is not None},
        }


def census(
    n: int,
    *,
    rule: Rule | str = Rule.SIGNED,
    components: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    time_limit: float | Deadline | None = None,
    progress: Progress | None = None,
) -> Census:
    """Measure every ordered pair of triangulations of the `n`-gon.

    It runs on `jobs` threads (by default all cores), or on the Dask cluster at `scheduler`.
    Finished work is added to the file `checkpoint`, and is not done again. `progress(done, total)`
    counts classes of triangulations. Raises `OutOfTime` at the time limit, and `InputError` for a
    size that does not fit in memory.
    """
    n, rule = whole_number(n, "the number of vertices"), choose(Rule, rule)
    deadline, cores = Deadline.of(time_limit), count_jobs(jobs)
    if n < 3:
        raise InputError(f"a polygon has at least 3 vertices, not {quote(n)}")
    with ExitStack() as stack:
        pool: Pool
        if scheduler is None or n > MAX_VERTICES:
            plan = make_plan(n, rule, cores, available_bytes())
            pool = stack.enter_context(closing(ThreadPool(plan.threads)))
        else:
            pool = cluster = stack.enter_context(closing(ClusterPool(scheduler, jobs, deadline)))
            plan = make_plan(n, rule, cluster.slots(), *cluster.memory())
        saved = stack.enter_context(closing(Checkpoint(checkpoint, n, rule)))
        tally = _measure(n, rule, plan.block, pool, saved, deadline, progress or (lambda *_: None))
        graph = None
        if components:
            [(_, counted)] = run_tasks(pool, count_components, [n], deadline)
            graph = counted.result()
    result = _assemble(n, rule, tally, graph)
    check_census(result, deadline)
    return result


def _measure(
    n: int,
    rule: Rule,
    size: int,
    pool: Pool,
    saved: Checkpoint,
    deadline: Deadline,
    progress: Progress,
) -> Tally:
    total, done = count_classes(n), sum(stop - first for first, stop in saved.done)
    progress(done, total)
    blocks = [Block(n, rule, *span) for span in cut(list(saved.done), total, size)]
    for block, future in run_tasks(pool, survey, blocks, deadline):
        saved.add(block.first, block.stop, future.result())
        done += block.stop - block.first
        progress(done, total)
    return sum(saved.done.values(), Tally())


def _assemble(n: int, rule: Rule, tally: Tally, graph: Components | None) -> Census:
    hardest = tuple(Puzzle(n, triangulation(n, a), triangulation(n, b)) for a, b in tally.hardest)
    extra = () if graph is None else (graph.count, graph.isolated, graph.largest, graph.states)
    return Census(
        n, rule, catalan(n - 2), tally.histogram, hardest, tally.unjoined, tally.uncoloured, *extra
    )
