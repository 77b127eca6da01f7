"""Flip sequences: our JSON, our printed moves, a JSON list, or typed diagonals."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import decode, fold_keys, parse_json
from flipwise.solver.flips.model import MAX_MOVES, Diagonal, Puzzle, ordered
from flipwise.solver.flips.reading.documents import json_object, versioned
from flipwise.solver.flips.reading.pairs import one_pair, typed_pairs

_ARROW = re.compile(r"(?<!-)-*+>|=>|\u2192|\bto\b|\badd\b", re.IGNORECASE)
_NUMBERED = re.compile(r"^\s*+(?:move\s*+)?[0-9]++(?:[.)]|:(?=\s))(?![0-9])", re.IGNORECASE)
_VERB = re.compile(r"\b(?:flip|remove)\b", re.IGNORECASE)
_HAS_PAIR = re.compile(r"(?<![0-9])[0-9]++[^\w\n]++[0-9]")
_COUNTER_COLUMN = re.compile(r"\W*+(?:move|step|no|nr|number|index)\b[.\"]*+\s*+[,;\t]|#?[,;\t]")
_ADD_COLUMN = re.compile(r"[,;\t]\W*+(?:add|new)")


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
            is_list = re.match(r'\s*+\[\s*+(?:\{\s*+"|\[\s*+\[)', text)
            value = parse_json(text, source) if is_list else _typed(text, source)
    claims = {}
    if isinstance(value, dict):
        claims = versioned(value, source)
        if "flips" not in claims and "moves" not in claims:
            raise InputError(f'{source} has no "flips"')
        value = claims.get("flips", claims.get("moves"))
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


def _halves(item: object, where: str) -> tuple[object, object]:
    if isinstance(item, dict):
        keys = fold_keys(item, where)
        if "remove" not in keys:
            raise InputError(f'{where} has no "remove"')
        return keys["remove"], keys.get("add")
    if isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[0], list | tuple):
        return item[0], item[1]
    return item, None


def _typed(text: str, source: str) -> list[object]:
    moves: list[object] = []
    titles = []
    header = ""
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{source}, line {number}" if "\n" in text.strip() else source
        if re.search(r"[^\W\d]", line) and _is_prose(line):
            titles.append((where, line))
            header = header if moves else line.lower()
            continue
        line = _VERB.sub(" ", _NUMBERED.sub("", line.partition("#")[0]))
        if _COUNTER_COLUMN.match(header):
            line = re.sub(r'^\s*+"?[0-9]++"?\s*+[,;\t]', "", line)
        parts = [typed_pairs(part, where) for part in _ARROW.split(line)]
        if len(parts) == 1 and len(parts[0]) == 2 and _ADD_COLUMN.search(header):
            parts = [parts[0][:1], parts[0][1:]]
        for before, after in zip(parts, [*parts[1:], None], strict=True):
            if after is None:
                moves += before
            elif before and after:
                moves += [*before[:-1], (before[-1], after.pop(0))]
            else:
                raise InputError(f"{where}: an arrow needs a diagonal on each side")
        if len(moves) > MAX_MOVES:
            raise InputError(f"{source} has more moves than the limit of {MAX_MOVES:,}")
    if titles and not moves and not re.match(r"0 flips", titles[-1][1]):
        typed_pairs(titles[0][1], titles[0][0])
    return moves


def _is_prose(line: str) -> bool:
    """A title, a comment, a header or a verdict, as opposed to moves with a slip in them."""
    if line.lstrip().startswith(("#", "//")) or re.match(r"\s*+[0-9,]++ flips?\b", line):
        return True
    line = re.sub(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}[T0-9: ]*+|\w++=\w++", "", line)
    return not _HAS_PAIR.search(line) and not re.match(r"\W*+[0-9]|\s*+\w-\w\s*+$", line)
