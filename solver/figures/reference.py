"""Grant Trebbin's method, in full: grow every connected set of regions and look at its outline.

It reads only the regions' outlines and which vertices are collinear, so it shares nothing with
the default method. The number of connected sets is exponential in the number of regions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import CheckFailed, InputError
from flipwise.solver.figures.merge import join_outlines, unfold
from flipwise.solver.figures.model import (
    Figure,
    Name,
    Regions,
    Value,
    edges_of,
    json_value,
    simplest,
)

MAX_COMPOUND_REGIONS = 250_000
MAX_EXPLAINED_REGIONS = 200


class Compound(NamedTuple):
    """A connected set of regions. `corners` is its outline without the straight vertices."""

    regions: tuple[Name, ...]
    value: Value
    outline: tuple[Name, ...]
    corners: tuple[Name, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "regions": list(self.regions),
            "value": json_value(self.value),
            "outline": list(self.outline),
            "corners": list(self.corners),
        }


class Edge(NamedTuple):
    vertices: tuple[Name, Name]
    regions: tuple[Name, ...]


@dataclass(frozen=True)
class Explanation:
    """Every step of the reference method. The compound regions include the base regions."""

    base_regions: tuple[Compound, ...]
    lines: tuple[tuple[Name, ...], ...]
    edges: tuple[Edge, ...]
    compound_regions: tuple[Compound, ...]
    triangular_regions: tuple[Compound, ...]
    sum: Value

    def to_json(self) -> dict[str, Any]:
        return {
            "base_regions": [region.to_json() for region in self.base_regions],
            "lines": [list(line) for line in self.lines],
            "edges": [
                {"vertices": list(e.vertices), "regions": list(e.regions)} for e in self.edges
            ],
            "compound_regions": [region.to_json() for region in self.compound_regions],
            "triangular_regions": [region.to_json() for region in self.triangular_regions],
            "sum": json_value(self.sum),
        }


def explain_figure(figure: Figure, deadline: Deadline) -> Explanation:
    regions, names = figure.regions, figure.names
    if regions is None:
        raise InputError(
            "the reference method needs regions, and typed lines have none: "
            "leave out --explain, or give the figure as regions or segments"
        )
    if len(regions.ids) - 1 > MAX_EXPLAINED_REGIONS:
        raise _too_many(f"{MAX_EXPLAINED_REGIONS} base regions")
    line_of: dict[tuple[int, int], int] = {}
    for index, line in enumerate(figure.lines):
        for u, v in pairwise(line):
            line_of[u, v] = line_of[v, u] = index
    beside = _edge_list(regions, line_of)
    neighbours = [0] * len(regions.ids)  # as bits
    for pair in beside.values():
        if len(pair) == 2:
            neighbours[pair[0]] |= 1 << pair[1]
            neighbours[pair[1]] |= 1 << pair[0]

    grown: list[tuple[list[int], Value, list[int]]] = []
    compounds = []
    for parent, region in _growth(neighbours, deadline):
        deadline.check()
        members, value, outline = [region], regions.values[region], regions.outlines[region]
        if parent is not None:
            earlier, earlier_value, earlier_outline = grown[parent]
            merged = join_outlines(earlier_outline, outline)
            if merged is None:
                raise CheckFailed(f"region {regions.ids[region]} shares no edge with its neighbour")
            members, value, outline = sorted(earlier + members), earlier_value + value, merged
        else:
            outline = unfold(outline)
        grown.append((members, value, outline))
        compounds.append(
            Compound(
                tuple([regions.ids[member] for member in members]),
                simplest(value),
                tuple([names[vertex] for vertex in outline]),
                tuple([names[vertex] for vertex in _corners(outline, line_of)]),
            )
        )
    triangular = tuple(compound for compound in compounds if len(compound.corners) == 3)
    return Explanation(
        tuple(compounds[: len(regions.ids) - 1]),
        tuple(tuple(names[vertex] for vertex in line) for line in figure.lines if len(line) > 2),
        tuple(
            Edge((names[u], names[v]), tuple(regions.ids[region] for region in pair))
            for (u, v), pair in sorted(beside.items())
        ),
        tuple(compounds),
        triangular,
        simplest(sum(compound.value for compound in triangular)),
    )


def _too_many(what: str) -> InputError:
    return InputError(
        f"the reference method stops here: the figure has more than the limit of {what}. "
        "Leave out --explain to get the answer by the default method"
    )


def _edge_list(
    regions: Regions, line_of: dict[tuple[int, int], int]
) -> dict[tuple[int, int], list[int]]:
    """Each drawn edge with the regions beside it. A bridge to a hole is not drawn."""
    beside: dict[tuple[int, int], list[int]] = {}
    for region, outline in enumerate(regions.outlines):
        for u, v in edges_of(outline):
            if (u, v) in line_of and region not in beside.setdefault((min(u, v), max(u, v)), []):
                beside[min(u, v), max(u, v)].append(region)
    return beside


def _growth(neighbours: list[int], deadline: Deadline) -> list[tuple[int | None, int]]:
    """Each connected set once, smallest first, as an earlier set's index and one region more."""
    steps: list[tuple[int | None, int]] = [(None, region) for region in range(1, len(neighbours))]
    # For each set: the regions beside it, and those that it holds or leaves to other sets.
    states = [(neighbours[region], (2 << region) - 1) for _, region in steps]
    for index, (near, barred) in enumerate(states):
        deadline.check()
        for region in _bits(near & ~barred):
            barred |= 1 << region
            steps.append((index, region))
            states.append((near | neighbours[region], barred))
        if len(steps) > MAX_COMPOUND_REGIONS:
            raise _too_many(f"{MAX_COMPOUND_REGIONS:,} compound regions")
    return steps


def _bits(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _corners(outline: list[int], line_of: dict[tuple[int, int], int]) -> list[int]:
    """The vertices that are not collinear with their two neighbours."""
    lines = [line_of.get(edge) for edge in edges_of(outline)]
    return [v for i, v in enumerate(outline) if lines[i] is None or lines[i] != lines[i - 1]]
