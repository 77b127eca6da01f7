"""Count four-colourings up to renaming, without listing them.

A vertex whose neighbours form a clique of `d` has `4 - d` choices, whatever the rest does, and is
removed. What is left is counted by `sweep`, a component at a time.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from flipwise.solver.colouring.graph import Graph
from flipwise.solver.colouring.sweep import sweep
from flipwise.solver.colouring.sweep_order import narrow_order
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed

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
        named *= sweep(around, narrow_order(around, list(component), deadline), deadline)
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
