"""A puzzle from a link, a JSON document, a saved game, typed diagonals or two trees."""

import re
from dataclasses import replace
from typing import Any

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import decode, parse_json
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import Puzzle, polygon_size
from flipwise.solver.flips.reading.documents import json_object, versioned
from flipwise.solver.flips.reading.links import is_link, read_game, read_link, read_save
from flipwise.solver.flips.reading.moves import Move, read_moves
from flipwise.solver.flips.reading.pairs import pairs_from
from flipwise.solver.flips.reading.trees import are_trees, read_trees

PuzzleLike = Puzzle | dict[str, Any] | str | bytes


def read_puzzle(value: PuzzleLike, source: str = "puzzle") -> Puzzle:
    """Read a game link, or a puzzle or saved game as a dict or as JSON. Never opens a file."""
    if isinstance(value, Puzzle):
        return value
    if isinstance(value, str | bytes):
        text = decode(value, source)
        record = json_object(text, source)
        if record is None and not re.match(r'\s*+\[\s*+[{"]|\s*+"\{', text) and is_link(text):
            return read_link(text)
        if record is None and text.strip()[:1] not in '["':
            raise InputError(
                f"{source} is neither a JSON object nor a game link like '?n=9&seed=42': "
                f"it begins {quote(text.strip())}"
            )
        value = parse_json(text, source) if record is None else record
        if isinstance(value, str):  # browsers export a stored save as a JSON string
            return read_puzzle(value, source)
    if not isinstance(value, dict):
        raise InputError(f"{source} must be a JSON object or a game link, not {quote(value)}")
    return _from_record(versioned(value, source), source)


def is_document(text: str) -> bool:
    return is_link(text) or text.lstrip().startswith("{")


def amended_puzzle(document: str | bytes | None, parts: dict[str, Any], source: str) -> Puzzle:
    if parts.keys() - {"start", "target", "n"}:
        raise InputError("that option is not read yet")
    if document is not None and parts:
        raise InputError("give either PUZZLE or --start and --target, not both")
    return read_puzzle(parts if document is None else document, source)


def with_moves(puzzle: Puzzle, moves: object) -> Puzzle:
    """The puzzle with these further moves played."""
    if moves is None:
        return puzzle
    further = read_moves(moves, puzzle, "moves").moves
    played = [*map(Move, puzzle.moves), *further]
    board, label = Board(puzzle.n, puzzle.start), puzzle.label
    for number, (remove, add) in enumerate(played if any(m.add for m in further) else (), 1):
        if remove not in board.diagonals:
            break  # for the rule's own check to name
        if add not in (None, given := board.flip(remove).add):
            raise InputError(
                f"move {number}: flipping {label(remove)} gives {label(given)}, "
                f"not {label(add or given)}"
            )
    return replace(puzzle, moves=tuple(move.remove for move in played))


def _from_record(record: dict[str, Any], source: str) -> Puzzle:
    if "start" in record and "target" in record:
        puzzle = _from_sides(record["start"], record["target"], record.get("n"))
    elif "start" not in record and "target" not in record and "sides" in record:
        return read_save(record, source)
    elif "start" not in record and "target" not in record and {"n", "seed"} <= record.keys():
        puzzle = read_game(record["n"], record["seed"], source, "n")
    else:
        missing = "start" if "start" not in record else "target"
        raise InputError(f'{source} has no "{missing}"; a puzzle has "n", "start" and "target"')
    return with_moves(puzzle, record.get("moves"))


def _from_sides(start: object, target: object, size: object) -> Puzzle:
    if isinstance(start, str) and isinstance(target, str) and are_trees(start, target):
        n, first, second = read_trees(decode(start), decode(target))
        if size is not None and polygon_size(size) != n:
            raise InputError(f"n is {quote(size)}, but trees of {n - 1} leaves make {n} vertices")
        return Puzzle(n, tuple(first), tuple(second))
    first, second = pairs_from(start, "start"), pairs_from(target, "target")
    vertices = {v for pair in first + second for v in pair}
    n = polygon_size(_implied_size(first, second, vertices) if size is None else size)
    # Where neither 0 nor n is named, both numberings describe the same puzzle.
    base = int(n in vertices and 0 not in vertices)
    start, target = (tuple((a - base, b - base) for a, b in pairs) for pairs in (first, second))
    return Puzzle(n, start, target, base=base)


def _implied_size(
    first: list[tuple[int, int]], second: list[tuple[int, int]], vertices: set[int]
) -> int:
    """Three more than the diagonals. Of two counts, the one that the vertices bear out."""
    fewer, more = sorted((len(first) + 3, len(second) + 3))
    named = max(vertices, default=0) + (0 in vertices)
    return fewer if named == fewer else more
