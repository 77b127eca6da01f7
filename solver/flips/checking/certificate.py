"""Check a certificate for a lower bound, with no solver and no floating point.

Beyond arithmetic it trusts the lemmas of docs/mathematics.md, and for a DRAT proof the encoding.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

from flipwise.encodings.horizon import Horizon
from flipwise.solver.flips.checking.evidence import Polygon, Rejected, field, four_colourings
from flipwise.solver.flips.checking.replay import replay
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.puzzle import Diagonal, Puzzle, faces, triangles

MAX_COLOURED_VERTICES = 64

_RESTORING = 4


def digest(certificate: dict[str, Any]) -> str:
    """Shows that a file was altered, even where the altered weights still prove the bound."""
    content = {key: value for key, value in certificate.items() if key != "sha256"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def subject(puzzle: Puzzle) -> dict[str, Any]:
    """The puzzle that a certificate is about, in one spelling."""
    lists = {"start": sorted(puzzle.start), "target": sorted(puzzle.target), "moves": puzzle.moves}
    return {"n": puzzle.n} | {key: [list(d) for d in ds] for key, ds in lists.items()}


def check_certificate(puzzle: Puzzle, rule: Rule, certificate: dict[str, Any]) -> int:
    """The bound that it states, if it proves that. Raises `Rejected` otherwise."""
    if certificate.get("puzzle") != subject(puzzle):
        raise Rejected("it is for another puzzle")
    if certificate.get("rule") != rule:
        raise Rejected(f"it is not for the {rule} rule")
    stated, proved = field(certificate, "lower_bound", int), proved_bound(puzzle, rule, certificate)
    if proved < stated:
        raise Rejected(f"it states a bound of {stated}, but its evidence proves only {proved}")
    if "sha256" in certificate and certificate["sha256"] != digest(certificate):
        raise Rejected("it was changed after it was written: its sha256 does not match")
    return int(stated)


def whole_polygon(puzzle: Puzzle, rule: Rule) -> Polygon:
    """The puzzle's position, with the game's colours under the maze rule."""
    board = replay(puzzle, (), rule).board
    question = Horizon(puzzle.n, frozenset(board), frozenset(puzzle.target), 0, [])
    if rule is not Rule.MAZE:
        return Polygon(question)
    wild, red = (frozenset(d for d in board if board[d] == name) for name in ("white", "red"))
    marks = wild, red, frozenset(puzzle.start)
    return Polygon(Horizon(puzzle.n, question.start, question.target, 0, [], 0, rule, *marks))


def proved_bound(puzzle: Puzzle, rule: Rule, certificate: dict[str, Any]) -> int:
    whole = whole_polygon(puzzle, rule)
    n, start, target = puzzle.n, whole.question.start, whole.question.target
    free = _free_bound(n, start, target, field(certificate, "free", dict))
    bounds = [free]
    if "pieces" in certificate:
        if rule is Rule.FREE or start != frozenset(puzzle.start) or puzzle.moves:
            raise Rejected("coloured pieces prove nothing under the free rule, or in mid-game")
        signed = sum(
            _signed_bound(polygon, polygon.question.start, entry)
            for polygon, entry in _pieces(n, start, target, field(certificate, "pieces", list))
        )
        may_restore = rule is Rule.MAZE or start & target
        bounds.append(min(signed, free + _RESTORING) if may_restore else signed)
    if "whole" in certificate and rule is Rule.SIGNED:
        used = {*puzzle.start, *(flip.add for flip in replay(puzzle, (), rule).flips)}
        bounds.append(_signed_bound(whole, used, certificate["whole"]))
    elif "whole" in certificate:
        bounds.append(whole.bound(certificate["whole"]))
    return max(bounds)


def _free_bound(
    n: int, start: frozenset[Diagonal], target: frozenset[Diagonal], section: dict[str, Any]
) -> int:
    ends = [set(start), set(target)]
    cells = [{frozenset(t) for t in triangles(n, end)} for end in ends]
    direct = field(section, "direct", list)
    for step in direct:
        match step:
            case [int(end), int(a), int(b), int(c), int(d)] if end in (0, 1):
                old = {frozenset((a, b, c)), frozenset((a, b, d))}
                if not (old <= cells[end] and (a, b) in ends[end] and (c, d) in ends[1 - end]):
                    raise Rejected(f"{step} is not a flip straight to the other end")
                cells[end] ^= old | {frozenset((c, d, a)), frozenset((c, d, b))}
                ends[end] ^= {(a, b), (c, d)}
            case _:
                raise Rejected("a direct flip is not five whole numbers")
    pieces = _pieces(n, frozenset(ends[0]), frozenset(ends[1]), field(section, "pieces", list))
    return len(direct) + sum(p.bound(field(entry, "evidence", dict)) for p, entry in pieces)


def _pieces(
    n: int, start: frozenset[Diagonal], target: frozenset[Diagonal], entries: list[Any]
) -> Iterator[tuple[Polygon, Any]]:
    listed = {str(field(entry, "vertices", list)): entry for entry in entries}
    for face in faces(n, start & target):
        if len(face) > 3:
            if str(list(face)) not in listed:
                raise Rejected(f"the piece with vertices {face[0]} to {face[-1]} is missing")
            yield piece_polygon(face, start, target), listed[str(list(face))]


def piece_polygon(
    face: tuple[int, ...], start: frozenset[Diagonal], target: frozenset[Diagonal]
) -> Polygon:
    place = {v: i for i, v in enumerate(face)}
    near = set(combinations(face, 2)) if len(face) ** 2 < len(start) else start | target
    first, last = (
        frozenset((place[a], place[b]) for a, b in (near & own) - other if {a, b} <= place.keys())
        for own, other in ((start, target), (target, start))
    )
    return Polygon(Horizon(len(face), first, last, 0, []))


def _signed_bound(polygon: Polygon, used: Iterable[Diagonal], entry: object) -> int:
    """The least bound over every colouring, each of which some group must list."""
    if isinstance(entry, dict) and "groups" not in entry:
        return polygon.bound(field(entry, "evidence", dict))
    n = polygon.question.n
    if n > MAX_COLOURED_VERTICES:
        raise Rejected(f"colourings are checked up to {MAX_COLOURED_VERTICES} vertices, not {n}")
    groups = field(entry, "groups", list)
    place = {
        str(name): at
        for at, group in enumerate(groups)
        for name in field(group, "colourings", list)
    }
    members: dict[int, list[tuple[int, ...]]] = {}
    for colouring in four_colourings(n, {*used, *polygon.question.target}):
        name = "".join(map(str, colouring))
        if name not in place:
            raise Rejected(f"the colouring {name} is missing")
        members.setdefault(place[name], []).append(colouring)
    bounds = (polygon.bound(field(groups[at], "evidence", dict), members[at]) for at in members)
    return min(bounds, default=0)
