"""Mark the quadrilaterals that some colouring of a group four-colours.

Row `u * n + v` of `words` has a bit for each colouring in which `u` and `v` differ.
"""

from itertools import combinations
from typing import Any

import numpy as np

from flipwise.solver.common.tiered import Tiered

Array = Any


def _mark(corners: Array, words: Array, n: int, shown: Array) -> None:
    for q in range(len(shown)):
        a, b, c, d = corners[0, q], corners[1, q], corners[2, q], corners[3, q]
        ab, ac, ad, bc, bd, cd = a * n + b, a * n + c, a * n + d, b * n + c, b * n + d, c * n + d
        for w in range(words.shape[1]):
            among_three = words[ab, w] & words[ac, w] & words[bc, w]
            if among_three & words[ad, w] & words[bd, w] & words[cd, w]:
                shown[q] = True
                break


def _mark_in_numpy(corners: Array, words: Array, n: int, shown: Array) -> None:
    pairs = [u * n + v for u, v in combinations(corners.astype(np.int32), 2)]
    for column in words.T:
        shown |= np.bitwise_and.reduce([column.take(pair) for pair in pairs]) != 0


mark = Tiered(_mark, vectorised=_mark_in_numpy)
