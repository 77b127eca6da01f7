"""The default method: the tally, the search and the flood, each checked against the next."""

import random
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed
from flipwise.solver.figures.count import Tally
from flipwise.solver.figures.fill import Flood
from flipwise.solver.figures.model import Figure, Name, Value, json_value, simplest
from flipwise.solver.figures.search import Search

MAX_LISTED = 500_000
MAX_LISTED_REGIONS = 5_000_000  # over all the triangles of a list

_SEARCHED_IN_FULL = 20_000  # triangles; past this, the search checks a random set of the lines
_FLOODED = 20_000  # regions, over the unlisted triangles that are checked


class Triangle(NamedTuple):
    corners: tuple[Name, ...]
    regions: tuple[Name, ...]
    value: Value

    def to_json(self) -> dict[str, Any]:
        corners, regions, value = self
        return {"corners": list(corners), "regions": list(regions), "value": json_value(value)}


def answer(
    figure: Figure, wanted: int | None, deadline: Deadline
) -> tuple[int, Value, list[Triangle]]:
    """The count, the sum, and as many of the triangles as are wanted and the limits allow."""
    tally, search = Tally(figure, deadline), Search(figure, deadline)
    flood = Flood(figure, search.scale, deadline)
    count, total = tally.of()
    wanted = MAX_LISTED if wanted is None else min(wanted, MAX_LISTED)
    listed = _listing(figure, search, flood, wanted)
    if len(listed) == count < wanted:
        among, searched = None, (count, simplest(sum(triangle.value for triangle in listed)))
    else:
        among = _sample(len(figure.lines), count) if tally.has_sum else None
        searched = _search(search, flood, among, min(count, _SEARCHED_IN_FULL))
    if not tally.has_sum:
        total = searched[1]
    tallied = (count, total) if among is None else tally.of(among)
    if searched != tallied:
        raise CheckFailed(
            f"the search finds {searched[0]} triangles with the sum {searched[1]}, "
            f"and the tally {tallied[0]} with the sum {tallied[1]}"
        )
    return count, total, listed


def _sample(lines: int, count: int) -> list[int] | None:
    """Lines that hold about as many triangles as are searched in full; None for all."""
    if count <= _SEARCHED_IN_FULL:
        return None
    share = (_SEARCHED_IN_FULL / count) ** (1 / 3)
    return random.Random(count).sample(range(lines), round(share * lines))


def _search(search: Search, flood: Flood, among: list[int] | None, about: int) -> tuple[int, Value]:
    """The totals, one triangle at a time. Triangles at even steps are flooded."""
    count = total = 0
    budget, step = _FLOODED, about // 100 + 1
    for found in search.triangles(among):
        if budget > 0 and not count % step:
            budget -= len(flood.regions(found)) + 1
        count += 1
        total += found.value
    return count, simplest(Fraction(total, search.scale))


def _listing(figure: Figure, search: Search, flood: Flood, wanted: int) -> list[Triangle]:
    """The first triangles that the search finds, sorted by size and then by their regions."""
    if not wanted:
        return []
    rows: list[tuple[int, list[int], list[int], int]] = []
    room = MAX_LISTED_REGIONS
    for found in islice(search.triangles(), wanted):
        room -= found.size
        if room < 0:
            break
        rows.append((found.size, flood.regions(found), sorted(found.corners), found.value))
    rows.sort()
    names, scale = figure.names, search.scale
    ids = [] if figure.regions is None else figure.regions.ids
    return [
        Triangle(
            (names[p], names[q], names[r]),
            tuple(map(ids.__getitem__, regions)),
            value if scale == 1 else simplest(Fraction(value, scale)),
        )
        for _, regions, (p, q, r), value in rows
    ]
