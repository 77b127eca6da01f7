"""The order of the engines. Read it from the bottom up. Each stops once the problem is closed."""

from dataclasses import replace
from functools import lru_cache

from flipwise.solver.flips.bounds.flow import FLOW
from flipwise.solver.flips.bounds.regions import REGIONS
from flipwise.solver.flips.engines.cp import CP
from flipwise.solver.flips.engines.ears import ANNEAL
from flipwise.solver.flips.engines.engine import Engine
from flipwise.solver.flips.engines.exhaust import EXHAUST
from flipwise.solver.flips.engines.parallel import ENGINE as PARALLEL
from flipwise.solver.flips.engines.rounding import ROUNDING
from flipwise.solver.flips.engines.sat import EXEMPT, INTEGER_FLOW, SAT
from flipwise.solver.flips.engines.search import SEARCH
from flipwise.solver.flips.model import choices
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.parameters import Parameters
from flipwise.solver.flips.model.problem import Edges, Problem
from flipwise.solver.flips.portfolio.colourings import by_colourings
from flipwise.solver.flips.portfolio.combine import (
    alongside,
    briefly,
    in_order,
    relaxed,
    retreating,
    when,
)
from flipwise.solver.flips.portfolio.pieces import by_pieces, from_start


@lru_cache(maxsize=8)
def portfolio(table: Parameters) -> Engine:
    def past(size: int, engine: Engine, otherwise: Engine | None = None) -> Engine:
        return when(lambda p: p.n >= size, engine, otherwise)

    # What finds sequences quickly once the flow is solved, and what closes any gap.
    if table.engine is choices.Engine.AUTO:
        quickly = past(table.rounding_from, briefly(ROUNDING, rounding_tries=1), SEARCH)
        one_colouring = past(table.rounding_from, INTEGER_FLOW, SEARCH)
        fully = in_order(INTEGER_FLOW, ROUNDING, SEARCH, SAT)
    else:
        quickly = one_colouring = fully = {"sat": SAT, "cp": CP, "search": SEARCH}[table.engine]

    # One polygon or point set, taken whole.
    bound = when(lambda p: p.space.convex and p.n >= table.regions_from, REGIONS, FLOW)
    exact = in_order(bound, quickly, fully)
    free_piece = past(table.free_annealing_from, alongside(exact, ANNEAL), exact)
    colourings = in_order(
        past(table.annealing_from, briefly(ANNEAL, annealing_rounds=2)),
        by_colourings(one_colouring, fully),
    )
    signed_piece = past(table.branching_below, ANNEAL, colourings)

    # A polygon from its start falls into pieces.
    whole = when(lambda p: p.rule is Rule.SIGNED, signed_piece, exact)
    pieces = from_start(bound, exact, in_order(FLOW, EXEMPT), signed_piece)
    coloured = in_order(pieces, past(table.branching_below, in_order(), whole))
    opening = when(lambda p: p.rule is Rule.FREE, by_pieces(free_piece), coloured)

    # A game under way, or given signs, does not.
    free_bound = relaxed(by_pieces(bound), Problem.relaxed)
    back = alongside(retreating(signed_piece, False), retreating(opening, True))
    large = when(lambda p: p.rule is Rule.MAZE, back, ANNEAL)
    midgame = past(table.retreat_from, alongside(whole, in_order(free_bound, large)), whole)
    unconstrained = when(lambda p: p.from_start and p.classes is None, opening, midgame)

    def without_limits(problem: Problem) -> Problem:
        return replace(problem, forbid=Edges(), keep=Edges())

    constrained = alongside(whole, relaxed(unconstrained, without_limits))
    polygon = when(lambda p: p.constrained, constrained, unconstrained)
    single = when(lambda p: p.space.convex, polygon, exact)
    return when(lambda p: p.parallel, PARALLEL, single)


def without_a_sequence(table: Parameters) -> Engine:
    """Where none could be built there may be none, and only exhaustion can prove that."""
    return alongside(portfolio(table), EXHAUST)
