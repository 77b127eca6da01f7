"""The kernels of the search: grow one side's ball of slack, and look for it in the other's.

A triangulation is a binary tree: triangle `(lo, k, hi)` is node `k`, and `shapes` holds each `lo`
and `hi`. A flip changes one of each. `words` is the same memory, eight bytes at a time, and
`weights` is the potential as a symmetric cube. Bit `k` of RED and WILD describes the diagonal
`(lo, hi)`. Searching back from the target, whose colours do not matter, its diagonals begin wild.

A side takes a flip once the slack at the flip's *midpoint* is within its radius. A sequence whose
slack is at most the sum of both radii then has a position that both sides have stored: the one
after its last flip within the forward radius. Radii and midpoints are doubled, to stay integers.

Of two flips that share no triangle, only the order with the cheaper first is generated. That
order has the smaller midpoints, so it reaches the same position no later.
"""

from typing import Any

from flipwise.solver.common.tiered import Tiered

Array = Any

KEY, RED, WILD, CHAIN, ORIGIN, COST, COLUMNS = range(7)  # COST packs the slack over the flips
FLIP_BITS = 16
FLIPS = (1 << FLIP_BITS) - 1
COUNT, CURSOR, BEST, SCALE, RISE, COLOURED, HASHED, NEXT_DUE = range(8)  # the entries of `state`
DIRECTION, TOUCHED, MET_HERE, MET_THERE, STATE_SIZE = range(8, 13)
BATCH = 128  # successors that are stored together
PAUSED, ROUND_DONE, FULL = range(3)
NEVER = 1 << 38
LO, HI = 0, 1  # the rows of a shape
CHILDREN, MOVE, PARENT = range(3)  # the rows of `scratch`
# ORIGIN packs the last flip's cost, its two triangles (8 bits each) and the parent node. An entry
# of `heads` packs a bucket's first node, plus one, under a 7-bit summary of the bucket's keys.
# `dues` has the least midpoint that each node may still have waiting.
NODE_BITS = 24
NODE = (1 << NODE_BITS) - 1


def _summary(key: int) -> int:
    return 1 << NODE_BITS + ((key >> 40 & 255) * 7 >> 8)


def _first_like(heads: Array, key: int) -> int:
    """The first node of the key's bucket, or -1 if none there can have that key."""
    head = heads[key & (len(heads) - 1)]
    return int((head & NODE) - 1 if head & _summary(key) else -1)


def _prefetch(nodes: Array, first: int, end: int, table: Array, words: Array, heads: Array) -> int:
    """Read what look-ups of these nodes will need, so that the cache misses overlap."""
    touched = 0
    for node in range(first, end):
        touched ^= heads[nodes[node, KEY] & (len(heads) - 1)]
    for node in range(first, end):
        old = max(0, _first_like(heads, nodes[node, KEY]))
        touched ^= table[old, KEY] ^ table[old, COST] ^ words[old, 0]
    return touched


def _agree(nodes: Array, words: Array, node: int, table: Array, stored: Array, old: int) -> bool:
    """Whether two nodes have one triangulation, and the same colours where neither is wild."""
    if nodes[node, KEY] != table[old, KEY]:
        return False
    differs = (nodes[node, RED] ^ table[old, RED]) & ~(nodes[node, WILD] | table[old, WILD])
    for word in range(words.shape[1]):
        differs |= words[node, word] ^ stored[old, word]
    return not differs


def _link(nodes: Array, heads: Array, node: int) -> None:
    bucket = nodes[node, KEY] & (len(heads) - 1)
    nodes[node, CHAIN] = (heads[bucket] & NODE) - 1
    heads[bucket] = heads[bucket] & ~NODE | _summary(nodes[node, KEY]) | node + 1


def _admit(nodes: Array, words: Array, heads: Array, dues: Array, state: Array, end: int) -> None:
    """Store the candidates that wait behind the last node, unless a stored one is as good."""
    state[TOUCHED] = _prefetch(nodes, state[COUNT], end, nodes, words, heads)
    for waiting in range(state[COUNT], end):
        old = _first_like(heads, nodes[waiting, KEY])
        while old >= 0 and not (
            nodes[old, COST] <= nodes[waiting, COST]
            and not nodes[waiting, WILD] & ~nodes[old, WILD]
            and _agree(nodes, words, waiting, nodes, words, old)
        ):
            old = nodes[old, CHAIN]
        if old < 0:
            new = state[COUNT]
            for column in range(COLUMNS):
                nodes[new, column] = nodes[waiting, column]
            for word in range(words.shape[1]):
                words[new, word] = words[waiting, word]
            dues[new] = 2 * (nodes[new, COST] >> FLIP_BITS)
            _link(nodes, heads, new)
            state[COUNT] = state[HASHED] = new + 1


def _expand(
    nodes: Array, shapes: Array, words: Array, state: Array, scratch: Array, weights: Array,
    keys: Array, colours: Array, white: Array, dues: Array, node: int, radius: int, new: int,
) -> int:  # fmt: skip
    """Write the node's successors that have come within the radius, from row `new` on."""
    n, scale = len(colours), state[SCALE]
    done, due, direction = dues[node], NEVER, state[DIRECTION]
    slack, red, wild = nodes[node, COST] >> FLIP_BITS, nodes[node, RED], nodes[node, WILD]
    affordable = (state[BEST] - 1) * scale - state[RISE] - slack
    last = nodes[node, ORIGIN] >> NODE_BITS
    last_b, last_c = last >> 8 & 255, last & 255
    taken = 0
    for k in range(1, n - 1):  # written without branches, which would be unpredictable
        lo, hi = shapes[node, LO, k], shapes[node, HI, k]
        left = shapes[node, LO, hi] == lo
        p = hi if left else lo
        a, d = shapes[node, LO, p], shapes[node, HI, p]
        far = d if left else a
        gain = weights[a, k, d] + weights[k, p, far] - weights[lo, k, hi] - weights[a, p, d]
        cost = scale + direction * gain
        middle, move = 2 * slack + cost, cost << 16 | min(k, p) << 8 | max(k, p)
        has_k, has_p = (k == last_b) | (k == last_c), (p == last_b) | (p == last_c)
        needless = (has_k == has_p) & (has_k | (move < last)) | (middle < done)
        barred = (p == 0) | (red >> (k & 63) & 1 != 0) | (colours[k] == colours[far])
        middle = NEVER if needless | barred | (cost > affordable) else middle
        due = min(due, NEVER if middle <= radius else middle)
        scratch[MOVE, taken], scratch[PARENT, taken] = move, p
        taken += middle <= radius
    dues[node] = due
    if taken and state[COLOURED]:
        for k in range(n):
            scratch[CHILDREN, k] = 0
        for k in range(1, n - 1):
            lo, hi = shapes[node, LO, k], shapes[node, HI, k]
            scratch[CHILDREN, hi if shapes[node, LO, hi] == lo else lo] |= 1 << k
    for at in range(taken):
        move, p = scratch[MOVE, at], scratch[PARENT, at]
        b, c = move >> 8 & 255, move & 255
        k = b + c - p
        u, v = (b, shapes[node, HI, p] + 0) if k < p else (shapes[node, LO, p] + 0, c)
        for word in range(words.shape[1]):
            words[new, word] = words[node, word]
        shapes[new, LO, c], shapes[new, HI, b] = u, v
        nodes[new, KEY] = nodes[node, KEY] ^ keys[b, shapes[node, HI, b]] ^ keys[b, v]
        nodes[new, RED] = nodes[new, WILD] = 0
        if state[COLOURED]:
            # The parent's diagonal passes to k, and the new diagonal is the parent's.
            both = 1 << k | 1 << p
            reds = (red ^ (scratch[CHILDREN, k] | scratch[CHILDREN, p] | both)) & ~wild
            nodes[new, RED] = reds & ~both | (reds >> p & 1) << k
            nodes[new, WILD] = wild & ~both | (wild >> p & 1) << k | white[u, v] << p
        nodes[new, ORIGIN] = move << NODE_BITS | node
        nodes[new, COST] = nodes[node, COST] + (move >> 16 << FLIP_BITS) + 1
        new += 1
    return new


def _grow(
    nodes: Array, shapes: Array, words: Array, heads: Array, dues: Array, state: Array,
    scratch: Array, weights: Array, keys: Array, colours: Array, white: Array,
    radius: int, work: int,
) -> int:  # fmt: skip
    """Go on with the round for this radius, for about `work` nodes."""
    for node in range(state[HASHED], state[COUNT]):
        _link(nodes, heads, node)
    state[HASHED] = state[COUNT]
    while state[CURSOR] < state[COUNT]:
        node, count, soonest = state[CURSOR], state[COUNT], state[NEXT_DUE]
        if count + BATCH + len(colours) > min(len(nodes), len(heads)):
            return FULL
        if work <= 0:
            return PAUSED
        end = count
        while node < count and end < count + BATCH:
            if dues[node] <= radius:
                end = _expand(
                    nodes, shapes, words, state, scratch, weights, keys, colours, white,
                    dues, node, radius, end,
                )  # fmt: skip
                work -= 1
            soonest = min(soonest, dues[node])
            node += 1
        state[CURSOR], state[NEXT_DUE] = node, soonest
        work -= end - count
        _admit(nodes, words, heads, dues, state, end)
    return ROUND_DONE


def _meet(
    nodes: Array, words: Array, state: Array, first: int, table: Array, stored: Array, heads: Array
) -> None:
    """Look up one side's nodes, from `first` on, in the other's table, and note the best pair."""
    for begin in range(first, state[COUNT], BATCH):
        end = min(begin + BATCH, state[COUNT])
        state[TOUCHED] = _prefetch(nodes, begin, end, table, stored, heads)
        for node in range(begin, end):
            old = _first_like(heads, nodes[node, KEY])
            while old >= 0:
                length = (nodes[node, COST] + table[old, COST]) & FLIPS
                if length < state[BEST] and _agree(nodes, words, node, table, stored, old):
                    state[BEST], state[MET_HERE], state[MET_THERE] = length, node, old
                old = table[old, CHAIN]


_LOOKING_UP = (_summary, _first_like, _prefetch, _agree)
grow = Tiered(_grow, *_LOOKING_UP, _link, _admit, _expand)
meet = Tiered(_meet, *_LOOKING_UP)
