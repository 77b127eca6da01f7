"""From regions and lines without coordinates to a figure, if they can lie in a plane.

Regions that share edges form a piece. A piece lies in a plane exactly when its regions can be
turned the same way round and Euler's formula finds no handle. Its regions meet at a vertex in
one or more fans. The outside is certain when every piece has one boundary cycle and the pieces
touch each other, and themselves, in no ring.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.figures.groups import Groups
from flipwise.solver.figures.lines import check_line_count, merge_overlaps, order_path, spell
from flipwise.solver.figures.model import OUTSIDE, Figure, Name, Regions, Value, edges_of
from flipwise.solver.figures.pace import paced

Edge = tuple[int, int]

_CYCLES_SHOWN = 10
_PLANARITY_EDGES = 3000  # a larger figure is refused for its hole, without this slower test


def figure_from_regions(
    names: list[Name],
    ids: list[Name],
    values: list[Value],
    outlines: list[list[int]],
    lines: list[list[int]],
    deadline: Deadline,
) -> Figure:
    """`ids`, `values` and `outlines` begin with a placeholder for the outside."""
    surface = _Surface(names, ids, outlines, deadline)
    rims = surface.rims()
    owner = surface.owner
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    for u, v in owner:
        neighbours[u].add(v)
        neighbours[v].add(u)
    paths = []
    for line, sources in merge_overlaps(lines, deadline):
        label = f"line {sources[0] + 1}"
        if len(sources) > 1:
            label = f"the overlapping lines {', '.join(str(i + 1) for i in sorted(sources)[:9])}"
        paths.append(order_path(line, neighbours, names, label))
    deadline.check()
    for path in paths:
        for u, v in pairwise(path):
            neighbours[u].remove(v)
            neighbours[v].remove(u)
    paths += [[u, v] for u, others in neighbours.items() for v in sorted(others) if u < v]
    check_line_count(len(paths))
    steps = [[*pairwise(path)] for path in paths]
    left = [[owner.get(edge, OUTSIDE) for edge in edges] for edges in steps]
    right = [[owner.get((v, u), OUTSIDE) for u, v in edges] for edges in steps]
    return Figure(names, paths, Regions(ids, values, surface.outlines, left, right, rims))


class _Surface:
    def __init__(
        self, names: list[Name], ids: list[Name], outlines: list[list[int]], deadline: Deadline
    ) -> None:
        self.names, self.ids, self.deadline = names, ids, deadline
        self.outlines = list(outlines)
        self.piece = [OUTSIDE] * len(outlines)  # the first region of each region's piece
        self._turn_alike()
        self.owner: dict[Edge, int] = {}  # the region on the left
        self.after: dict[Edge, int] = {}  # the next vertex of that region
        for region, outline in enumerate(paced(self.outlines, self.deadline)):
            edges = edges_of(outline)
            self.owner.update(dict.fromkeys(edges, region))
            self.after.update(zip(edges, outline[2:] + outline[:2], strict=True))
        deadline.check()

    def _edge(self, u: int, v: int) -> str:
        return f"the edge between {quote(self.names[u])} and {quote(self.names[v])}"

    def _not_plane(self, piece: int, reason: str) -> InputError:
        members = spell((r for r, first in enumerate(self.piece) if first == piece), self.ids)
        return InputError(f"the regions {members} cannot lie in a plane: {reason}")

    def _turn_alike(self) -> None:
        """Reverse outlines until neighbours run along their shared edges in opposite ways."""
        uses: defaultdict[Edge, list[tuple[int, bool]]] = defaultdict(list)
        for region, outline in enumerate(paced(self.outlines, self.deadline)):
            for u, v in edges_of(outline):
                uses[(u, v) if u < v else (v, u)].append((region, u < v))
        self.deadline.check()
        links: list[list[tuple[int, bool, Edge]]] = [[] for _ in self.outlines]
        for edge, users in uses.items():
            if len(users) > 2:
                regions = spell((region for region, _ in users), self.ids)
                raise InputError(
                    f"{self._edge(*edge)} is in {len(users)} regions, {regions}; "
                    "an edge has only two sides"
                )
            if len(users) == 2:
                (first, forward), (second, also_forward) = users
                links[first].append((second, forward == also_forward, edge))
                links[second].append((first, forward == also_forward, edge))
        self.deadline.check()
        turned = [False] * len(links)
        for first in range(1, len(links)):
            if self.piece[first]:
                continue
            self.piece[first] = first
            reached = [first]
            for region in reached:
                for other, clash, edge in links[region]:
                    if not self.piece[other]:
                        self.piece[other], turned[other] = first, turned[region] != clash
                        reached.append(other)
                    elif turned[other] != (turned[region] != clash):
                        twist = f"they join with a twist at {self._edge(*edge)}"
                        raise self._not_plane(first, twist)
            majority = 2 * sum(turned[region] for region in reached) > len(reached)
            for region in reached:
                if turned[region] != majority:
                    self.outlines[region] = self.outlines[region][::-1]

    def _fans(self) -> tuple[dict[int, list[tuple[int, int]]], Counter[int]]:
        """The open fans at each vertex, as (from, to) along the boundary; and fans per piece."""
        owner, unseen = self.owner, dict(self.after)
        fans: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        count: Counter[int] = Counter()
        for u, v in owner:
            if (v, u) not in owner:
                last = u
                while (last, v) in unseen:
                    last = unseen.pop((last, v))
                fans[v].append((u, last))
                count[self.piece[owner[u, v]]] += 1
        surrounded = set()
        while unseen:
            (u, v), last = unseen.popitem()
            while (last, v) in unseen:
                last = unseen.pop((last, v))
            if v in fans or v in surrounded:
                meeting = spell(sorted({r for (_, w), r in owner.items() if w == v}), self.ids)
                raise InputError(
                    f"the regions {meeting} cannot lie in a plane: some of them surround "
                    f"vertex {quote(self.names[v])}, and leave no room there for the others"
                )
            surrounded.add(v)
            count[self.piece[owner[u, v]]] += 1
        self.deadline.check()
        return fans, count

    def rims(self) -> list[list[int]]:
        """The walk around each connected part. Refuses handles, closed surfaces and holes."""
        fans, vertices = self._fans()
        cycles: Counter[int] = Counter()
        sides: Counter[int] = Counter()  # two for each edge
        for cycle in _boundary(fans, 0):
            piece = self.piece[self.owner[cycle[0], cycle[1]]]
            cycles[piece] += 1
            sides[piece] += len(cycle)
        for piece, outline in zip(self.piece, self.outlines, strict=True):
            sides[piece] += len(outline)
        for piece, regions in Counter(self.piece[1:]).items():
            if not cycles[piece]:
                reason = "they close up and leave no outside; if one is the outside, leave it out"
                raise self._not_plane(piece, reason)
            if vertices[piece] - sides[piece] // 2 + regions + cycles[piece] != 2:
                raise self._not_plane(piece, "they form a surface with a handle, like a torus")
        touching = Groups(len(self.piece))
        ring = False
        for v, around in fans.items():
            first, *others = (self.piece[self.owner[u, v]] for u, _ in around)
            for other in others:
                ring |= not touching.join(first, other)
        walks = _boundary(fans, 1)
        if ring or max(cycles.values()) > 1:
            raise self._hole(walks)
        return [walk[::-1] for walk in walks]

    def _hole(self, walks: list[list[int]]) -> InputError:
        if len(self.owner) <= _PLANARITY_EDGES:
            import networkx

            graph = networkx.Graph(list(self.owner))
            graph.add_edges_from((-region, u) for (u, _), region in self.owner.items())
            if not networkx.is_planar(graph):
                regions = spell(range(1, len(self.ids)), self.ids)
                return InputError(
                    f"the regions {regions} cannot lie in a plane: "
                    "they cannot touch at all their shared vertices without crossing"
                )
        shown = [spell(walk, self.names) for walk in walks[:_CYCLES_SHOWN]]
        if len(walks) > _CYCLES_SHOWN:
            shown.append(f"{len(walks) - _CYCLES_SHOWN:,} more")
        return InputError(
            "the regions leave a hole, and nothing says which boundary cycle is the outside: "
            f"{' and '.join(shown)}. List each hole as a region, with the value 0 if it is empty"
        )


def _boundary(fans: dict[int, list[tuple[int, int]]], skip: int) -> list[list[int]]:
    """The boundary's closed walks. Each leaves a vertex `skip` fans after the one it came by."""
    onward = {
        (u, v): around[(i + skip) % len(around)][1]
        for v, around in fans.items()
        for i, (u, _) in enumerate(around)
    }
    walks = []
    for u, v in list(onward):
        walk = []
        while (u, v) in onward:
            walk.append(u)
            u, v = v, onward.pop((u, v))
        if walk:
            walks.append(walk)
    return walks
