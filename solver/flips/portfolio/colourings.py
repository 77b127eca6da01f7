"""The signed distance is the least over all common colourings: branch and bound finds it.

A *case* is a set of colourings. Vertices that share a colour in all of them can never be joined,
and the flow bound without those edges holds for the whole case. A case that falls short is split
on an edge that its flow uses: the colourings that make its ends alike, and the others. If all
allow the whole flow, the case goes to the engines. They see only its classes, so the sequence that
they find may suit none of its colourings. Then one of that sequence's edges splits the case.
"""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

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
from flipwise.solver.flips.model.puzzle import Diagonal, Flip
from flipwise.solver.flips.portfolio.combine import in_order
from flipwise.solver.flips.spaces.space import TooLarge

MAX_VERTICES = 64

# Two rows, with a column for each colouring. Bit `v` of the rows gives the colour of vertex `v`.
Colourings = NDArray[np.uint64]

_SAMPLE = 128  # colourings of a case that guide its split
_TRACE = 0.02  # of flow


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


def _differ(colourings: Colourings, edge: Diagonal) -> NDArray[np.bool_]:
    apart = colourings >> edge[0] ^ colourings >> edge[1]
    return np.asarray((apart[0] | apart[1]) & 1 == 1)


def _doubtful_edge(problem: Problem, colourings: Colourings, flow: Flow) -> Diagonal | None:
    """The edge that carries most flow while most colourings bar it."""
    n, carrying = problem.n, np.flatnonzero(np.abs(flow.amounts) > _TRACE)
    ends, amounts = problem.space.diagonals(flow.quads[carrying]), np.abs(flow.amounts[carrying])
    use = np.bincount((ends[..., 0] * n + ends[..., 1]).ravel(), amounts.repeat(2))
    (u, v), sample = np.divmod(edges := np.flatnonzero(use), n), _sample(colourings, n)
    alike = (sample[u] == sample[v]).mean(axis=1)
    worth = use[edges] * alike * (alike < 1)
    return (int(u[worth.argmax()]), int(v[worth.argmax()])) if worth.any() else None


def _barred_edge(colourings: Colourings, path: Sequence[Flip]) -> Diagonal | None:
    """None if some colouring permits the whole path."""
    for _, edge in path:
        colourings = colourings.compress(_differ(colourings, edge), axis=1)
        if not colourings.size:
            return edge
    return None


class _Case(NamedTuple):
    colourings: Colourings
    known: Outcome  # the bound of the case that it was split from
    classes: tuple[int, ...] = ()  # that case's


class _Tree:
    """The cases that are open, those that wait for the end, and the evidence for the rest."""

    def __init__(
        self, problem: Problem, best: Outcome, parameters: Parameters, deadline: Deadline
    ) -> None:
        self.problem, self.best, self.parameters, self.deadline = (
            problem,
            best,
            parameters,
            deadline,
        )
        self.waiting: list[_Case] = []
        self.closed: list[tuple[Problem, Evidence]] = []
        self.method = "flow"

    def explore(self, stack: list[_Case], engine: Engine) -> Outcomes:
        while stack:
            colourings, own, before = stack.pop()
            part = self.problem.under(classes := _classes(colourings, self.problem.n))
            own, edge = replace(own, path=None, length=self.best.length, counts={}), None
            if classes != before and not own.closed:
                own = self._bound(part, own, self.parameters.case_passes * (1 if before else 5))
                self.best = self.best.counted(groups=1)
                yield self.best
            if own.flow is not None and not own.closed:
                edge = _doubtful_edge(self.problem, colourings, own.flow)
            if edge is None:
                own, edge = yield from self._solve(engine, part, colourings, own)
            if edge is not None:
                differ = _differ(colourings, edge)
                halves = (colourings.compress(half, axis=1) for half in (~differ, differ))
                stack += [_Case(half, own, classes) for half in halves]
            elif not own.closed:
                self.waiting.append(_Case(colourings, own, classes))
            else:
                kept = len(self.closed) * len(self.problem.demand) < self.parameters.kept_weights
                self.closed.append((replace(part), own.evidence if kept else None))

    def _bound(self, part: Problem, own: Outcome, passes: int) -> Outcome:
        given = part.space, self.problem.demand, part.closed, self.parameters.case_step
        for flow in islice(flows(*given, self.parameters, self.deadline, own.flow), passes):
            own = replace(own, flow=flow).prove(flow.potential.bound, "flow", flow.potential)
            if own.closed:
                break
        return own

    def _solve(
        self, engine: Engine, part: Problem, colourings: Colourings, own: Outcome
    ) -> Generator[Outcome, None, tuple[Outcome, Diagonal | None]]:
        """Until the engine ends, or finds a sequence with an edge on which to split."""
        before = Counter(self.best.counts)
        with closing(engine.steps(part, own, self.parameters, self.deadline)) as outcomes:
            for own in outcomes:
                if own.path is not None and own.length < self.best.length:
                    if (edge := _barred_edge(colourings, own.path)) is not None:
                        return own, edge
                    self.best = self.best.offer(own.path, own.found_by)
                self.best = replace(self.best, counts=before + Counter(own.counts))
                yield self.best
        if own.bound_by not in ("flow", "missing diagonals"):
            self.method = own.bound_by
        return own, None


def by_colourings(quickly: Engine, fully: Engine) -> Engine:
    """A case that cannot be split goes to `quickly`. If that leaves it open, it waits for `fully`.

    By then a shorter sequence has often made it needless.
    """

    def improve(
        problem: Problem, known: Outcome, parameters: Parameters, deadline: Deadline
    ) -> Outcomes:
        if problem.n > MAX_VERTICES:
            raise TooLarge
        tree = _Tree(problem, known, parameters, deadline)
        for colourings in _packed(problem, parameters.colourings_at_once, deadline):
            tree.best = tree.best.counted(colourings=colourings.shape[1])
            root = _Case(colourings, Outcome(bound=problem.missing))
            yield from tree.explore([root], in_order(FLOW, quickly))
        hard, tree.waiting = sorted(tree.waiting, key=lambda case: -case.known.bound), []
        yield from tree.explore(hard, in_order(FLOW, fully))
        bound = min([tree.best.length, *(case.known.bound for case in tree.waiting)])
        left = [(problem.under(case.classes), case.known.evidence) for case in tree.waiting]
        evidence = Cases((*tree.closed, *left))
        yield tree.best.prove(bound, f"{tree.method}, for each colouring", evidence)

    return Engine("colourings", improve, lambda problem: problem.rule is Rule.SIGNED)
