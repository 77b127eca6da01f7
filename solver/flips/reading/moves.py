"""Flip sequences: our JSON, our printed moves, a JSON list, a saved game, or typed ones."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import decode, fold_keys, parse_json
from flipwise.solver.flips.model.puzzle import MAX_MOVES, Diagonal, Puzzle, ordered
from flipwise.solver.flips.reading.documents import json_object, versioned
from flipwise.solver.flips.reading.links import read_save
from flipwise.solver.flips.reading.pairs import one_pair
from flipwise.solver.flips.reading.typed_moves import typed_moves

# Lists that `typed_moves` would misread: of objects or flips, over several lines, or of slots.
_JSON_LIST = re.compile(r'\s*+\[\s*+(?:\{\s*+"|\[\s*+\[|\[ *+\n|(?:[0-9]++\s*+,\s*+){2})')


class Move(NamedTuple):
    """The diagonal to flip and, where the user named it, the one said to replace it."""

    remove: Diagonal
    add: Diagonal | None = None


@dataclass(frozen=True)
class Sequence:
    moves: list[Move]
    claims: dict[str, Any] = field(default_factory=dict)  # a solution's other keys


def read_moves(value: object, puzzle: Puzzle, source: str = "solution") -> Sequence:
    """Moves in the puzzle's numbering. Whether they can be played is for the caller to find."""
    if isinstance(value, str | bytes):
        text = decode(value, source)
        value = json_object(text, source)
        if value is None:
            value = (parse_json if _JSON_LIST.match(text) else typed_moves)(text, source)
    claims = {}
    if isinstance(value, dict):
        claims = versioned(value, source)
        if "sides" in claims:
            return _saved(claims, puzzle, source)
        if "flips" not in claims and "moves" not in claims:
            raise InputError(f'{source} has no "flips"')
        value = claims.get("flips", claims.get("moves"))
        if isinstance(value, str):
            value = typed_moves(decode(value), source)
    if not isinstance(value, list | tuple):
        raise InputError(f"{source} must be a list of flips, not {quote(value)}")
    if len(value) > MAX_MOVES:
        raise InputError(f"{source}: {len(value):,} moves are past the limit of {MAX_MOVES:,}")
    # A puzzle that names neither vertex 0 nor vertex n may be meant in either numbering.
    either = puzzle.base == 0 and all(a for a, _ in puzzle.start + puzzle.target)

    def diagonal(item: object, where: str) -> Diagonal:
        ends = one_pair(item, where)
        return ordered(*(0 if either and v == puzzle.n else v - puzzle.base for v in ends))

    moves = []
    for number, item in enumerate(value, 1):
        where = f"{source}, move {number}"
        remove, add = _halves(item, where)
        moves.append(Move(diagonal(remove, where), None if add is None else diagonal(add, where)))
    return Sequence(moves, claims)


def _saved(save: dict[str, Any], puzzle: Puzzle, source: str) -> Sequence:
    game = read_save(save, source)
    if (set(game.start), set(game.target)) != (set(puzzle.start), set(puzzle.target)):
        raise InputError(f"{source} is a saved game of another puzzle")
    if game.moves[: len(puzzle.moves)] != puzzle.moves:
        raise InputError(f"{source} is a saved game that began with other moves")
    return Sequence([Move(diagonal) for diagonal in game.moves[len(puzzle.moves) :]])


def _halves(item: object, where: str) -> tuple[object, object]:
    if isinstance(item, dict):
        keys = fold_keys(item, where)
        if "remove" not in keys:
            raise InputError(f'{where} has no "remove"')
        return keys["remove"], keys.get("add")
    if isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[0], list | tuple):
        return item[0], item[1]
    return item, None
