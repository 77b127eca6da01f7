"""How a checker says no."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Rejected(Exception):
    """The certificate does not prove what it says."""


def field(record: object, key: str, kind: type[T]) -> T:
    value = record.get(key) if isinstance(record, Mapping) else None
    if type(value) is not kind:
        raise Rejected(f'"{key}" is missing, or is of the wrong type')
    return value


def integers(record: object, key: str) -> list[int]:
    values: list[int] = field(record, key, list)
    if any(type(value) is not int or not 0 <= value < 2**31 for value in values):
        raise Rejected(f'"{key}" is not a list of whole numbers')
    return values
