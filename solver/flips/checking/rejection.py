"""How a checker says no."""

from typing import Any


class Rejected(Exception):
    """The certificate does not prove what it says."""


def field(record: object, key: str, kind: type[Any]) -> Any:
    if not isinstance(record, dict) or type(record.get(key)) is not kind:
        raise Rejected(f'"{key}" is missing, or is of the wrong type')
    return record[key]
