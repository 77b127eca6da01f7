"""Rounds of Douglas-Rachford splitting on `min |x|_1` subject to `A x = r`.

Since `A A^T = n I` on the range of `A`, the splitting is the primal-dual iteration below with
steps `tau * sigma = 1 / n`, and it needs no matrix. Each round is reflected and pulled towards
the point where the call began (Halpern's iteration), so every call is a restart.

The two versions do the same floating-point operations in the same order.
"""

from typing import Any

import numpy as np

from flipwise.solver.common.tiered import Tiered

Array = Any


def _rounds(
    quads: Array, r: Array, x: Array, y: Array, tau: float, sigma: float, count: int
) -> None:
    x0, y0, pushed = x.copy(), y.copy(), np.zeros(len(y))
    for done in range(count):
        keep = (done + 1) / (done + 2)
        last = done == count - 1
        for q in range(len(x)):
            abc, acd, abd, bcd = quads[q, 0], quads[q, 1], quads[q, 2], quads[q, 3]
            moved = x[q] + tau * (y[abd] + y[bcd] - y[abc] - y[acd])
            new = moved - min(max(moved, -tau), tau)
            reflected = 2 * new - x[q]
            x[q] = new if last else x0[q] + keep * (reflected - x0[q])
            if reflected != 0:
                pushed[abc] -= reflected
                pushed[acd] -= reflected
                pushed[abd] += reflected
                pushed[bcd] += reflected
        for t in range(len(y)):
            step = sigma * (r[t] - pushed[t])
            y[t] = y[t] + step if last else y0[t] + keep * (y[t] + 2 * step - y0[t])
            pushed[t] = 0


def _rounds_in_numpy(
    quads: Array, r: Array, x: Array, y: Array, tau: float, sigma: float, count: int
) -> None:
    x0, y0 = x.copy(), y.copy()
    quads = quads.astype(np.intp)
    flat, (abc, acd, abd, bcd) = quads.ravel(), quads.T.copy()
    signs = np.array([-1.0, -1.0, 1.0, 1.0])
    for done in range(count):
        keep = (done + 1) / (done + 2)
        last = done == count - 1
        moved = x + tau * (y[abd] + y[bcd] - y[abc] - y[acd])
        new = moved - np.minimum(np.maximum(moved, -tau), tau)
        reflected = 2 * new - x
        x[:] = new if last else x0 + keep * (reflected - x0)
        step = sigma * (r - np.bincount(flat, (reflected[:, None] * signs).ravel(), len(y)))
        y[:] = y + step if last else y0 + keep * (y + 2 * step - y0)


rounds = Tiered(_rounds, vectorised=_rounds_in_numpy)
