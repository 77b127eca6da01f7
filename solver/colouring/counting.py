"""Count four-colourings up to renaming, without listing them.

A vertex whose neighbours form a clique of `d` has `4 - d` choices, whatever the rest does, and is
removed. The other vertices are swept one by one. All that the future needs to know of a partial
colouring is which waiting vertices each colour is barred from, so partial colourings that agree on
those four sets, in any order, are counted together. Time and memory grow exponentially with the
width of the sweep, not with the number of colourings.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed, OutOfTime

MAX_STATE_BYTES = 2**29
_SWEEPS_TRIED = 60

Adjacency = dict[int, set[int]]


def count_colourings(graph: Graph, fix: Mapping[int, int], deadline: Deadline) -> int:
    """For a colourable problem. Raises `OutOfTime`, also where memory would run out."""
    around = _merge_fixed(graph, fix, deadline)
    if not around:
        return 1
    one_colour = not any(around.values())
    two_colours = _two_colourings(around, deadline)
    named = _remove_simplicial(around, deadline)
    for component in list(_components(around, deadline)):
        named *= _sweep(around, _narrow_order(around, component, deadline), deadline)
    # Burnside's lemma: 6 renamings fix two colours, 8 fix one, and 9 fix none.
    count, rest = divmod(named + 6 * two_colours + 8 * one_colour, 24)
    if rest or not named:
        raise CheckFailed("the number of colourings does not fit the renamings of the colours")
    return count


def _merge_fixed(graph: Graph, fix: Mapping[int, int], deadline: Deadline) -> Adjacency:
    """Vertices fixed to one colour become one vertex, and those vertices a clique."""
    first: dict[int, int] = {}
    merged = {v: first.setdefault(colour, v) for v, colour in fix.items()}
    around: Adjacency = {}
    for v, neighbours in enumerate(graph.neighbours(deadline)):
        deadline.check()
        renamed = {merged.get(u, u) for u in neighbours} if merged else neighbours
        around.setdefault(merged.get(v, v), set()).update(renamed)
    for v in first.values():
        around[v] |= set(first.values()) - {v}
    return around


def _components(around: Adjacency, deadline: Deadline) -> Iterator[dict[int, int]]:
    """Each component's vertices, with their distances from its first."""
    seen: set[int] = set()
    for root in around:
        if root not in seen:
            depth, queue = {root: 0}, [root]
            for v in queue:
                deadline.check()
                for u in around[v]:
                    if u not in depth:
                        depth[u] = depth[v] + 1
                        queue.append(u)
            seen.update(depth)
            yield depth


def _two_colourings(around: Adjacency, deadline: Deadline) -> int:
    components = 0
    for depth in _components(around, deadline):
        if any(depth[u] == depth[v] for v in depth for u in around[v]):
            return 0
        components += 1
    return 1 << components


def _remove_simplicial(around: Adjacency, deadline: Deadline) -> int:
    """Returns the product of the removed vertices' choices."""
    choices: Counter[int] = Counter()
    waiting = list(around)
    while waiting:
        deadline.check()
        v = waiting.pop()
        if v not in around or len(around[v]) > 3:
            continue
        if all(a in around[b] for a, b in combinations(around[v], 2)):
            choices[4 - len(around[v])] += 1
            for u in around.pop(v):
                around[u].remove(v)
                waiting.append(u)
    return int(3 ** choices[3]) << (choices[2] + 2 * choices[4])


def _narrow_order(around: Adjacency, component: Mapping[int, int], deadline: Deadline) -> list[int]:
    """The best of some greedy sweeps, each of which opens as few new vertices as it can."""
    vertices, rng = list(component), random.Random(0)
    best: list[int] = []
    least = float("inf")
    for attempt in range(_SWEEPS_TRIED):
        first = rng.choice(vertices) if attempt else vertices[-1]
        order: list[int] = []
        front, met, cost = {first: len(around[first])}, {first}, 0.0
        while front and cost < least:
            deadline.check()
            v = min(front, key=front.__getitem__)  # the oldest of those with fewest unmet
            del front[v]
            order.append(v)
            for u in around[v] - met:
                met.add(u)
                front[u] = len(around[u] - met)
                for w in around[u]:
                    if w in front:
                        front[w] -= 1
            cost += 2.0 ** min(len(front), 900)
        if cost < least:
            best, least = order, cost
        if least < 10 * (attempt + 1) * len(vertices) or len(vertices) * attempt > 20_000:
            break  # looking on would take longer than it could save
    return best


def _sweep(around: Adjacency, order: list[int], deadline: Deadline) -> int:
    """The number of colourings of one component with named colours."""
    bit_of, done = {order[0]: 1}, set()
    spare: list[int] = []
    ways = {(0, 0, 0, 0): 1}
    for v in order:
        done.add(v)
        own, barred = bit_of.pop(v), 0
        spare.append(own)
        for u in around[v] - done:
            if u not in bit_of:
                bit_of[u] = spare.pop() if spare else 1 << len(bit_of)
            barred |= bit_of[u]
        most = MAX_STATE_BYTES // (300 + len(bit_of) // 2 + len(done) // 4)
        following: defaultdict[tuple[int, ...], int] = defaultdict(int)
        keep = ~own
        for i, ((a, b, c, d), number) in enumerate(ways.items()):
            if not i & 1023:
                deadline.check()
                if len(following) > most:
                    raise OutOfTime("the graph is too wide to count within the memory limit")
            p, q, r, s = a & keep, b & keep, c & keep, d & keep
            # A vertex that is barred from all four colours ends the line.
            if p == a and not barred & q & r & s:
                following[tuple(sorted((p | barred, q, r, s)))] += number
            if q == b and not barred & p & r & s:
                following[tuple(sorted((p, q | barred, r, s)))] += number
            if r == c and not barred & p & q & s:
                following[tuple(sorted((p, q, r | barred, s)))] += number
            if s == d and not barred & p & q & r:
                following[tuple(sorted((p, q, r, s | barred)))] += number
        ways = following  # type: ignore[assignment]
    return sum(ways.values())
