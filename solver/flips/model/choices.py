"""The names that callers choose from. Light enough for `--help` to import."""

from enum import StrEnum
from typing import TypeVar

from flipwise.solver.common.errors import InputError, quote


class Rule(StrEnum):
    """Which flips are permitted."""

    MAZE = "maze"
    SIGNED = "signed"
    FREE = "free"


class Engine(StrEnum):
    """What closes the gap between the bounds."""

    AUTO = "auto"
    SAT = "sat"
    CP = "cp"
    SEARCH = "search"


Choice = TypeVar("Choice", bound=StrEnum)


def choose(kind: type[Choice], name: object) -> Choice:
    """The choice of that name, in any letter case."""
    try:
        return kind(str(name).strip().lower())
    except ValueError:
        what = kind.__name__.lower()
        raise InputError(f"unknown {what} {quote(name)}: use {', '.join(kind)}") from None
