"""One round of best-first search from both ends, ordered by slack.

A triangulation is a binary tree: triangle `(lo, k, hi)` is node `k`, and `shapes[node, k]`
is its `hi`. A flip changes one entry. Bit `k` of RED and WILD describes the diagonal `(lo, hi)`.
Searching back from the target, whose colours do not matter, its diagonals begin wild.

A side takes a flip once the slack at the flip's *midpoint* is within its radius. A sequence whose
slack is at most the sum of both radii then has a position that both sides have stored: the one
after its last flip within the forward radius. Radii and midpoints are doubled, to stay integers.

Of two flips that share no triangle, only the order with the cheaper first is generated. That
order has the smaller midpoints, so it reaches the same position no later.
"""

from typing import Any

from flipwise.solver.common.tiered import Tiered

Array = Any

KEY, RED, WILD, CHAIN, ORIGIN, SLACK, DEPTH, DUE = range(8)  # DEPTH is 2 * flips + side
COUNT, CURSOR, BEST, SCALE, RISE, COLOURED, HASHED, TOUCHED = range(8)  # the entries of `state`
MET, SIZES, NEXT_DUE, STATE_SIZE = 8, 10, 12, 14  # an entry for each side
BATCH = 64
PAUSED, ROUND_DONE, FULL, IMPROVED = range(4)
NEVER = 1 << 60
LO, HI, CHILDREN, LEFT, WEIGHT, CHOOSE_2, CHOOSE_3 = range(7)  # the rows of `tree`
# ORIGIN packs the last flip's cost, its two triangles (8 bits each) and the parent node. An entry
# of `heads` packs a bucket's first node, plus one, under a 7-bit summary of the bucket's keys.
NODE_BITS = 24
NODE = (1 << NODE_BITS) - 1


def _summary(key: int) -> int:
    return 1 << NODE_BITS + ((key >> 40 & 255) * 7 >> 8)


def _is_new(nodes: Array, shapes: Array, heads: Array, state: Array, new: int) -> bool:
    """Whether no stored node of its side is as good. Notes where it meets the other side."""
    red, wild, depth = nodes[new, RED], nodes[new, WILD], nodes[new, DEPTH]
    head = heads[nodes[new, KEY] & (len(heads) - 1)]
    old = (head & NODE) - 1 if head & _summary(nodes[new, KEY]) else -1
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
    nodes[node, CHAIN] = (heads[bucket] & NODE) - 1
    heads[bucket] = heads[bucket] & ~NODE | _summary(nodes[node, KEY]) | node + 1


def _admit(nodes: Array, shapes: Array, heads: Array, state: Array, end: int) -> None:
    """Store the candidates that wait behind the last node, where they are new."""
    first, mask, touched = state[COUNT], len(heads) - 1, 0
    # Reading all their buckets first lets the cache misses overlap.
    for new in range(first, end):
        touched ^= heads[nodes[new, KEY] & mask]
    for new in range(first, end):
        head = heads[nodes[new, KEY] & mask]
        old = (head & NODE) - 1 if head & _summary(nodes[new, KEY]) else 0
        touched ^= nodes[old, KEY] ^ nodes[old, DUE] ^ shapes[old, 0]
    state[TOUCHED] = touched
    for waiting in range(first, end):
        new = state[COUNT]
        if new != waiting:
            for column in range(8):
                nodes[new, column] = nodes[waiting, column]
            for k in range(shapes.shape[1]):
                shapes[new, k] = shapes[waiting, k]
        if _is_new(nodes, shapes, heads, state, new):
            _link(nodes, heads, new)
            state[COUNT] = state[HASHED] = new + 1
            state[SIZES + (nodes[new, DEPTH] & 1)] += 1


def _expand(
    nodes: Array, shapes: Array, state: Array, tree: Array, weights: Array, keys: Array,
    colours: Array, white: Array, node: int, radius: int, new: int,
) -> int:  # fmt: skip
    """Write the node's successors that have come within the radius, from row `new` on."""
    n, scale = shapes.shape[1], state[SCALE]
    budget = (state[BEST] - 1) * scale - state[RISE]
    for k in range(1, n - 1):
        lo, child, hi = k - 1, 0, shapes[node, k]
        while tree[HI, lo] <= k:
            lo, child = tree[LO, lo], lo
        tree[LO, k], tree[HI, k] = lo, hi
        tree[LEFT, k] = tree[CHILDREN, k] = 1 << (child & 63) & ~1
        tree[CHILDREN, lo] = tree[LEFT, lo] | 1 << (k & 63)
        tree[WEIGHT, k] = weights[tree[CHOOSE_3, hi] + tree[CHOOSE_2, k] + lo]
    done, due, direction = nodes[node, DUE], NEVER, 2 * (nodes[node, DEPTH] & 1) - 1
    slack, red, wild = nodes[node, SLACK], nodes[node, RED], nodes[node, WILD]
    last = nodes[node, ORIGIN] >> NODE_BITS
    last_b, last_c = last >> 8 & 255, last & 255
    for k in range(1, n - 1):
        lo, hi = tree[LO, k], tree[HI, k]
        left = tree[LO, hi] == lo
        p = hi if left else lo
        a, b, c, d = tree[LO, p], min(k, p), max(k, p), tree[HI, p]
        u, v = (b, d) if left else (a, c)
        if (p == 0) | (red >> (k & 63) & 1):
            continue
        gain = weights[tree[CHOOSE_3, v] + tree[CHOOSE_2, b] + a] - tree[WEIGHT, k]
        gain += weights[tree[CHOOSE_3, d] + tree[CHOOSE_2, c] + u] - tree[WEIGHT, p]
        cost = scale + direction * gain
        middle, move = 2 * slack + cost, (cost << 8 | b) << 8 | c
        shared = int(b == last_b) + int(b == last_c) + int(c == last_b) + int(c == last_c)
        needless = (shared == 2) | (shared == 0) & (move < last) | (colours[u] == colours[v])
        needless |= (middle < done) | (slack + cost > budget)
        due = min(due, NEVER if needless | (middle <= radius) else middle)
        if needless | (middle > radius):
            continue
        for j in range(n):
            shapes[new, j] = tree[HI, j] & 255
        shapes[new, 0], shapes[new, b] = 0, v
        nodes[new, KEY] = nodes[node, KEY] ^ keys[b, tree[HI, b]] ^ keys[b, v]
        nodes[new, RED] = nodes[new, WILD] = 0
        if state[COLOURED]:
            # The parent's diagonal passes to k, and the new diagonal is the parent's.
            both = 1 << k | 1 << p
            reds = (red ^ (tree[CHILDREN, k] | tree[CHILDREN, p] | both)) & ~wild
            nodes[new, RED] = reds & ~both | (reds >> p & 1) << k
            nodes[new, WILD] = wild & ~both | (wild >> p & 1) << k | white[u, v] << p
        nodes[new, ORIGIN] = move << NODE_BITS | node
        nodes[new, DEPTH], nodes[new, SLACK] = nodes[node, DEPTH] + 2, slack + cost
        nodes[new, DUE] = 2 * (slack + cost)
        new += 1
    nodes[node, DUE] = due
    return new


def _grow(
    nodes: Array, shapes: Array, heads: Array, state: Array, tree: Array, weights: Array,
    keys: Array, colours: Array, white: Array, side: int, radius: int, work: int,
) -> int:  # fmt: skip
    for node in range(state[HASHED], state[COUNT]):
        _link(nodes, heads, node)
    state[HASHED], best = state[COUNT], state[BEST]
    while state[CURSOR] < state[COUNT] and state[BEST] == best:
        if state[COUNT] + BATCH + shapes.shape[1] > min(len(nodes), len(heads)):
            return FULL
        if work <= 0:
            return PAUSED
        node, end = state[CURSOR], state[COUNT]
        while node < state[COUNT] and end < state[COUNT] + BATCH:
            if nodes[node, DEPTH] & 1 == side:
                if nodes[node, DUE] <= radius:
                    end = _expand(
                        nodes, shapes, state, tree, weights, keys, colours, white, node, radius, end
                    )
                    work -= 1
                state[NEXT_DUE + side] = min(state[NEXT_DUE + side], nodes[node, DUE])
            node += 1
        state[CURSOR] = node
        _admit(nodes, shapes, heads, state, end)
    return IMPROVED if state[BEST] < best else ROUND_DONE


grow = Tiered(_grow, _summary, _is_new, _link, _admit, _expand)
