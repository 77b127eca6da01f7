"""One pass over all the quadrilaterals of a polygon, which stores only the steep ones."""

import numpy as np

from flipwise.solver.common.kernel import elementwise_kernel, unsigned
from flipwise.solver.flips.spaces.space import Quads, Weights


@elementwise_kernel
def scan(first: int, end: int, weights: Weights, least: np.float32, found: Quads, size: int) -> int:
    """Add to the `size` in `found` those whose last corner is in this range, while they fit."""
    for d in range(first, end):
        below_d = d * (d - 1) * (d - 2) // 6
        for c in range(2, d):
            below_c, acd = c * (c - 1) * (c - 2) // 6, below_d + c * (c - 1) // 2
            for b in range(1, c):
                abc, abd, last = below_c + b * (b - 1) // 2, below_d + b * (b - 1) // 2, acd + b
                bcd, hits = weights[last], 0
                if bcd != bcd:
                    continue
                for a in range(b):  # only counts, so that it becomes vector instructions
                    taken = weights[unsigned(abc + a)] + weights[unsigned(acd + a)]
                    hits += abs(weights[unsigned(abd + a)] + bcd - taken) > least
                if size + hits > len(found):
                    return size + hits
                for a in range(b if hits else 0):
                    taken = weights[unsigned(abc + a)] + weights[unsigned(acd + a)]
                    if abs(weights[unsigned(abd + a)] + bcd - taken) > least:
                        found[size, 0], found[size, 1] = abc + a, acd + a
                        found[size, 2], found[size, 3] = abd + a, last
                        size += 1
    return size
