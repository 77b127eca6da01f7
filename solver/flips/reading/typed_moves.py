"""Moves as people type them, as flipwise prints them, and as spreadsheets save them.

A line is either moves or prose. Prose is skipped, so whatever looks like a diagonal with a slip
in it must count as moves, and be refused.
"""

import re

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.flips.model.puzzle import MAX_MOVES
from flipwise.solver.flips.reading.pairs import typed_pairs

MAX_LINES = 4 * MAX_MOVES
MAX_CHARACTERS = 40 * MAX_MOVES

_MAX_HEADER = 500
_ARROW = re.compile(r"(?<!-)-*+>|=>|\u2192|\bto\b|\badd\b", re.IGNORECASE)
_OPENING = re.compile(
    r"\s*+(?:[-*\u2022]\s|(?:moves|flips|solution)\s*+:|[0-9]++ flips:"
    r"|(?:(?:move|step)\s*+)?[0-9]++(?:[.)]|:(?=\s))(?![0-9]))",
    re.IGNORECASE,
)
_VERB = re.compile(r"\b(?:flip|remove)\b", re.IGNORECASE)
# A comment or a hint's explanation, but not a spreadsheet's #N/A or #REF!
_REMARK = re.compile(r"#(?!N/A|[A-Z/0]{3,5}[!?])|//|\. It ")
_VERDICT = re.compile(r"\s*+(?:To win from here: )?[0-9,]++ flips?, (?:not )?proved shortest")
_COUNT = re.compile(r"\s*+[0-9,]++ (?:flip|move)s?\b")
_DATE_OR_SETTING = re.compile(
    r"\b[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}[T0-9: ]*+|\b(?:n|seed) ?= ?[0-9]++"
)
_LIKE_A_DIAGONAL = re.compile(
    r"(?<![0-9])[0-9]++\W++[0-9]|^\W*+[0-9]|\b\w{1,3}-[0-9]|^\W*+\w-\w\W*+$"
)
_SEPARATOR = re.compile(r"[,;\t|]")
_COUNTERS = {"", "#", "move", "step", "no", "nr", "number", "index"}
_REMOVED = {"remove", "removed", "old", "from", "before", "flip", "diagonal"}
_ADDED = {"add", "added", "new", "to", "after"}


def typed_moves(text: str, source: str) -> list[object]:
    """Each is a pair of vertices, or two pairs: the diagonal removed and the one added."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{source} is longer than the limit of {MAX_CHARACTERS:,} characters")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{source} has more lines than the limit of {MAX_LINES:,}")
    several = "\n" in text.strip()
    moves: list[object] = []
    columns: list[str] = []
    unread = None
    for number, whole in enumerate(text.split("\n"), 1):
        where = f"{source}, line {number}" if several else source
        line = _REMARK.split(whole, maxsplit=1)[0]
        if _VERDICT.match(line) or line.startswith("The game is won"):
            unread = None
        elif not _is_prose(line):
            moves += _row(line, columns, where)
        elif not moves and re.search(r"[^\s\[\]`]", whole):
            if not (_REMOVED | _ADDED) & {*columns}:  # a row of units may follow the header
                cells = _SEPARATOR.split(whole[:_MAX_HEADER].lower())
                columns = [cell.strip(" \"'.") for cell in cells]
            unread = unread or (line.strip() and f"{where}: cannot read {quote(line.strip())}")
        if len(moves) > MAX_MOVES:
            raise InputError(f"{source} has more moves than the limit of {MAX_MOVES:,}")
    if unread and not moves:
        raise InputError(f"{unread} as a diagonal; write it like 0-2 or (0,2)")
    return moves


def _is_prose(line: str) -> bool:
    """A title, a header or a rule across the page, as opposed to moves with a slip in them."""
    if not re.search(r"[^\W\d]", line):
        return not re.search(r"\d", line)
    count = _COUNT.match(line)
    return not _LIKE_A_DIAGONAL.search(
        _DATE_OR_SETTING.sub("", line[count.end() if count else 0 :])
    )


def _row(line: str, columns: list[str], where: str) -> list[object]:
    """The moves of one line, by the header's columns where they fit."""
    if len(columns) > 1:
        cells = _SEPARATOR.split(line, len(columns))
        removed, added = (
            next((cell for name, cell in zip(columns, cells, strict=False) if name in names), "")
            for names in (_REMOVED, _ADDED)
        )
        if len(cells) == len(columns) and "-" in removed:
            return _moves(f"{removed} -> {added}" if added.strip(' "') else removed, where)
        if columns[0] in _COUNTERS:
            line = re.sub(r'^\s*+"?[0-9]++"?\s*+[,;\t]', "", line)
    moves = _moves(line, where)
    if len(moves) == 2 and not _ARROW.search(line):
        added_first = [name in _ADDED for name in columns if name in _REMOVED | _ADDED]
        if True in added_first:
            return [tuple(reversed(moves) if added_first[:2] == [True, False] else moves)]
    return moves


def _moves(line: str, where: str) -> list[object]:
    opening = _OPENING.match(line)
    line = _VERB.sub(" ", line[opening.end() if opening else 0 :])
    moves: list[object] = []
    first, *others = _ARROW.split(line, MAX_MOVES + 1)
    before = typed_pairs(first, where)
    for part in others:
        after = typed_pairs(part, where)
        if not (before and after):
            raise InputError(f"{where}: an arrow needs a diagonal on each side")
        moves += [*before[:-1], (before[-1], after[0])]
        before = after[1:]
    return [*moves, *before]
