"""Lines given by their vertices: merging those that overlap, and putting vertices in order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.figures.model import MAX_LINES, Name

_SHOWN = 24


def spell(vertices: Iterable[int], names: Sequence[Name]) -> str:
    """Vertices as messages show them."""
    words = [quote(names[vertex], 20) for vertex in vertices]
    return f"[{', '.join(words[:_SHOWN])}{', ...' if len(words) > _SHOWN else ''}]"


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise InputError(f"the figure has more than the limit of {MAX_LINES:,} straight lines")


def merge_overlaps(lines: list[list[int]], deadline: Deadline) -> list[tuple[list[int], list[int]]]:
    """Join lines that share two vertices. Gives each line with the indices that it came from."""
    merged: dict[int, tuple[list[int], list[int]]] = {}
    through: defaultdict[int, set[int]] = defaultdict(set)
    for index, line in enumerate(lines):
        sources = [index]
        while (other := _met_twice(line, through)) is not None:
            deadline.check()
            vertices, earlier = merged.pop(other)
            for vertex in vertices:
                through[vertex].remove(other)
            line, sources = _interleave(vertices, line), earlier + sources
        merged[index] = line, sources
        for vertex in line:
            through[vertex].add(index)
        if not index % 64:
            deadline.check()
    return list(merged.values())


def _met_twice(line: list[int], through: defaultdict[int, set[int]]) -> int | None:
    met: set[int] = set()
    for vertex in line:
        others = through[vertex]
        if not met.isdisjoint(others):
            return min(met & others)
        met |= others
    return None


def _interleave(first: list[int], second: list[int]) -> list[int]:
    """The vertices of both, in an order that keeps the order of each where there is one."""
    position = {vertex: i for i, vertex in enumerate(first)}
    shared = [position[vertex] for vertex in second if vertex in position]
    if shared[0] > shared[-1]:
        second, shared = second[::-1], shared[::-1]
    rank = {vertex: (i, 0) for vertex, i in position.items()}
    after = shared[0] - 1
    for step, vertex in enumerate(second, 1):
        after = position.get(vertex, after)
        rank.setdefault(vertex, (after, step))
    return sorted(rank, key=rank.__getitem__)


def order_path(
    line: list[int], neighbours: Mapping[int, set[int]], names: Sequence[Name], label: str
) -> list[int]:
    """The line's vertices from one end to the other, along the edges of the regions."""

    def refuse(reason: str) -> InputError:
        return InputError(
            f"the vertices of {label}, {spell(line, names)}, do not form a path: {reason}"
        )

    members = set(line)
    beside = {vertex: neighbours[vertex] & members for vertex in line}
    for vertex, others in beside.items():
        if len(others) > 2:
            raise refuse(f"edges join {quote(names[vertex])} to {spell(sorted(others), names)}")
    path = [vertex for vertex in line if len(beside[vertex]) < 2][:1]
    if not path:
        raise refuse("their edges close a loop; does a region skip a vertex on this line?")
    while beside[path[-1]]:
        following = beside[path[-1]].pop()
        beside[following].remove(path[-1])
        path.append(following)
    if len(path) < len(line):
        rest = spell(sorted(members.difference(path)), names)
        raise refuse(f"no edge of a region joins {spell(path, names)} to {rest}")
    return path
