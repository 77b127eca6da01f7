"""A puzzle from a link, a JSON document, a saved game, typed diagonals or two trees.

Every form first becomes a *record*: a dict with the keys of a JSON puzzle.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import decode, fold_keys, near_misses, parse_json
from flipwise.solver.flips.model.board import Board
from flipwise.solver.flips.model.puzzle import Diagonal, Puzzle, Snapshot, polygon_size
from flipwise.solver.flips.reading.documents import Record, json_object, versioned
from flipwise.solver.flips.reading.links import is_link, link_record
from flipwise.solver.flips.reading.moves import Move, read_moves
from flipwise.solver.flips.reading.pairs import pairs_from
from flipwise.solver.flips.reading.points import has_points, point_set_puzzle
from flipwise.solver.flips.reading.saves import read_game, read_save, with_slots
from flipwise.solver.flips.reading.signs import placed, read_signs
from flipwise.solver.flips.reading.tables import without_headings
from flipwise.solver.flips.reading.trees import are_trees, read_trees

PuzzleLike = Puzzle | Record | str | bytes

_LINK = "the link"
_EDGE_KEYS = ("position", "red", "forbid", "keep")
_SIGN_KEYS = ("signs", "target_signs")
_KEYS = (
    *("n", "start", "target", "moves", "rule", *_EDGE_KEYS, *_SIGN_KEYS, "format_version"),
    *("seed", "sides", "slots", "version", "points", "points_x", "points_y", "triangulations"),
    *("pair", "instance_uid", "content_type", "parallel"),
    "par",  # says nothing about the puzzle, and is no slip for `pair`
)
_OTHER_WORDS = {"forbidden": "forbid", "kept": "keep", "start_signs": "signs"}


def read_puzzle(
    value: PuzzleLike, source: str = "puzzle", *, pair: tuple[int, int] | None = None
) -> Puzzle:
    """Read a link, or a puzzle, saved game or CG:SHOP instance as a dict or as JSON.

    `pair` chooses two of an instance's triangulations. No file is ever opened.
    """
    if isinstance(value, Puzzle) and pair is None:
        return value
    value = value.to_json() if isinstance(value, Puzzle) else value
    warnings: list[str] = []
    record, source = _record(value, source, warnings)
    return _from_record(record if pair is None else record | {"pair": pair}, source, warnings)


def is_document(text: str) -> bool:
    """Whether an argument is itself a puzzle, and not the name of a file."""
    return is_link(text) or bool(re.match(r"[\s<\u00b7\u2190'\"`\u2018\u201c]*+\{", text))


def amended_puzzle(document: str | bytes | None, typed: Record, source: str) -> Puzzle:
    """A document's puzzle with parts typed beside it, which are text already decoded.

    `forbid` and `keep` add to the document's. Any other part replaces its own.
    """
    warnings: list[str] = []
    record, source = ({}, source) if document is None else _record(document, source, warnings)
    if document is not None:
        if "points" in typed or (
            typed.keys() & {"start", "target", "n"} and not has_points(record)
        ):
            raise InputError("give either PUZZLE or --start and --target, not both")
        if "position" in typed and (record.get("moves") or record.get("slots")):
            raise InputError(f"{source} has moves of its own, which lead to a position already")
    record = _with_flat_position(record, warnings)
    if "position" in typed:
        record.pop("red", None)
    added: Record = {
        name: [*_pairs(record[name], name, warnings), *_pairs(typed[name], name, warnings)]
        for name in ("forbid", "keep")
        if name in typed and record.get(name) is not None
    }
    return _from_record({**record, **typed, **added}, source, warnings)


def with_moves(puzzle: Puzzle, moves: object) -> Puzzle:
    """The puzzle with these further moves played."""
    if moves is None:
        return puzzle
    further = read_moves(moves, puzzle, "moves")
    played = [*map(Move, puzzle.moves), *further.moves]
    if any(move.add for move in further.moves):
        _check_results(puzzle, played)
    warnings = puzzle.warnings + further.warnings
    return replace(puzzle, moves=tuple(move.remove for move in played), warnings=warnings)


def _check_results(puzzle: Puzzle, moves: list[Move]) -> None:
    board, label = Board.of(puzzle), puzzle.label
    for number, (remove, add) in enumerate(moves, 1):
        if remove not in board.diagonals or not puzzle.can_flip(remove, board.opposite(remove)):
            return  # for the rule's own check to name
        if add not in (None, given := board.flip(remove).add):
            raise InputError(
                f"move {number}: flipping {label(remove)} gives {label(given)}, "
                f"not {label(add or given)}"
            )


def _record(value: object, source: str, warnings: list[str]) -> tuple[Record, str]:
    """The record, and what messages call it."""
    if isinstance(value, str | bytes):
        text = decode(value, source)
        value = json_object(text, source, warnings)
        if value is None and not re.match(r'\s*+\[\s*+[{"]', text) and is_link(text):
            return link_record(text, warnings), _LINK
        if value is None and text.strip()[:1] not in '["':
            raise InputError(
                f"{source} is neither a JSON object nor a game link like '?n=9&seed=42': "
                f"it begins {quote(text.strip())}"
            )
        value = parse_json(text, source) if value is None else value
        if isinstance(value, str):  # browsers export a stored save as a JSON string
            return _record(value, source, warnings)
    if not isinstance(value, dict):
        raise InputError(f"{source} must be a JSON object or a game link, not {quote(value)}")
    record = {  # from Python, a part may be the content of a file of its own
        key: decode(part, key) if key in _KEYS and isinstance(part, str | bytes) else part
        for key, part in versioned(value, source).items()
    }
    warnings += near_misses(record, _KEYS, source)
    warnings += [
        f"{source}: {quote(key)} is ignored. Did you mean {quote(meant)}?"
        for key, meant in _OTHER_WORDS.items()
        if key in record
    ]
    return record, source


def _from_record(record: Record, source: str, warnings: list[str]) -> Puzzle:
    _refuse_misplaced(record, source)
    record = _with_flat_position(record, warnings)
    edges = {k: _pairs(record[k], k, warnings) for k in _EDGE_KEYS if record.get(k) is not None}
    signs = {
        name: read_signs(_body(record[name], name, warnings), name)
        for name in _SIGN_KEYS
        if record.get(name) is not None
    }
    named = {v for pairs in edges.values() for pair in pairs for v in pair}
    named |= {v for entries in signs.values() for triangle, _ in entries for v in triangle or ()}
    puzzle, moves = _ends(record, source, named, warnings)
    base = puzzle.base
    parts: Record = {name: _from_zero(pairs, base) for name, pairs in edges.items()}
    red = parts.pop("red", ())
    if "position" in parts:
        if puzzle.moves:
            raise InputError(f"{source} has saved moves, which lead to a position already")
        parts["position"] = Snapshot(parts["position"], red)
    elif red:
        raise InputError("red needs a position: the diagonals that are on the board now")
    for name, entries in signs.items():
        triangles = puzzle.triangles(puzzle.start if name == "signs" else puzzle.target)
        parts[name] = placed(entries, name, triangles, base)
    if record.get("rule") is not None:
        parts["rule"] = record["rule"]
    if parts or warnings:
        puzzle = replace(puzzle, warnings=tuple(dict.fromkeys(warnings)), **parts)
    return with_moves(puzzle, moves)


def _refuse_misplaced(record: Record, source: str) -> None:
    """Keys that would change the answer, but cannot be honoured where they stand."""
    if record.get("parallel") is True:
        raise InputError(f'{source}: "parallel" is no part of a puzzle; ask with --parallel')
    if record.get("diagonals") is not None:
        raise InputError(f'{source}: "diagonals" belongs inside "position"')
    if type(record.get("colours")) is int and record["colours"] != 2:
        raise InputError(f"{source}: only census takes a number of colours")
    if record.get("pair") is not None and not has_points(record):
        raise InputError(f"pair chooses among an instance's triangulations; {source} has none")
    if record.get("slots") and (record.get("seed") is None or "sides" in record):
        raise InputError(f"{source}: slots are moves of a puzzle that is given by n and seed")


def _with_flat_position(record: Record, warnings: list[str]) -> Record:
    """The record with `position` as a list of diagonals, and `red` beside it."""
    position = record.get("position")
    if isinstance(position, str):
        position = json_object(position, "position", warnings)
    if not isinstance(position, dict):
        return record
    keys = fold_keys(position, "position")
    if keys.get("diagonals") is None:
        raise InputError('position has no "diagonals"')
    if keys.get("red") is not None and record.get("red") is not None:
        raise InputError("red is given twice: inside the position and beside it")
    for key in keys.keys() - {"diagonals", "red"}:
        if key == "moves" or (key in ("green", "white", "colours") and "red" not in keys):
            raise InputError(f'position takes "diagonals" and "red", not {quote(key)}')
        warnings.append(f'position: {quote(key)} is ignored. A position has "diagonals" and "red"')
    return record | {"position": keys["diagonals"], "red": keys.get("red", record.get("red"))}


def _ends(
    record: Record, source: str, named: set[int], warnings: list[str]
) -> tuple[Puzzle, object]:
    """The bare puzzle, and the moves still to be read. `named` are vertices given elsewhere."""
    moves = record.get("moves")
    if has_points(record):
        return point_set_puzzle(record, source, warnings), moves
    given = record.keys() & {"start", "target"}
    if not given and "sides" in record:
        return read_save(record, source), None
    if len(given) == 2:
        puzzle = _from_sides(record["start"], record["target"], record.get("n"), named, warnings)
        if "seed" not in record or not (source == _LINK or record.get("slots")):
            return puzzle, moves
        game = read_game(puzzle.n, record["seed"], source, "n")
        if ({*game.start}, {*game.target}) != ({*puzzle.start}, {*puzzle.target}):
            raise InputError(f"{source} gives a start and a target that are not its seed's")
    elif not given and {"n", "seed"} <= record.keys():
        game = read_game(record["n"], record["seed"], source, "n")
    else:
        missing = "start" if "start" not in record else "target"
        slips = "".join(f" ({warning})" for warning in warnings[-1:])
        raise InputError(
            f'{source} has no "{missing}"; a puzzle has "n", "start" and "target"{slips}'
        )
    if not (slots := record.get("slots")):
        return game, moves
    if moves:
        raise InputError(f"{source} gives both moves and slots; give one")
    slots = re.findall(r"[^\s,.;()\[\]\"']+", slots) if isinstance(slots, str) else slots
    return with_slots(game, slots, source), None


def _from_sides(
    start: object, target: object, size: object, named: set[int], warnings: list[str]
) -> Puzzle:
    start, target = _body(start, "start", warnings), _body(target, "target", warnings)
    if any(isinstance(end, str) and end.strip().lower() == "delaunay" for end in (start, target)):
        raise InputError("delaunay names a triangulation of points; give them with --points")
    if isinstance(start, str) and isinstance(target, str) and are_trees(start, target):
        puzzle = read_trees(start, target)
        if size is not None and polygon_size(size) != (n := puzzle.n):
            raise InputError(f"n is {quote(size)}, but trees of {n - 1} leaves make {n} vertices")
        return puzzle
    first, second = pairs_from(start, "start"), pairs_from(target, "target")
    vertices = {v for pair in first + second for v in pair}
    n = polygon_size(_implied_size(first, second, vertices) if size is None else size)
    # Where neither 0 nor n is named, both numberings describe the same puzzle.
    telling = vertices & {0, n} or named & {0, n}
    base = int(telling == {n})
    return Puzzle(n, _from_zero(first, base), _from_zero(second, base), base=base)


def _implied_size(
    first: list[tuple[int, int]], second: list[tuple[int, int]], vertices: set[int]
) -> int:
    """Three more than the diagonals. Of two counts, the one that the vertices bear out."""
    fewer, more = sorted((len(first) + 3, len(second) + 3))
    named = max(vertices, default=0) + (0 in vertices)
    return fewer if named == fewer else more


def _body(value: object, name: str, warnings: list[str]) -> object:
    """Text without its headings and comments. Anything else as it is."""
    if isinstance(value, str) and not value.lstrip().startswith("{"):
        return without_headings(value, name, warnings).text
    return value


def _pairs(value: object, name: str, warnings: list[str]) -> list[tuple[int, int]]:
    return pairs_from(_body(value, name, warnings), name)


def _from_zero(pairs: Iterable[tuple[int, int]], base: int) -> tuple[Diagonal, ...]:
    return tuple((a - base, b - base) for a, b in pairs)
