"""Breadth-first search over whole positions: the one engine that can prove there is no way.

It is slow, and runs only while no sequence is known. A lost board has few moves to try.
"""

import math
from collections import deque

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.engines.engine import Engine, Outcomes
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.outcome import Outcome
from flipwise.solver.flips.model.parameters import Parameters
from flipwise.solver.flips.model.problem import Problem
from flipwise.solver.flips.model.puzzle import Diagonal, Flip
from flipwise.solver.flips.model.sequences import in_steps
from flipwise.solver.flips.spaces.space import TooLarge

_BETWEEN_YIELDS = 20  # positions


def _improve(
    problem: Problem, known: Outcome, parameters: Parameters, deadline: Deadline
) -> Outcomes:
    if known.length < math.inf:
        return
    space, bits = problem.space, dict[Diagonal, int]()
    space.list_triangles(deadline)
    shut = {*map(tuple, space.corners[problem.closed].tolist())}

    def name(position: Problem) -> tuple[int, ...]:
        marks = () if problem.rule is Rule.FREE else (position.wild, position.red)
        sets = position.start, *marks
        return tuple(sum(bits.setdefault(d, 1 << len(bits)) for d in edges) for edges in sets)

    seen, waiting = {name(problem)}, deque[tuple[Flip, ...]]([()])
    while waiting:
        here = problem.after(path := waiting.popleft())
        board = here.board(here.start)
        for diagonal in sorted(here.start - here.red):
            flip = Flip(diagonal, board.opposite(diagonal))
            made = {tuple(sorted((*flip.add, v))) for v in diagonal}
            if space.can_flip(flip) and not made & shut:
                if (there := here.after([flip])).start == problem.target:
                    flips, steps = in_steps([*path, flip])
                    known = known.offer(flips, "exhaustion", steps if problem.parallel else None)
                    yield known.prove(0 if problem.parallel else len(flips), "exhaustion", None)
                    return
                if (key := name(there)) not in seen:
                    seen.add(key)
                    waiting.append((*path, flip))
        if len(seen) > parameters.listed_positions:
            raise TooLarge
        if (len(seen) - len(waiting)) % _BETWEEN_YIELDS == 0:
            yield known
    yield known.counted(positions=len(seen)).prove(math.inf, "exhaustion", None)


EXHAUST = Engine("exhaustion", _improve, lambda problem: True)
