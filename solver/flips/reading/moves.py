"""Flip sequences: our JSON, our printed moves, a JSON list, a saved game, or typed ones."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple, TypeGuard

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import decode, fold_keys, near_misses, parse_json
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import MAX_MOVES, Diagonal, Flip, Puzzle, ordered
from flipwise.solver.flips.reading.documents import Record, json_object, plain, versioned
from flipwise.solver.flips.reading.pairs import one_pair
from flipwise.solver.flips.reading.saves import read_save
from flipwise.solver.flips.reading.typed_moves import typed_moves

MAX_LONG_MOVES = 2_000_000
CGSHOP_SOLUTION = "CGSHOP2026_Solution"

_KEYS = ("flips", "moves", "steps", "rule", "length", "signs", "colouring", "format_version")
# Lists that `typed_moves` would misread: of objects or flips, over several lines, or of slots.
_JSON_LIST = re.compile(r'\s*+\[\s*+(?:\{\s*+"|\[\s*+\[|\[ *+\n|(?:[0-9]++\s*+,\s*+){2})')


class Move(NamedTuple):
    """The diagonal to flip and, where the user named it, the one said to replace it."""

    remove: Diagonal
    add: Diagonal | None = None


@dataclass(frozen=True)
class Sequence:
    moves: list[Move]
    claims: Record = field(default_factory=dict)  # a solution's other keys
    steps: list[int] | None = None  # for parallel flips, how many of the moves each step takes
    warnings: tuple[str, ...] = ()
    blank: bool = False  # whether it was read from nothing but white space

    @property
    def length(self) -> int:
        return len(self.moves if self.steps is None else self.steps)


def read_moves(
    value: object,
    puzzle: Puzzle,
    source: str = "solution",
    *,
    parallel: bool = False,
    deadline: Deadline | None = None,
) -> Sequence:
    """Moves in the puzzle's numbering. Whether they can be played is for the caller to find.

    With `parallel`, each line of text or inner list is a step, whether or not the input says so.
    """
    warnings, deadline = list[str](), deadline or Deadline()
    if isinstance(value, str | bytes):
        if not (text := decode(value, source)).strip() and len(text) <= MAX_MOVES:
            return Sequence([], steps=[] if parallel else None, blank=True)
        value = json_object(text, source, warnings)
        if value is None:
            value = parse_json(text, source) if _JSON_LIST.match(text) else text
    claims: Record = {}
    if isinstance(value, dict):
        claims = versioned(value, source)
        if "sides" in claims:
            return _saved(claims, puzzle, source)
        if claims.get("content_type") == CGSHOP_SOLUTION:
            return _through_centre(claims, puzzle, source)
        if claims.get("status") == "impossible":
            raise InputError(f"{source} says that no sequence exists, so it has no flips to replay")
        warnings += near_misses(claims, _KEYS, source)
        keys = [key for key in ("steps", "flips", "moves") if key in claims]
        keys = [key for key in keys if key != "steps" or isinstance(claims[key], list | tuple)]
        if not keys:
            raise InputError(f'{source} has no "flips"' + "".join(f" ({w})" for w in warnings[-1:]))
        if keys[0] != "moves" and claims.get("moves") and "start" not in claims:
            warnings.append(f'{source}: "moves" is ignored beside "{keys[0]}"')
        value, parallel = claims[keys[0]], parallel or keys[0] == "steps"
    if isinstance(value, str):
        typed = typed_moves(value, source, move_limit(puzzle), deadline)
        claims, parallel = typed.claims | claims, parallel or typed.parallel
        value = typed.lines if parallel else [move for line in typed.lines for move in line]
        warnings += typed.warnings
    if not isinstance(value := plain(value), list | tuple):
        raise InputError(f"{source} must be a list of flips, not {quote(value)}")
    if not parallel:
        return Sequence(_moves(value, puzzle, source, deadline), claims, None, tuple(warnings))
    steps = [step if _is_step(step) else [step] for step in map(plain, value)]
    moves = _moves([move for step in steps for move in step], puzzle, source, deadline)
    return Sequence(moves, claims, list(map(len, steps)), tuple(warnings))


def move_limit(puzzle: Puzzle) -> int:
    """On points, and under given signs, even a shortest sequence can be quadratic."""
    return max(MAX_MOVES, min(puzzle.n**2, MAX_LONG_MOVES))


def _is_step(item: object) -> TypeGuard[list[object] | tuple[object, ...]]:
    """Whether this is a list of moves, and not one move."""
    if isinstance(item, Flip) or not isinstance(item, list | tuple):
        return False
    return not item or not isinstance(plain(item[0]), int | float)


def _moves(
    items: Collection[object], puzzle: Puzzle, source: str, deadline: Deadline
) -> list[Move]:
    if len(items) > (limit := move_limit(puzzle)):
        raise InputError(f"{source}: {len(items):,} moves are past the limit of {limit:,}")
    # A polygon's puzzle that names neither vertex 0 nor vertex n may be meant in either numbering.
    named = puzzle.start + puzzle.target + puzzle.origin
    either = puzzle.points is None and puzzle.base == 0 and all(a for a, _ in named)

    def diagonal(item: object, where: str) -> Diagonal:
        a, b = sorted(one_pair(item, where))
        return ordered(0, a) if either and b == puzzle.n else (a - puzzle.base, b - puzzle.base)

    moves = []
    for number, item in enumerate(items, 1):
        if number % 1024 == 0:
            deadline.check()
        where = f"{source}, move {number}"
        remove, add = _halves(item, where)
        moves.append(Move(diagonal(remove, where), None if add is None else diagonal(add, where)))
    return moves


def _through_centre(solution: Record, puzzle: Puzzle, source: str) -> Sequence:
    """A CG:SHOP solution leads each triangulation to one centre. The target's way is reversed."""
    instance, ways = puzzle.instance, solution.get("flips")
    if instance is None or solution.get("instance_uid") != instance.uid:
        uid = quote(solution.get("instance_uid"), 80)
        raise InputError(f"{source} is a CG:SHOP solution of another puzzle, the instance {uid}")
    if not isinstance(ways, list) or len(ways) != instance.triangulations:
        raise InputError(f'{source}: "flips" needs steps for each of the triangulations')
    there, back = (read_moves({"steps": ways[at]}, puzzle, source) for at in instance.pair)
    board, undone = Board.of(puzzle, puzzle.target), []
    for remove, _ in back.moves:
        if remove not in board.diagonals or not puzzle.can_flip(remove, board.opposite(remove)):
            where = f"{source}, triangulation {instance.pair[1]}"
            raise InputError(f"{where}: {puzzle.label(remove)} cannot flip")
        undone.append(Move(*board.flip(remove).undo()))
    steps = [*(there.steps or ()), *reversed(back.steps or ())]
    return Sequence([*there.moves, *reversed(undone)], {}, steps)


def _saved(save: Record, puzzle: Puzzle, source: str) -> Sequence:
    game = read_save(save, source)
    if (set(game.start), set(game.target)) != (set(puzzle.start), set(puzzle.target)):
        raise InputError(f"{source} is a saved game of another puzzle")
    if puzzle.position is not None:
        raise InputError(f"{source} is a saved game from the start, not from the puzzle's position")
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
