"""One round of best-first search from both ends, ordered by slack.

A triangulation is a binary tree: triangle `(lo, k, hi)` is node `k`, and `shapes[node, k]`
is its `hi`. A flip changes one entry. Bit `k` of RED and WILD describes the diagonal `(lo, hi)`.
Searching back from the target, whose colours do not matter, its diagonals begin wild.

A side takes a flip once the slack at the flip's *midpoint* is within its radius. A sequence whose
slack is at most the sum of both radii then has a position that both sides have stored: the one
after its last flip within the forward radius. Radii and midpoints are doubled, to stay integers.
"""

from typing import Any

from flipwise.solver.common.tiered import Tiered

Array = Any

KEY, RED, WILD, CHAIN, PARENT, SLACK, DEPTH, DUE = range(8)  # DEPTH is 2 * flips + side
COUNT, CURSOR, BEST, MET, SCALE, RISE, COLOURED, HASHED, SIZES, NEXT_DUE = (
    0,
    1,
    2,
    3,
    5,
    6,
    7,
    8,
    9,
    11,
)
STATE_SIZE = 13
PAUSED, ROUND_DONE, FULL, IMPROVED = range(4)
NEVER = 1 << 60


def _weight(weights: Array, a: int, b: int, c: int) -> int:
    return int(weights[c * (c - 1) * (c - 2) // 6 + b * (b - 1) // 2 + a])


def _unpack(shapes: Array, node: int, tree: Array) -> None:
    """Fill the rows of `tree`: each triangle's lo, and bits for its left and right child."""
    for k in range(1, shapes.shape[1] - 1):
        j, child = k - 1, 0
        while j and shapes[node, j] <= k:
            j, child = tree[0, j], j
        tree[0, k], tree[1, k], tree[2, k] = j, 1 << (child & 63) & ~1, 0
        tree[2, j] = 1 << (k & 63)


def _is_new(nodes: Array, shapes: Array, heads: Array, state: Array, new: int) -> bool:
    """Whether no stored node of its side is as good. Notes where it meets the other side."""
    red, wild, depth = nodes[new, RED], nodes[new, WILD], nodes[new, DEPTH]
    old = heads[nodes[new, KEY] & (len(heads) - 1)]
    partner, best = -1, state[BEST]
    while old >= 0:
        if nodes[old, KEY] == nodes[new, KEY] and not (
            (nodes[old, RED] ^ red) & ~(nodes[old, WILD] | wild)
        ):
            differs = 0
            for k in range(shapes.shape[1]):
                differs |= shapes[old, k] ^ shapes[new, k]
            if differs:
                pass
            elif (nodes[old, DEPTH] ^ depth) & 1:
                if (nodes[old, DEPTH] + depth) >> 1 < best:
                    partner, best = old, (nodes[old, DEPTH] + depth) >> 1
            elif nodes[old, DEPTH] <= depth and not wild & ~nodes[old, WILD]:
                return False
        old = nodes[old, CHAIN]
    if partner >= 0:
        state[BEST], state[MET + (depth & 1)], state[MET + 1 - (depth & 1)] = best, new, partner
    return True


def _link(nodes: Array, heads: Array, node: int) -> None:
    bucket = nodes[node, KEY] & (len(heads) - 1)
    nodes[node, CHAIN], heads[bucket] = heads[bucket], node


def _grow(
    nodes: Array, shapes: Array, heads: Array, state: Array, tree: Array, weights: Array,
    keys: Array, colours: Array, white: Array, side: int, radius: int, work: int,
) -> int:  # fmt: skip
    n, scale, best = shapes.shape[1], state[SCALE], state[BEST]
    budget = (best - 1) * scale - state[RISE]
    while state[HASHED] < state[COUNT]:
        _link(nodes, heads, state[HASHED])
        state[HASHED] += 1
    while state[CURSOR] < state[COUNT]:
        node = state[CURSOR]
        due = nodes[node, DUE]
        if nodes[node, DEPTH] & 1 != side:
            due = NEVER
        elif due <= radius:
            if state[BEST] < best:
                return IMPROVED
            if state[COUNT] + n > min(len(nodes), len(heads)):
                return FULL
            work -= 1
            if work < 0:
                return PAUSED
            _unpack(shapes, node, tree)
            done, due = due, NEVER
            slack, red, wild = nodes[node, SLACK], nodes[node, RED], nodes[node, WILD]
            for k in range(1, n - 1):
                lo, hi = tree[0, k], int(shapes[node, k])
                if hi - lo == n - 1 or red >> (k & 63) & 1:
                    continue
                left = hi < n - 1 and tree[0, hi] == lo
                if left:
                    p, a, b, c, d = hi, lo, k, hi, int(shapes[node, hi])
                    u, v, new_hi = b, d, d
                else:
                    p, a, b, c, d = lo, tree[0, lo], lo, k, hi
                    u, v, new_hi = a, c, c
                if colours[u] == colours[v]:
                    continue
                gain = _weight(weights, a, b, d) + _weight(weights, b, c, d)
                gain -= _weight(weights, a, b, c) + _weight(weights, a, c, d)
                cost = scale - gain if left != (side == 1) else scale + gain
                middle = 2 * slack + cost
                if middle < done or slack + cost > budget:
                    continue
                if middle > radius:
                    due = min(due, middle)
                    continue
                new = state[COUNT]
                for j in range(n):
                    shapes[new, j] = shapes[node, j]
                shapes[new, b] = new_hi
                nodes[new, KEY] = nodes[node, KEY] ^ keys[b, shapes[node, b]] ^ keys[b, new_hi]
                nodes[new, RED] = nodes[new, WILD] = 0
                if state[COLOURED]:
                    # The parent's diagonal passes to k, and the new diagonal is the parent's.
                    both = 1 << k | 1 << p
                    reds = (
                        red ^ (tree[1, k] | tree[2, k] | tree[1, p] | tree[2, p] | both)
                    ) & ~wild
                    nodes[new, RED] = reds & ~both | (reds >> p & 1) << k
                    nodes[new, WILD] = wild & ~both | (wild >> p & 1) << k | white[u, v] << p
                nodes[new, DEPTH] = nodes[node, DEPTH] + 2
                if _is_new(nodes, shapes, heads, state, new):
                    nodes[new, PARENT], nodes[new, SLACK], nodes[new, DUE] = node, slack + cost, 0
                    _link(nodes, heads, new)
                    state[COUNT] = state[HASHED] = new + 1
                    state[SIZES + side] += 1
            nodes[node, DUE] = due
        state[NEXT_DUE + side] = min(state[NEXT_DUE + side], due)
        state[CURSOR] += 1
    return IMPROVED if state[BEST] < best else ROUND_DONE


grow = Tiered(_grow, _weight, _unpack, _is_new, _link)
