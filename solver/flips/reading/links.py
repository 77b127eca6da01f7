"""Links and saved games of the Triangulation Maze. A link is parsed, never fetched."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import whole_number
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.flips.model.game import GAME_SIZES, SEEDS, game_puzzle
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import Puzzle

SAVE_VERSION = 3
MAX_SAVED_MOVES = 10_000
MAX_LINK_CHARACTERS = 10_000

_FIELD = re.compile(r"(?:^|[?&#;\s<\"'])(n|seed) *+= *+([^&#;\s<>\"'`)\]]*+)", re.IGNORECASE)


def is_link(text: str) -> bool:
    text = text[:MAX_LINK_CHARACTERS]
    return bool(_FIELD.search(_unescaped(text)) or re.match(r"(?i)\s*+(\?|https?://)", text))


def _unescaped(text: str) -> str:
    """Without the backslashes that shells add, or the percent signs that mail adds."""
    return unquote(text.replace("\\", ""))


def read_link(text: str) -> Puzzle:
    if len(text) > MAX_LINK_CHARACTERS:
        raise InputError(f"the link is longer than the limit of {MAX_LINK_CHARACTERS:,} characters")
    fields: dict[str, str] = {}
    for name, value in _FIELD.findall(_unescaped(text)):
        value = value.rstrip(".,/!?")
        if fields.setdefault(name.lower(), value) != value:
            raise InputError(f"the link gives {name.lower()} twice, with different values")
    for name in ("n", "seed"):
        if not fields.get(name):
            raise InputError(
                f"the link {quote(text.strip(), 80)} has no {name}; it should end like "
                "'?n=9&seed=42', in quotes so that the shell keeps the &"
            )
    return read_game(fields["n"], fields["seed"], "the link", "n")


def read_save(save: dict[str, Any], source: str) -> Puzzle:
    for key in ("version", "sides", "seed"):
        if key not in save:
            raise InputError(f"{source}: the saved game has no {quote(key)}")
    if whole_number(save["version"], f"{source}: version") != SAVE_VERSION:
        raise InputError(
            f"{source}: a saved game of version {quote(save['version'])} comes from another "
            f"generator; flipwise knows version {SAVE_VERSION}"
        )
    puzzle = read_game(save["sides"], save["seed"], source, "sides")
    moves = save.get("moves", [])
    if not isinstance(moves, list) or len(moves) > MAX_SAVED_MOVES:
        raise InputError(f"{source}: moves must be a list of at most {MAX_SAVED_MOVES:,} slots")
    position, slots = Position(puzzle, Rule.MAZE), list(puzzle.start)
    for number, move in enumerate(moves, 1):
        slot = whole_number(move, f"{source}: move {number}")
        if not 0 <= slot < len(slots):
            raise InputError(
                f"{source}: move {number} names slot {quote(slot)}, "
                f"but the slots are 0 to {len(slots) - 1}"
            )
        slots[slot] = position.play(slots[slot]).add
    return replace(puzzle, moves=tuple(flip.remove for flip in position.history))


def read_game(size: object, seed: object, source: str, size_key: str) -> Puzzle:
    """The game's puzzle, for a size and a seed that the game offers."""
    n, seed = whole_number(size, f"{source}: {size_key}"), whole_number(seed, f"{source}: seed")
    if n not in GAME_SIZES:
        raise InputError(
            f"{source} has {size_key}={quote(n)}, but the game offers "
            f"{GAME_SIZES[0]} to {GAME_SIZES[-1]} vertices"
        )
    if seed not in SEEDS:
        raise InputError(f"{source} has seed={quote(seed)}, but seeds run from 0 to {SEEDS[-1]}")
    return game_puzzle(n, seed)
