"""One problem under one potential: the flow bound, then an engine for the gap."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module

import numpy as np

from flipwise.encodings.horizon import Arc
from flipwise.solver.flips.bounds.flow import MAX_FLOW_VERTICES, Flow, Potential
from flipwise.solver.flips.building.dive import dive
from flipwise.solver.flips.engines.problem import Problem, TooLarge
from flipwise.solver.flips.engines.search import Search
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.choices import Engine, Rule
from flipwise.solver.flips.model.puzzle import Flip
from flipwise.solver.flips.record import Record
from flipwise.solver.flips.strategy.effort import Effort, attempt

_FIRST_NODES = 500_000  # about as long as it takes to load CP-SAT
_WORTH_DIVING = 20  # vertices
_CARRIES_FLOW = 0.01
_MOST_FLOW_ARCS = 100_000


def bound(problem: Problem, record: Record, effort: Effort) -> Flow:
    """Raise the record's bound by the flow programme, until it closes or the programme ends."""
    if problem.n > MAX_FLOW_VERTICES:
        raise TooLarge
    flow = problem.flow()
    while not record.closed and not flow.settled:
        flow.step(effort.deadline)
        record.prove(flow.potential.bound, "flow")
    effort.counts.update(flows=1, flow_rounds=flow.rounds)
    return flow


def close(problem: Problem, record: Record, effort: Effort, briefly: bool = False) -> None:
    """Close a record that already holds a sequence. `briefly` stops after a dive, if one is due."""
    if record.closed:
        return
    flow = bound(problem, record, effort)
    if record.closed:
        return
    if effort.engine in (Engine.SAT, Engine.CP):
        _by_horizons(problem, flow.potential, record, effort, effort.engine)
        return
    if effort.engine is Engine.AUTO and problem.rule is Rule.FREE and problem.n >= _WORTH_DIVING:
        if (path := dive(problem, flow, record.upper - 1, effort.deadline)) is not None:
            record.offer(path, "flow")
        if record.closed or briefly:
            return
    search = Search(problem, flow.potential, effort.threads)
    try:
        if effort.engine is Engine.AUTO and problem.rule is Rule.FREE:
            loaded = effort.counts["integer_flows"]
            search.run(record, effort.deadline, _FIRST_NODES // (20 if loaded else 1))
            attempt(partial(_by_integer_flows, problem, flow, record), effort.share(0.7))
        search.run(record, effort.deadline)
    except TooLarge:
        if effort.engine is Engine.SEARCH:
            raise
    finally:
        effort.counts.update(search_nodes=search.nodes)
    del search
    _by_horizons(problem, flow.potential, record, effort, Engine.SAT)


def _by_horizons(
    problem: Problem, potential: Potential, record: Record, effort: Effort, name: Engine
) -> None:
    while not record.closed:
        engine, steps = import_module(f"flipwise.solver.flips.engines.{name}"), record.lower
        question = problem.horizon(potential, steps, engine.MAX_FLIP_VARIABLES // steps)
        arcs = engine.sequence_within(question, effort.deadline, effort.threads)
        effort.counts.update(horizons=1)
        if arcs is None:
            record.prove(steps + 1, name)
        else:
            record.offer([Flip(arc.remove, arc.add) for arc in arcs], name)


def _by_integer_flows(problem: Problem, flow: Flow, record: Record, effort: Effort) -> None:
    """Round the fractional flow. Failing that, ask for any integer flow: none refutes."""
    support = np.stack([flow.x > _CARRIES_FLOW, flow.x < -_CARRIES_FLOW])
    while not record.closed:
        from flipwise.solver.flips.engines.cp import flow_within

        steps = record.lower
        for within, orderly in ((support, True), (None, False), (None, True)):
            question = problem.horizon(flow.potential, steps, _MOST_FLOW_ARCS, within)
            arcs = flow_within(question, effort.deadline, orderly)
            effort.counts.update(integer_flows=1)
            if arcs is None and not orderly:
                record.prove(steps + 1, "integer flow")
                break
            if arcs is not None and (path := in_playable_order(problem, arcs)) is not None:
                record.offer(path, "integer flow")
                break
        else:
            return


def in_playable_order(problem: Problem, arcs: Sequence[Arc]) -> list[Flip] | None:
    """Play a flow's flips as they become possible. None if the rest wait for each other."""
    board, path = Board(problem.n, problem.start), []
    waiting = [Flip(arc.remove, arc.add) for arc in arcs]
    while board.diagonals != problem.target:
        for flip in waiting:
            if flip.remove in board.diagonals and board.opposite(flip.remove) == flip.add:
                waiting.remove(flip)
                path.append(board.flip(flip.remove))
                break
        else:
            return None
    return path
