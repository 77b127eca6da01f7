"""The signed distance is the least over all common colourings: branch and bound finds it.

A *case* is a set of colourings. Vertices that share a colour in all of them can never be joined,
and the flow bound without those edges holds for the whole case. A case that falls short is split
on an edge that its flow uses: the colourings that make its ends alike, and the others.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.bounds.flow import FLOW, flows
from flipwise.solver.flips.engines.engine import Engine, Outcomes
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.colourings import all_colourings
from flipwise.solver.flips.model.evidence import Cases, Evidence
from flipwise.solver.flips.model.outcome import Flow, Outcome
from flipwise.solver.flips.model.parameters import Parameters
from flipwise.solver.flips.model.problem import Problem
from flipwise.solver.flips.portfolio.combine import in_order
from flipwise.solver.flips.spaces.space import TooLarge

MAX_VERTICES = 64

# Two rows, with a column for each colouring. Bit `v` of the rows gives the colour of vertex `v`.
Colourings = NDArray[np.uint64]

_SAMPLE = 128  # colourings of a case that guide its split


def _packed(problem: Problem, most: int, deadline: Deadline) -> Iterator[Colourings]:
    """Those that use all four colours, since three permit no flip."""
    blocks: list[Colourings] = []
    for block in all_colourings(problem, deadline):
        words = np.zeros((2, block.shape[1]), np.uint64)
        for v, row in enumerate(block):
            words |= np.array([row & 1, row >> 1], np.uint64) << v
        blocks.append(words[:, words[0] & words[1] != 0])
        if sum(block.shape[1] for block in blocks) >= most:
            yield np.concatenate(blocks, axis=1)
            blocks = []
    if any(block.size for block in blocks):
        yield np.concatenate(blocks, axis=1)


def _sample(case: Colourings, n: int) -> NDArray[np.uint8]:
    """A row for each vertex."""
    low, high = case[:, None, :: -(-case.shape[1] // _SAMPLE)] >> np.arange(n, dtype="u8")[:, None]
    return np.asarray(low & 1 | (high & 1) << 1, np.uint8)


def _classes(case: Colourings, n: int) -> tuple[int, ...]:
    """For each vertex, the first that has its colour in every colouring of the case."""
    guesses: dict[bytes, list[int]] = {}
    for v, row in enumerate(_sample(case, n)):
        guesses.setdefault(row.tobytes(), []).append(v)
    classes = [*range(n)]
    for group in guesses.values():
        while len(group) > 1:
            first, differ = group[0], 0
            if case.shape[1] > _SAMPLE:
                differ = int(np.bitwise_or.reduce(case ^ -(case >> first & 1), axis=None))
            for v in group:
                classes[v] = classes[v] if differ >> v & 1 else first
            group = [v for v in group if differ >> v & 1]
    return tuple(classes)


def _split(problem: Problem, case: Colourings, flow: Flow) -> list[Colourings]:
    """The colourings that bar an edge of the flow and those that allow it, or else two halves."""
    n, carrying = problem.n, np.flatnonzero(flow.amounts)
    ends, amounts = problem.space.diagonals(flow.quads[carrying]), np.abs(flow.amounts[carrying])
    use = np.bincount((ends[..., 0] * n + ends[..., 1]).ravel(), amounts.repeat(2))
    (u, v), sample = np.divmod(edges := np.flatnonzero(use), n), _sample(case, n)
    alike = (sample[u] == sample[v]).mean(axis=1)
    worth = use[edges] * alike * (alike < 1)
    if not worth.any():
        return np.array_split(case, 2, axis=1)
    apart = case >> int(u[worth.argmax()]) ^ case >> int(v[worth.argmax()])
    differ = (apart[0] | apart[1]) & 1 == 1
    return [case.compress(~differ, axis=1), case.compress(differ, axis=1)]


def by_colourings(quickly: Engine, fully: Engine) -> Engine:
    """A single colouring that falls short goes to `quickly`, and at the very end to `fully`."""

    def improve(
        problem: Problem, known: Outcome, parameters: Parameters, deadline: Deadline
    ) -> Outcomes:
        if (n := problem.n) > MAX_VERTICES:
            raise TooLarge
        cases: list[tuple[Problem, Evidence]] = []
        waiting: list[tuple[Problem, Outcome]] = []
        method, demand = "flow", problem.demand

        def work_on(engine: Engine, part: Problem, own: Outcome) -> Outcomes:
            nonlocal known, method
            before, own = Counter(known.counts), replace(own, length=known.length, counts={})
            for own in engine.steps(part, own, parameters, deadline):  # noqa: B020
                known = known.joined(replace(own, bound=0))
                yield (known := replace(known, counts=before + Counter(own.counts)))
            method = own.bound_by if own.bound_by not in ("flow", known.bound_by) else method
            if own.closed:
                cases.append((replace(part), own.evidence))
            else:
                waiting.append((part, replace(own, path=None)))

        for everything in _packed(problem, parameters.colourings_at_once, deadline):
            known = known.counted(colourings=everything.shape[1])
            stack: list[tuple[Colourings, tuple[int, ...], Flow | None]] = [(everything, (), None)]
            while stack:
                case, before, flow = stack.pop()
                part = problem.under(classes := _classes(case, n))
                if flow is None or (classes != before and flow.potential.bound < known.length):
                    given = problem.space, demand, part.closed, parameters.case_step
                    steps = flows(*given, parameters, deadline, flow)
                    for flow in islice(steps, parameters.case_passes * (1 if before else 5)):
                        if flow.potential.bound >= known.length:
                            break
                    yield (known := known.counted(groups=1))
                assert flow is not None
                if flow.potential.bound >= known.length:
                    kept = len(cases) * len(demand) < parameters.kept_weights
                    cases.append((replace(part), flow.potential if kept else None))
                elif case.shape[1] > 1:
                    stack += [(half, classes, flow) for half in _split(problem, case, flow)]
                else:
                    own = Outcome(flow=flow).prove(flow.potential.bound, "flow", flow.potential)
                    single = problem.under(_sample(case, n)[:, 0].tolist())
                    yield from work_on(in_order(FLOW, quickly), single, own)
        hard, waiting = sorted(waiting, key=lambda case: case[1].bound), []
        for part, own in hard:
            yield from work_on(fully, part, own)
        bound = min([known.length, *(own.bound for _, own in waiting)])
        cases += [(part, own.evidence) for part, own in waiting]
        yield known.prove(bound, f"{method}, for each colouring", Cases(tuple(cases)))

    return Engine("colourings", improve, lambda problem: problem.rule is Rule.SIGNED)
