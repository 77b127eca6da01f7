"""A correspondence in words."""

from collections.abc import Iterable, Iterator

from flipwise.cli.console import plural
from flipwise.cli.graph_text import count_vertices, describe_colours, show_edges, show_names
from flipwise.solver.correspondence.graph import GraphCorrespondence
from flipwise.solver.correspondence.result import Correspondence, Row

_PIECES_SHOWN = 20


def describe(result: Correspondence) -> Iterator[str]:
    sphere, puzzle = result.sphere, result.puzzle
    shared = len(set(puzzle.start) & set(puzzle.target))
    size = f"{count_vertices(sphere.n)}, {len(sphere.edges):,} edges, {len(sphere.faces):,} faces"
    yield f"Sphere: {size}, {plural(shared, 'parallel pair')}."
    if failure := result.failure:
        where = f" at flip {failure.move}" if failure.move else ""
        yield f"Rejected{where}: {failure.reason}."
    elif result.status == "confirmed":
        yield from _views(result)
    if result.colourings is not None:
        yield f"{plural(len(result.colourings), 'common colouring')}, up to renaming:"
        yield from map(_row, result.colourings)
    if result.unfinished:
        yield f"Unfinished: {result.unfinished}."


def _views(result: Correspondence) -> Iterator[str]:
    sphere, puzzle = result.sphere, result.puzzle

    def signs(half: str) -> str:
        return " ".join(
            f"{'+' if sign > 0 else '-'}({','.join(str(v + puzzle.base) for v in sorted(c))})"
            for (c, _, side), sign in zip(sphere.faces, result.heawood, strict=True)
            if side == half
        )

    given = result.direction == "path_to_colouring"
    yield (
        "The flips are signable, and give this colouring." if given else "A colouring gives flips."
    )
    yield "Vertex colours:"
    yield from describe_colours(dict(enumerate(result.colouring, puzzle.base)))
    yield "Tait colours, by the edge that each edge of the dual crosses:"
    for colour in (1, 2, 3):
        crossed = (e.ends for e, c in zip(sphere.edges, result.tait, strict=True) if c == colour)
        yield f"  colour {colour}: {' '.join(map(puzzle.label, sorted(crossed)))}"
    yield "Heawood signs, seen from outside the sphere:"
    yield f"  start:  {signs('start')}"
    yield f"  target: {signs('target')}"
    best = ", the fewest under this colouring" if result.shortest else ""
    yield f"{plural(len(result.flips), 'flip')} from the start's signs{best}:"
    for move, (old, new) in enumerate(result.flips, 1):
        yield f"  {move}. {puzzle.label(old)} -> {puzzle.label(new)}"
    yield "Checks:"
    for check in result.checks:
        yield f"  {'pass' if check.passed else 'FAIL'}  {check.name}: {check.claim}"


def _row(row: Row) -> str:
    length = "no length in time"
    if row.length is not None:
        length = ("" if row.status == "optimal" else "at most ") + plural(row.length, "flip")
    if row.frozen:
        length = "frozen" if row.length is None else f"frozen, {length}"
    return f"  {_digits(row.colouring)}  {length}"


def _digits(colouring: Iterable[int]) -> str:
    return "".join(map(str, colouring))


def describe_graph(result: GraphCorrespondence) -> Iterator[str]:
    if obstacle := result.kuratowski:
        yield f"Not planar: this subgraph is a subdivision of {obstacle.kind}."
        yield f"  branch vertices: {show_names(obstacle.branch_vertices)}"
        yield f"  edges: {show_edges(obstacle.edges)}"
        return
    if result.colouring is None:
        yield f"Unknown: {result.unfinished}."
        return
    if pieces := result.pieces:
        added, cuts = plural(len(result.added_edges), "edge"), len(pieces) - 1
        yield f"Triangulated by adding {added}, and cut at {plural(cuts, 'separating triangle')}."
    for number, piece in enumerate(pieces[:_PIECES_SHOWN], 1):
        found = piece.correspondence
        passed = f"{sum(check.passed for check in found.checks)} of {len(found.checks)} checks pass"
        flips = plural(len(found.flips), "signed flip")
        yield f"Piece {number}: {count_vertices(len(piece.cycle))}, {flips}, {passed}."
        yield f"  Hamiltonian cycle: {show_names(piece.cycle)}"
        yield f"  colours read off the flips: {_digits(found.colouring)}"
    if len(pieces) > _PIECES_SHOWN:
        yield f"{plural(len(pieces) - _PIECES_SHOWN, 'more piece')}: see --json."
    yield f"Coloured {count_vertices(len(result.colouring))}."
    yield from describe_colours(result.colouring)
