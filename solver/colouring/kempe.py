"""Greedy colouring in smallest-last order, mended by Kempe chains.

Vertices are peeled off while they have at most three neighbours left, failing that four, failing
that five, and are coloured in the reverse order. A vertex that sees all four colours tries to free
one by swapping two colours along a chain (Kempe, 1879). Short chains are tried first, which keeps
the work local. Where no chain helps, the vertex takes a neighbour's colour and hands the gap on, or
a random chain is swapped (after Morgenstern and Shapiro, 1991). That may fail, and proves nothing.

The neighbours of `v` are `adjacent[start[v] : start[v + 1]]`.
"""

from typing import TypeAlias

from flipwise.solver.common.kernel import kernel

Ints: TypeAlias = memoryview

BLANK = 4
POSITION, GAP, STEPS, RANDOM, STAMP = range(5)  # the places in `state`
DONE, PAUSED, STUCK = range(3)

_SHORT = 64  # looks at an edge in the first round of chains
_TOO_LONG, _BLOCKED = -1, -2


@kernel
def link(n: int, tails: Ints, heads: Ints, start: Ints, adjacent: Ints, mark: Ints) -> None:
    """Fill `start`, given as zeros, and `adjacent`. Repeated edges are dropped."""
    for v in tails:
        start[v] += 1
    for v in heads:
        start[v] += 1
    for v in range(n):
        start[v + 1] += start[v]
        mark[v] = -1
    for i in range(len(tails)):
        u, v = tails[i], heads[i]
        start[u] -= 1
        adjacent[start[u]] = v
        start[v] -= 1
        adjacent[start[v]] = u
    kept = 0
    for v in range(n):
        first = start[v]
        start[v] = kept
        for u in adjacent[first : start[v + 1]]:
            if mark[u] != v:
                mark[u] = v
                adjacent[kept] = u
                kept += 1
    start[n] = kept


@kernel
def peel(
    n: int, start: Ints, adjacent: Ints, fixed: Ints, order: Ints, degree: Ints, waiting: Ints
) -> int:
    """Fill `order`, fixed vertices first, and return the size of the core that opens it.

    Each vertex after the core has at most three neighbours before it, so it always finds a colour.
    `waiting` has room for three stacks of `n`: the vertices of degree up to 3, of 4 and of 5.
    """
    held, three, four, five = 0, 0, n, 2 * n
    for v in range(n):
        d = start[v + 1] - start[v]
        degree[v] = d
        if fixed[v]:
            degree[v] = -1
            order[held] = v
            held += 1
        elif d <= 3:
            waiting[three] = v
            three += 1
        elif d == 4:
            waiting[four] = v
            four += 1
        elif d == 5:
            waiting[five] = v
            five += 1
    left, core, scan = n, held, 0
    while left > held:
        if three > 0:
            three -= 1
            v = waiting[three]
        else:
            core = max(core, left)
            if four > n:
                four -= 1
                v = waiting[four]
            elif five > 2 * n:
                five -= 1
                v = waiting[five]
            else:
                v = scan
                scan += 1
        if degree[v] < 0:
            continue
        degree[v] = -1
        left -= 1
        order[left] = v
        for u in adjacent[start[v] : start[v + 1]]:
            d = degree[u] - 1
            degree[u] = d
            if d == 3:
                waiting[three] = u
                three += 1
            elif d == 4:
                waiting[four] = u
                four += 1
            elif d == 5:
                waiting[five] = u
                five += 1
    return core


def swap_chains(
    start: Ints,
    adjacent: Ints,
    fixed: Ints,
    colours: Ints,
    mark: Ints,
    chain: Ints,
    size: int,
    other: int,
    stamp: int,
    limit: int,
) -> tuple[int, int]:
    """Swap `other` with the colour of `chain[:size]` along their chains: the outcome and the work.

    The given vertices are marked `stamp`, and those that must not change `stamp + 1`.
    """
    both = colours[chain[0]] + other
    done = work = 0
    while done < size:
        v = chain[done]
        if fixed[v]:
            return _BLOCKED, work
        first, last = start[v], start[v + 1]
        if work + last - first > limit:
            return _TOO_LONG, work
        work += last - first
        done += 1
        wanted = both - colours[v]
        for u in adjacent[first:last]:
            if colours[u] == wanted and mark[u] != stamp:
                if mark[u] > stamp:
                    return _BLOCKED, work
                mark[u] = stamp
                chain[size] = u
                size += 1
    for v in chain[:size]:
        colours[v] = both - colours[v]
    return size, work


@kernel
def extend(
    start: Ints,
    adjacent: Ints,
    fixed: Ints,
    order: Ints,
    colours: Ints,
    mark: Ints,
    chain: Ints,
    state: Ints,
    varied: bool,
    patience: int,
    budget: int,
) -> int:
    """Colour on from where `state` left off, for about `budget` looks at an edge.

    Returns STUCK, with the vertex in `state[GAP]`, once a gap has lasted `patience` steps.
    """
    position, v, steps = state[POSITION], state[GAP], state[STEPS]
    random, stamp = state[RANDOM], state[STAMP]
    outcome = PAUSED
    while budget > 0:
        if v < 0 or colours[v] != BLANK:
            if position == len(order):
                outcome = DONE
                break
            v, steps = order[position], 0
            position += 1
            continue
        around = adjacent[start[v] : start[v + 1]]
        budget -= len(around) + 1
        seen = 0
        for u in around:
            seen |= 1 << colours[u]
        if seen & 15 != 15:
            c = 0
            if varied:
                random = random * 48271 % 2147483647
                c = random >> 8 & 3
            while seen >> c & 1:
                c = (c + 1) & 3
            colours[v] = c
            continue
        if steps >= patience:
            outcome = STUCK
            break
        steps += 1

        limit, hopeful = _SHORT, 0x7BDE  # a bit for each ordered pair of different colours
        while hopeful:
            for pair in range(14, 0, -1):
                if not hopeful >> pair & 1:
                    continue
                c, other = pair & 3, pair >> 2
                stamp += 2
                size = 0
                for u in around:
                    if colours[u] == c:
                        mark[u] = stamp
                        chain[size] = u
                        size += 1
                    elif colours[u] == other:
                        mark[u] = stamp + 1
                size, work = swap_chains(
                    start, adjacent, fixed, colours, mark, chain, size, other, stamp, limit
                )
                budget -= work + len(around)
                if size == _BLOCKED:
                    hopeful &= ~(1 << pair | 1 << (4 * c + other))
                elif size > 0:
                    colours[v] = c
                    hopeful = 0
            limit *= 4
        if colours[v] != BLANK:
            continue

        random = random * 48271 % 2147483647
        u = around[(random >> 8) % len(around)]
        while colours[u] == BLANK:
            random = random * 48271 % 2147483647
            u = around[(random >> 8) % len(around)]
        c, alike = colours[u], 0
        for w in around:
            alike += colours[w] == c
        if alike == 1 and not fixed[u] and random & 1:
            colours[v], colours[u] = c, BLANK
            v = u
        else:
            stamp += 2
            chain[0], mark[u] = u, stamp
            other = c ^ (1 + (random >> 2) % 3)
            budget -= swap_chains(
                start, adjacent, fixed, colours, mark, chain, 1, other, stamp, len(adjacent)
            )[1]
    state[POSITION], state[GAP], state[STEPS] = position, v, steps
    state[RANDOM], state[STAMP] = random, stamp
    return outcome
