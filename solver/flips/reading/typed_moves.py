"""Moves as people type them, as flipwise prints them, and as spreadsheets save them.

A line is either moves or prose. Prose is skipped, so whatever looks like a diagonal with a slip
in it must count as moves, and be refused. Prose that stands where a move might gets a warning.
"""

import re
from dataclasses import dataclass, field

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import CELL_ERROR
from flipwise.solver.flips.reading.documents import skipped
from flipwise.solver.flips.reading.pairs import typed_pairs

_LINES_A_MOVE = 4
_CHARACTERS_A_MOVE = 40
_MAX_WARNINGS = 20
_MAX_HEADER = 500
_ARROW = re.compile(r"(?<!-)-*+>|=>|\u2192|\bto\b|\badd\b", re.IGNORECASE)
_OPENING = re.compile(
    r"\s*+(?:[-*\u2022]\s|(?:moves|flips|solution)\s*+:|[0-9]++ flips:"
    r"|(?:(?:move|step)\s*+)?[0-9]++(?:[.)]|:(?=\s))(?![0-9]))",
    re.IGNORECASE,
)
_VERB = re.compile(r"\b(?:flip|remove)\b", re.IGNORECASE)
# A comment, a hint's explanation or a rotation, but not a spreadsheet's #N/A or #REF!
_REMARK = re.compile(r"#(?!N/A|[A-Z/0]{3,5}[!?])|//|\. It |  rotate ")
_VERDICT = re.compile(
    r"\s*+(?:The game is won|(?:To win from here: )?[0-9,]++ (?P<unit>flip|step)s?, "
    r"(?:not )?proved shortest(?:: at least [0-9,]++)?(?: \([^()]*+\))?)"
)
_RULE = re.compile(r"(?i)\b(maze|signed|free) rule\b|\brule\s*+[:=]\s*+(maze|signed|free)\b")
_SIGNS = re.compile(r"(?i)\s*+(?:starting )?signs\s*+:")
_NUMBERED = re.compile(r"(?i)\W*+(?:(?:move|step|flip)\s*+)?[0-9]")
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


@dataclass
class TypedMoves:
    """Each move is a pair of vertices, or two pairs: the diagonal removed and the one added."""

    lines: list[list[object]] = field(default_factory=list)  # the moves of each line that has any
    claims: dict[str, str] = field(default_factory=dict)  # the `rule` and `signs`, where stated
    parallel: bool = False  # whether the text says that each line is a step
    warnings: list[str] = field(default_factory=list)


def typed_moves(text: str, source: str, limit: int, deadline: Deadline) -> TypedMoves:
    """Read at most `limit` moves."""
    if len(text) > (most := _CHARACTERS_A_MOVE * limit):
        raise InputError(f"{source} is longer than the limit of {most:,} characters")
    if text.count("\n") > (most := _LINES_A_MOVE * limit):
        raise InputError(f"{source} has more lines than the limit of {most:,}")
    several = "\n" in text.strip()
    typed, count = TypedMoves(), 0
    columns: list[str] = []
    unread, ended = None, False
    for number, whole in enumerate(text.split("\n"), 1):
        if number % 1024 == 0:
            deadline.check()
        where = f"{source}, line {number}" if several else source
        line = _REMARK.split(whole, maxsplit=1)[0]
        if signs := _SIGNS.match(line):
            _claim(typed, "signs", line[signs.end() :].strip(), where)
            continue
        if (verdict := _VERDICT.match(line)) and _is_prose(line[verdict.end() :]):
            typed.parallel |= verdict["unit"] == "step"
            unread, ended = None, True
        elif not _is_prose(line):
            typed.lines.append(_row(line, columns, where, limit))
            if (count := count + len(typed.lines[-1])) > limit:
                raise InputError(f"{source} has more moves than the limit of {limit:,}")
            continue
        elif not count and re.search(r"[^\s\[\]`]", whole):
            if not (_REMOVED | _ADDED) & {*columns}:  # a row of units may follow the header
                cells = _SEPARATOR.split(whole[:_MAX_HEADER].lower())
                columns = [cell.strip(" \"'.") for cell in cells]
            if line.strip() and not ended:
                unread = unread or f"{where}: cannot read {quote(line.strip())}"
        if rule := _RULE.search(line):
            _claim(typed, "rule", (rule[1] or rule[2]).lower(), where)
        elif not ended and _could_be_a_move(line, among_moves=count > 0):
            typed.warnings.append(skipped(where, line, "words, not a move"))
            del typed.warnings[_MAX_WARNINGS:]
    if unread and not count:
        raise InputError(f"{unread} as a diagonal; write it like 0-2 or (0,2)")
    return typed


def _claim(typed: TypedMoves, key: str, value: str, where: str) -> None:
    if typed.claims.setdefault(key, value) != value:
        raise InputError(f"{where}: this contradicts an earlier line about the {key}")


def _could_be_a_move(line: str, among_moves: bool) -> bool:
    """Whether a line of prose stands where a move might: among moves, or as a numbered row."""
    if among_moves:
        return bool(re.search(r"[\w?]", line)) and not _COUNT.match(line)
    return bool(_NUMBERED.match(line) or CELL_ERROR.search(line)) and not _COUNT.match(line)


def _is_prose(line: str) -> bool:
    """A title, a header or a rule across the page, as opposed to moves with a slip in them."""
    if not re.search(r"[^\W\d]", line):
        return not re.search(r"\d", line)
    count = _COUNT.match(line)
    return not _LIKE_A_DIAGONAL.search(
        _DATE_OR_SETTING.sub("", line[count.end() if count else 0 :])
    )


def _row(line: str, columns: list[str], where: str, limit: int) -> list[object]:
    """The moves of one line, by the header's columns where they fit."""
    if len(columns) > 1:
        cells = _SEPARATOR.split(line, len(columns))
        removed, added = (
            next((cell for name, cell in zip(columns, cells, strict=False) if name in names), "")
            for names in (_REMOVED, _ADDED)
        )
        if len(cells) == len(columns) and "-" in removed:
            return _moves(f"{removed} -> {added}" if added.strip(' "') else removed, where, limit)
        if columns[0] in _COUNTERS:
            line = re.sub(r'^\s*+"?[0-9]++"?\s*+[,;\t]', "", line)
    moves = _moves(line, where, limit)
    if len(moves) == 2 and not _ARROW.search(line):
        added_first = [name in _ADDED for name in columns if name in _REMOVED | _ADDED]
        if True in added_first:
            return [tuple(reversed(moves) if added_first[:2] == [True, False] else moves)]
    return moves


def _moves(line: str, where: str, limit: int) -> list[object]:
    opening = _OPENING.match(line)
    line = _VERB.sub(" ", line[opening.end() if opening else 0 :])
    moves: list[object] = []
    first, *others = _ARROW.split(line)
    before = typed_pairs(first, where, limit)
    for part in others:
        after = typed_pairs(part, where, limit)
        if not (before and after):
            raise InputError(f"{where}: an arrow needs a diagonal on each side")
        moves += [*before[:-1], (before[-1], after[0])]
        before = after[1:]
    return [*moves, *before]
