"""From the crossings of a drawing to its regions, with each number in the region that holds it.

The lines are sorted by angle, so the edges at a vertex are in circular order without any
arithmetic. A walk that keeps turning left goes once around a region, or the other way around a
connected part; such a part is a hole in the innermost region of another part that holds it.
"""

from dataclasses import replace
from itertools import chain, pairwise
from string import ascii_uppercase

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.figures.groups import Groups
from flipwise.solver.figures.locate import Locator, place_numbers
from flipwise.solver.figures.model import (
    OUTSIDE,
    XY,
    Figure,
    Geometry,
    Name,
    Regions,
    Sketch,
    Value,
)
from flipwise.solver.figures.net import Net, Tangled
from flipwise.solver.figures.pace import paced


def figure_from_net(net: Net, sketch: Sketch, deadline: Deadline) -> Figure:
    """Vertices are lettered, and regions numbered, from the top of the picture down."""
    net = _in_reading_order(net, sketch.y_down, deadline)
    points = [(x / w, y / w) for x, y, w in paced(net.points, deadline)]
    walks, turns, walk_of, parts = _trace(net, points, deadline)
    inner = [index for index, turn in enumerate(turns) if turn > 0]
    rims = [index for index, turn in enumerate(turns) if turn < 0]
    keys = {index: sorted(walks[index])[:3] for index in paced(inner, deadline)}
    inner.sort(key=keys.__getitem__)
    del keys
    deadline.check()
    region_of = [OUTSIDE] * len(walks)
    for region, index in enumerate(inner, 1):
        region_of[index] = region
    outlines = [[], *(walks[index] for index in inner)]

    values: list[Value] = [0] * len(outlines)
    warnings = list(sketch.warnings)
    if sketch.numbers or len(rims) > 1:
        locator = Locator(net, points, list(outlines), parts, deadline)
        hosts = locator.nest([walks[index][0] for index in rims])
        for index, host in zip(rims, hosts, strict=True):
            region_of[index] = host
            if host != OUTSIDE:
                outline, hole = outlines[host], walks[index]
                outlines[host] = [*outline, outline[0], *hole, hole[0]]
        values = place_numbers(sketch.numbers, locator, warnings)

    left, right, first = [], [], 0
    for line in net.lines:
        deadline.check()
        end = first + 2 * len(line) - 2
        left.append([region_of[walk] for walk in walk_of[first:end:2]])
        right.append([region_of[walk] for walk in walk_of[first + 1 : end : 2]])
        first = end
    outer = [walks[index] for index in rims if region_of[index] == OUTSIDE]
    regions = Regions(list(range(len(outlines))), values, outlines, left, right, outer)
    geometry = Geometry(points, net.strokes, sketch, net.tolerance)
    return Figure(_letters(len(points)), net.lines, regions, geometry, warnings)


def _trace(
    net: Net, points: list[XY], deadline: Deadline
) -> tuple[list[list[int]], list[int], list[int], Groups]:
    """The closed walks, the turn of each, each half-edge's walk, and the connected parts.

    Half-edge 2k runs along its line and 2k + 1 back. A line's index stands for its angle.
    """
    half_turn = len(net.lines)
    tail: list[int] = []
    angle: list[int] = []
    for index, line in enumerate(paced(net.lines, deadline, 64)):
        tail.extend(chain.from_iterable(pairwise(line)))
        angle += [index, index + half_turn] * (len(line) - 1)
    leaving: list[list[int]] = [[] for _ in points]
    for way in (0, 1):
        for edge in paced(range(way, len(tail), 2), deadline):
            leaving[tail[edge]].append(edge)
    following = [0] * len(tail)
    for around in paced(leaving, deadline):
        previous = around[-1]
        for edge in around:
            following[edge ^ 1] = previous
            previous = edge
    del leaving

    walks: list[list[int]] = []
    turns, walk_of = [], [-1] * len(tail)
    for edge in paced(range(len(tail)), deadline):
        if walk_of[edge] >= 0:
            continue
        index, walk, turn = len(walks), [], 0
        while walk_of[edge] < 0:
            walk_of[edge] = index
            walk.append(tail[edge])
            before, edge = angle[edge], following[edge]
            turn += (angle[edge] - before + half_turn) % (2 * half_turn) - half_turn
        if abs(turn) != 2 * half_turn:
            raise Tangled.near(net.tolerance, points[walk[0]])
        walks.append(walk)
        turns.append(turn)

    parts = Groups(len(points))
    for line in net.lines:
        deadline.check()
        for vertex in line:
            parts.join(line[0], vertex)
    rim_of: dict[int, int] = {}
    for index, turn in enumerate(turns):
        if turn < 0 and rim_of.setdefault(parts.find(walks[index][0]), index) != index:
            raise Tangled.near(net.tolerance, points[walks[index][0]])
    if len(points) - len(tail) // 2 + len(walks) != 2 * len(rim_of):  # Euler's formula
        raise Tangled.near(net.tolerance, points[tail[0]])
    return walks, turns, walk_of, parts


def _in_reading_order(net: Net, y_down: bool, deadline: Deadline) -> Net:
    """The vertices that are on a line, by rows. Heights that differ by rounding share a row."""
    used = set(chain.from_iterable(net.lines))
    heights = [y / w if y_down else -y / w for _, y, w in net.points]
    row = (max(heights, default=0) - min(heights, default=0)) / 9973 or 1.0
    keys = [(round(h / row), x / w) for h, (x, _, w) in zip(heights, net.points, strict=True)]
    deadline.check()
    order = sorted(used, key=keys.__getitem__)
    rank = {vertex: position for position, vertex in enumerate(paced(order, deadline))}
    lines = [[rank[vertex] for vertex in line] for line in paced(net.lines, deadline, 64)]
    return replace(net, points=[net.points[vertex] for vertex in order], lines=lines)


def _letters(count: int) -> list[Name]:
    """A to Z, then A1 to Z1, and so on."""
    return [f"{ascii_uppercase[i % 26]}{i // 26 or ''}" for i in range(count)]
