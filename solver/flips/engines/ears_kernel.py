"""Join two triangulations by cutting off common ears, and anneal the choices that this makes.

Pick a vertex whose neighbours on the polygon differ in colour and whose colour occurs elsewhere
too. Flip both triangulations until it is an ear of each, cut it off, and repeat. The cheapest
vertex goes first. docs/mathematics/flips.md proves that this never gets stuck.

Both triangulations share one half-edge mesh. Half-edges `h` and `h ^ 1` are twins, `mesh[NEXT]`
goes round a triangle and is -1 outside the polygon, and `verts[FIRST + side, v]` is the side of
the polygon that leaves `v`. Without colours, every vertex has its own and `COLOURED` is 0.
"""

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.kernel import elementwise_kernel

Array = NDArray[np.signedinteger]

NEXT, FROM = 0, 1
FIRST, DEGREE, BEFORE, AFTER, DIRTY, QUEUE = 0, 2, 4, 5, 6, 7
COLOUR, RANK = 0, 1
LENGTH, DIRTIED, COLOURED, COUNTS, LINK_COUNTS = 0, 1, 2, 4, 8
STATE_SIZE = 12
RANKS = 1 << 12
VERTEX_BITS = 13

_NEVER = 1 << 60
_LONG_LINK = 10
_LONGEST_CHAIN = 48


def _flip(mesh: Array, verts: Array, state: Array, log: Array, side: int, h: int) -> None:
    g = h ^ 1
    h1, g1 = mesh[NEXT, h], mesh[NEXT, g]
    h2, g2 = mesh[NEXT, h1], mesh[NEXT, g1]
    a, b, c, d = mesh[FROM, h], mesh[FROM, g], mesh[FROM, h2], mesh[FROM, g2]
    mesh[NEXT, h], mesh[NEXT, h2], mesh[NEXT, g1] = h2, g1, h
    mesh[NEXT, g], mesh[NEXT, g2], mesh[NEXT, h1] = g2, h1, g
    mesh[FROM, h], mesh[FROM, g] = d, c
    at = state[LENGTH]
    if at < len(log):
        log[at, 0], log[at, 1], log[at, 2], log[at, 3], log[at, 4] = side, a, b, c, d
    state[LENGTH] = at + 1
    _touch(verts, state, side, a, -1)
    _touch(verts, state, side, b, -1)
    _touch(verts, state, side, c, 1)
    _touch(verts, state, side, d, 1)


def _touch(verts: Array, state: Array, side: int, v: int, change: int) -> None:
    verts[DEGREE + side, v] += change
    if not verts[DIRTY, v]:
        verts[DIRTY, v] = 1
        verts[QUEUE, state[DIRTIED]] = v
        state[DIRTIED] += 1


def _price(mesh: Array, verts: Array, genes: Array, state: Array, v: int) -> int:
    """The order of cutting: about how many flips make `v` a common ear, then its rank."""
    p, q = genes[COLOUR, verts[BEFORE, v]], genes[COLOUR, verts[AFTER, v]]
    if p == q:
        return _NEVER
    cost = verts[DEGREE, v] + verts[DEGREE + 1, v]
    if state[COLOURED] and cost <= _LONG_LINK:
        for side in range(2):
            if verts[DEGREE + side, v] and not verts[DEGREE + side, v] & 1:
                h = verts[FIRST + side, v]
                extra = 4
                while mesh[NEXT, h] >= 0:
                    rim = mesh[NEXT, h]
                    h = mesh[NEXT, rim] ^ 1
                    colour = genes[COLOUR, mesh[FROM, h ^ 1]]
                    if colour != p and colour != q:
                        extra = 0
                        break
                    if mesh[NEXT, rim ^ 1] >= 0:
                        behind = mesh[FROM, mesh[NEXT, mesh[NEXT, rim ^ 1]]]
                        if genes[COLOUR, behind] != genes[COLOUR, v]:
                            extra = 2
                cost += extra
    return int((cost * RANKS + genes[RANK, v]) << VERTEX_BITS | v)


def _joined(mesh: Array, verts: Array, side: int, u: int, v: int) -> bool:
    if verts[DEGREE + side, u] > verts[DEGREE + side, v]:
        u, v = v, u
    h = verts[FIRST + side, u]
    for _ in range(min(verts[DEGREE + side, u], _LONG_LINK)):
        h = mesh[NEXT, mesh[NEXT, h]] ^ 1
        if mesh[FROM, h ^ 1] == v:
            return True
    return False


def _pull(
    mesh: Array, verts: Array, genes: Array, state: Array, log: Array, work: Array,
    side: int, v: int, colour: int,
) -> None:  # fmt: skip
    """Join `v` to the nearest vertex of a colour that none of its neighbours has."""
    size = 0
    h = verts[FIRST + side, v]
    while mesh[NEXT, h] >= 0:
        work[0, size], work[1, size] = mesh[NEXT, h] ^ 1, -1
        size += 1
        h = mesh[NEXT, mesh[NEXT, h]] ^ 1
    at = 0
    while True:
        g1 = mesh[NEXT, work[0, at]]
        if g1 >= 0:
            g2 = mesh[NEXT, g1]
            if genes[COLOUR, mesh[FROM, g2]] == colour:
                break
            work[0, size], work[1, size] = g1 ^ 1, at
            work[0, size + 1], work[1, size + 1] = g2 ^ 1, at
            size += 2
        at += 1
    while at >= 0:
        _flip(mesh, verts, state, log, side, work[0, at])
        at = work[1, at]


def _make_ear(
    mesh: Array, verts: Array, genes: Array, state: Array, log: Array, work: Array,
    side: int, v: int,
) -> None:  # fmt: skip
    if state[COLOURED]:
        for colour in range(4):
            state[LINK_COUNTS + colour] = 0
        h = verts[FIRST + side, v]
        for _ in range(verts[DEGREE + side, v] + 1):
            state[LINK_COUNTS + genes[COLOUR, mesh[FROM, h ^ 1]]] += 1
            h = mesh[NEXT, mesh[NEXT, h]] ^ 1
        state[LINK_COUNTS + genes[COLOUR, verts[BEFORE, v]]] += 1
        for colour in range(4):
            if colour != genes[COLOUR, v] and not state[LINK_COUNTS + colour]:
                _pull(mesh, verts, genes, state, log, work, side, v, colour)
                state[LINK_COUNTS + colour] = 1
    while verts[DEGREE + side, v]:
        best, least, seen = -1, _NEVER, 0
        h = verts[FIRST + side, v]
        for _ in range(verts[DEGREE + side, v]):
            p = mesh[FROM, h ^ 1]
            h = mesh[NEXT, mesh[NEXT, h]] ^ 1
            u, q = mesh[FROM, h ^ 1], mesh[FROM, mesh[NEXT, mesh[NEXT, h]]]
            if genes[COLOUR, p] == genes[COLOUR, q]:
                continue
            if verts[DEGREE + side, v] == 1:
                best = h
                break
            if state[COLOURED] and state[LINK_COUNTS + genes[COLOUR, u]] == 1:
                continue
            key = genes[RANK, u] ^ genes[RANK, v]
            if not _joined(mesh, verts, 1 - side, p, q):
                key += RANKS
            if key < least:
                best, least = h, key
            seen += 1
            if seen == _LONG_LINK:
                break
        if state[COLOURED]:
            state[LINK_COUNTS + genes[COLOUR, mesh[FROM, best ^ 1]]] -= 1
        _flip(mesh, verts, state, log, side, best)


def _enter(tree: Array, v: int, price: int) -> None:
    """Update a tournament tree whose root is the least price."""
    at = len(tree) // 2 + v
    while at and tree[at] != price:
        tree[at] = price
        price = min(price, tree[at ^ 1])
        at >>= 1


def _join(
    mesh0: Array, verts0: Array, mesh: Array, verts: Array, genes: Array, state: Array,
    tree: Array, log: Array, work: Array,
) -> int:  # fmt: skip
    n = verts.shape[1]
    for row in range(2):
        for h in range(mesh.shape[1]):
            mesh[row, h] = mesh0[row, h]
    for row in range(QUEUE):
        for v in range(n):
            verts[row, v] = verts0[row, v]
    state[LENGTH] = state[DIRTIED] = 0
    if state[COLOURED]:
        for colour in range(4):
            state[COUNTS + colour] = 0
        for v in range(n):
            state[COUNTS + genes[COLOUR, v]] += 1
        for colour in range(4):
            if not state[COUNTS + colour]:
                return _NEVER
    for v in range(n):
        tree[n + v] = _price(mesh, verts, genes, state, v)
    for at in range(n - 1, 0, -1):
        tree[at] = min(tree[2 * at], tree[2 * at + 1])
    left = n
    while left > 4:
        v = tree[1] & (1 << VERTEX_BITS) - 1
        _enter(tree, v, _NEVER)
        if state[COLOURED]:
            if state[COUNTS + genes[COLOUR, v]] == 1:
                continue
            state[COUNTS + genes[COLOUR, v]] -= 1
        p, q = verts[BEFORE, v], verts[AFTER, v]
        verts[DIRTY, v] = 1  # for good, so that it is never priced again
        for side in range(2):
            if verts[DEGREE + side, v]:
                _make_ear(mesh, verts, genes, state, log, work, side, v)
            base = mesh[NEXT, verts[FIRST + side, v]]
            mesh[NEXT, base] = -1
            verts[FIRST + side, p] = base ^ 1
            _touch(verts, state, side, p, -1)
            _touch(verts, state, side, q, -1)
        verts[AFTER, p], verts[BEFORE, q] = q, p
        left -= 1
        for at in range(state[DIRTIED]):
            u = verts[QUEUE, at]
            verts[DIRTY, u] = 0
            _enter(tree, u, _price(mesh, verts, genes, state, u))
        state[DIRTIED] = 0
    for v in range(n):
        if not verts[DIRTY, v] and verts[DEGREE, v] > verts[DEGREE + 1, v]:
            _flip(mesh, verts, state, log, 0, mesh[NEXT, mesh[NEXT, verts[FIRST, v]]])
            break
    return int(state[LENGTH])


def _kempe_chain(graph: Array, genes: Array, work: Array, v: int, swap: int) -> int:
    """Swap two colours along a short chain from `v`. Returns its size, or 0 if it is long."""
    work[2, 0], size, at = v, 1, 0
    genes[COLOUR, v] ^= swap
    while at < size <= _LONGEST_CHAIN:
        u = work[2, at]
        for edge in range(graph[u], graph[u + 1]):
            if genes[COLOUR, graph[edge]] == genes[COLOUR, u]:
                genes[COLOUR, graph[edge]] ^= swap
                work[2, size] = graph[edge]
                size += 1
        at += 1
    if at == size:
        return size
    for at in range(size):
        genes[COLOUR, work[2, at]] ^= swap
    return 0


@elementwise_kernel
def anneal(
    mesh0: Array, verts0: Array, mesh: Array, verts: Array, genes: Array, state: Array,
    tree: Array, log: Array, work: Array, graph: Array, trials: Array,
) -> int:  # fmt: skip
    """Try changes of `genes`, then log the flips of those kept. Returns how many flips.

    A trial is a vertex, a swap of colours (0 for none), a new rank, and the most that it may add.
    """
    length = _join(mesh0, verts0, mesh, verts, genes, state, tree, log, work)
    logged = True
    for trial in range(len(trials)):
        v, swap, rank = trials[trial, 0], trials[trial, 1], genes[RANK, trials[trial, 0]]
        size = _kempe_chain(graph, genes, work, v, swap) if swap else 0
        if not swap:
            genes[RANK, v] = trials[trial, 2]
        elif not size:
            continue
        tried = _join(mesh0, verts0, mesh, verts, genes, state, tree, log, work)
        logged = tried <= length + trials[trial, 3]
        if logged:
            length = tried
        else:
            genes[RANK, v] = rank
            for at in range(size):
                genes[COLOUR, work[2, at]] ^= swap
    if not logged:
        _join(mesh0, verts0, mesh, verts, genes, state, tree, log, work)
    return length
