"""Typed diagonals: `0-2, 0-3`, `(0,2) (0,3)`, `[[0,2],[0,3]]`, or a pair on each row."""

import re

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.flips.model.puzzle import MAX_MOVES, vertex_pair
from flipwise.solver.flips.reading.documents import plain

DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2212"
_NUMBER = r"[0-9]{1,9}+(?:\.0++(?![0-9]))?+"
_ENDS = rf"({_NUMBER})[\"']?+(?:\s*+[{DASHES},;:/|]\s*+|\s++)[\"']?+({_NUMBER})"
_PAIR = re.compile(_ENDS)
_BETWEEN = re.compile(r"(?:[\s,;|()\[\]{}\"']++|\.(?!\S)|\b(?:and|then)\b)*+")


def typed_pairs(text: str, where: str, limit: int = MAX_MOVES) -> list[tuple[int, int]]:
    pairs = []
    at = 0
    while (at := _skip(text, at)) < len(text):
        pair = _PAIR.match(text, at)
        if pair is None or text.startswith(tuple(DASHES), pair.end()):
            item = re.split(r"[\n)\]]|,\s", text[at : at + 40])[0]
            if "\n" in text.strip():
                where += ", line " + str(text.count("\n", 0, at) + 1)
            raise InputError(
                f"{where}: cannot read {quote(item)} as a diagonal; write it like 0-2 or (0,2)"
            )
        pairs.append((int(float(pair[1])), int(float(pair[2]))))
        at = pair.end()
        if len(pairs) > 2 * limit:  # a move may name the new diagonal too
            raise InputError(f"{where} has more diagonals than the limit of {limit:,}")
    return pairs


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at


def pairs_from(value: object, where: str) -> list[tuple[int, int]]:
    """Pairs from typed text, or from a list of pairs or of typed pairs."""
    if isinstance(value, str):
        return typed_pairs(value, where)
    if not isinstance(value := plain(value), list | tuple):
        raise InputError(f"{where} must be a list of diagonals like [[0, 2]], not {quote(value)}")
    if len(value) > MAX_MOVES:
        raise InputError(f"{where} has more diagonals than the limit of {MAX_MOVES:,}")
    return [one_pair(item, where) for item in value]


def one_pair(item: object, where: str) -> tuple[int, int]:
    if isinstance(item, str) and len(typed := typed_pairs(item, where)) == 1:
        return typed[0]
    return vertex_pair(item, where)
