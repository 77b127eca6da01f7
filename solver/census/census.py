"""The distances between all ordered pairs of a polygon's triangulations."""

import os
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from typing import Any

from flipwise.solver.census.catalogue import catalan, count_classes, triangulation
from flipwise.solver.census.check import check_census
from flipwise.solver.census.checkpoint import Checkpoint
from flipwise.solver.census.components import SIGNS, ColouredPolygon, component_sizes
from flipwise.solver.census.plan import (
    MAX_VERTICES,
    available_bytes,
    check_states_fit,
    cut,
    make_plan,
    read_colours,
    read_vertices,
)
from flipwise.solver.census.survey import Block, survey
from flipwise.solver.census.tally import Tally
from flipwise.solver.common.deadline import Deadline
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
    diameter, no two alike under rotation, reflection or swapping start and target. The last six
    fields describe the flip graph with so many `colours`, and are `None` unless asked for.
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
    colours: int | None = None
    component_sizes: dict[int, int] | None = field(default=None, hash=False)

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
        graph = ("components", "isolated_states", "largest_component", "states", "colours")
        record = {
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
        }
        if self.component_sizes is not None:
            record |= {key: getattr(self, key) for key in graph}
            record["component_sizes"] = {str(k): v for k, v in self.component_sizes.items()}
        return record


def census(
    n: int,
    *,
    rule: Rule | str = Rule.SIGNED,
    components: bool = False,
    colours: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    time_limit: float | Deadline | None = None,
    progress: Progress | None = None,
) -> Census:
    """Measure every ordered pair of triangulations of the `n`-gon.

    `components` adds the components of the signed flip graph, and `colours` those of the flip
    graph whose triangles take so many colours.

    It runs on `jobs` threads (by default all cores), or on the Dask cluster at `scheduler`.
    Finished work is added to the file `checkpoint`, and is not done again. `progress(done, total)`
    counts classes of triangulations. Raises `OutOfTime` at the time limit, and `InputError` for a
    size that does not fit in memory.
    """
    n, rule = read_vertices(n), choose(Rule, rule)
    deadline, cores = Deadline.of(time_limit), count_jobs(jobs)
    polygon = ColouredPolygon(n, SIGNS if colours is None else read_colours(colours))
    with ExitStack() as stack:
        pool: Pool
        if scheduler is None or n > MAX_VERTICES:
            memory = available_bytes()
            plan = make_plan(n, rule, cores, memory)
            pool = stack.enter_context(closing(ThreadPool(plan.threads)))
        else:
            pool = cluster = stack.enter_context(closing(ClusterPool(scheduler, jobs, deadline)))
            memory, threads = cluster.memory()
            plan = make_plan(n, rule, cluster.slots(), memory, threads)
        if polygon.colours != SIGNS:
            check_states_fit(n, polygon.colours, memory)
        saved = stack.enter_context(closing(Checkpoint(checkpoint, n, rule)))
        tally = _measure(n, rule, plan.block, pool, saved, deadline, progress or (lambda *_: None))
        result = _assemble(n, rule, tally)
        if components or colours is not None:
            [(_, sizes)] = run_tasks(pool, component_sizes, [polygon], deadline)
            result = _with_components(result, polygon.colours, sizes.result())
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


def _assemble(n: int, rule: Rule, tally: Tally) -> Census:
    hardest = tuple(Puzzle(n, triangulation(n, a), triangulation(n, b)) for a, b in tally.hardest)
    count = catalan(n - 2)
    return Census(n, rule, count, tally.histogram, hardest, tally.unjoined, tally.uncoloured)


def _with_components(result: Census, colours: int, sizes: dict[int, int]) -> Census:
    return replace(
        result,
        components=sum(sizes.values()),
        isolated_states=sizes.get(1, 0),
        largest_component=max(sizes),
        states=sum(size * count for size, count in sizes.items()),
        colours=colours,
        component_sizes=sizes,
    )
