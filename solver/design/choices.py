"""The names that a designer chooses from. Light enough for `--help` to import."""

from enum import StrEnum

from flipwise.solver.common.errors import InputError, quote


class Grade(StrEnum):
    """How much reasoning a maze puzzle needs, from the least to the most."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    FIENDISH = "fiendish"


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def require(name: str, value: object, allowed: range) -> None:
    if type(value) is not int or value not in allowed:
        span = f"{allowed[0]} to {allowed[-1]}"
        raise InputError(f"{name} must be a whole number from {span}, not {quote(value)}")
