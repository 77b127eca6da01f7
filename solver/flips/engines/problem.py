"""What an exact engine is asked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from flipwise.encodings.horizon import Arc, Horizon
from flipwise.solver.flips.bounds.flow import Flow, Potential, demand
from flipwise.solver.flips.bounds.quads import Quads, all_quads
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import Diagonal


class TooLarge(Exception):
    """The model would not fit into memory. The bounds found so far stand."""


@dataclass(frozen=True)
class Problem:
    """Under the free rule, `colouring` may restrict the flips to its four-coloured ones."""

    n: int
    start: frozenset[Diagonal]
    target: frozenset[Diagonal]
    rule: Rule = Rule.FREE
    colouring: tuple[int, ...] | None = None
    wild: frozenset[Diagonal] = frozenset()
    red: frozenset[Diagonal] = frozenset()
    white: frozenset[Diagonal] = frozenset()

    @classmethod
    def at(cls, position: Position) -> "Problem":
        puzzle, now = position.puzzle, frozenset(position.board.diagonals)
        marks = frozenset(position.wild), frozenset(position.red), position.white
        return cls(puzzle.n, now, frozenset(puzzle.target), position.rule, None, *marks)

    @property
    def missing(self) -> int:
        """The simplest bound: a flip adds one diagonal."""
        return len(self.target - self.start)

    def under(self, colouring: tuple[int, ...] | None) -> "Problem":
        return Problem(self.n, self.start, self.target, Rule.FREE, colouring)

    @cached_property
    def quads(self) -> Quads:
        quads = all_quads(self.n)
        return quads if self.colouring is None else quads.four_coloured(self.colouring)

    def flow(self) -> Flow:
        # Short steps take more rounds but keep the weights small, and then fewer flips are tight.
        # That pays where a wide search follows.
        step = 0.3 if self.rule is Rule.MAZE else 2.0
        return Flow(self.n, self.quads, demand(self.n, self.start, self.target), step)

    def horizon(
        self,
        potential: Potential,
        steps: int,
        most_arcs: int,
        within: NDArray[np.bool_] | None = None,
    ) -> Horizon:
        """The question for `steps` flips, over the arcs that pass the slack filter.

        `within` keeps only some arcs, forwards in its first row and backwards in its second.
        """
        gains, budget = self.quads.gains(potential.weights), potential.slack(steps)
        slacks = potential.scale - np.stack([gains, -gains])
        backwards, chosen = np.nonzero((slacks <= budget) & (True if within is None else within))
        if len(chosen) > most_arcs:
            raise TooLarge
        arcs = [
            Arc((b, d), (a, c), slack) if back else Arc((a, c), (b, d), slack)
            for (a, b, c, d), back, slack in zip(
                self.quads.corners[:, chosen].T.tolist(),
                backwards.tolist(),
                slacks[backwards, chosen].tolist(),
                strict=True,
            )
        ]
        known = self.start | self.target | {arc.add for arc in arcs}
        arcs = [arc for arc in arcs if arc.remove in known and known.issuperset(arc.sides(self.n))]
        marks = self.wild, self.red, self.white
        return Horizon(self.n, self.start, self.target, steps, arcs, budget, self.rule, *marks)
