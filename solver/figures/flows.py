"""The sum inside any closed outline, from one number for each vertex of each line.

Every region sends its weight to the outside along a spanning tree of the dual graph. What flows
out across a closed outline is then what lies inside it. A line's potential adds up the flow that
crosses it from left to right, so the flow across a stretch is the difference of two potentials.
"""

import math
from itertools import accumulate, chain, pairwise

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.common.text import MAX_DIGITS
from flipwise.solver.figures.model import OUTSIDE, Regions, Value
from flipwise.solver.figures.pace import paced

_LARGEST_DENOMINATOR = 10**MAX_DIGITS


def common_denominator(values: list[Value]) -> int:
    scale = 1
    for denominator in {value.denominator for value in values}:
        scale = math.lcm(scale, denominator)
        if scale > _LARGEST_DENOMINATOR:
            raise InputError(f"the values' common denominator has more than {MAX_DIGITS} digits")
    return scale


def whole_values(regions: Regions) -> tuple[list[int], int]:
    """The values as numerators over one denominator."""
    scale = common_denominator(regions.values)
    return [value.numerator * (scale // value.denominator) for value in regions.values], scale


def potentials(regions: Regions, weights: list[int], deadline: Deadline) -> list[list[int]]:
    """For each line, the potential at each of its vertices."""
    left = list(chain.from_iterable(regions.left))
    right = list(chain.from_iterable(regions.right))
    borders: list[list[int]] = [[] for _ in weights]
    for side in (left, right):
        for edge, region in enumerate(paced(side, deadline)):
            borders[region].append(edge)
    exit_of = [-1] * len(weights)
    reached = [OUTSIDE]
    for done, region in enumerate(reached):
        if not done % 4096:
            deadline.check()
        for edge in borders[region]:
            other = left[edge] + right[edge] - region
            if exit_of[other] < 0 and other != OUTSIDE:
                exit_of[other] = edge
                reached.append(other)
    load, flow = list(weights), [0] * len(left)
    for region in paced(reached[:0:-1], deadline):
        edge = exit_of[region]
        flow[edge] = load[region] if left[edge] == region else -load[region]
        load[left[edge] + right[edge] - region] += load[region]
    ends = pairwise(accumulate(map(len, regions.left), initial=0))
    return [list(accumulate(flow[first:end], initial=0)) for first, end in ends]
