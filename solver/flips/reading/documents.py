"""What puzzles, solutions and certificates have in common as JSON documents."""

import re
from typing import Any

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import fold_keys, parse_json, whole_number
from flipwise.solver.flips.model import FORMAT_VERSION

_OBJECT = re.compile(r"^[ \t]*+\{(?!\s*+[0-9(\[{])", re.MULTILINE)


def json_object(text: str, source: str) -> Any:
    """The JSON object in this text, below any title lines. None if no line opens one."""
    opening = _OBJECT.search(text)
    if opening is None or "[" in text[: opening.start()]:
        return None
    blank_titles = "\n" * text.count("\n", 0, opening.start())
    return parse_json(blank_titles + text[opening.start() :], source)


def versioned(record: dict[Any, Any], source: str) -> dict[str, Any]:
    """The record with its keys folded, unless a later release wrote it."""
    record = fold_keys(record, source)
    version = whole_number(record.get("format_version", 1), f"{source}: format_version")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{source} has format_version {quote(version)}; this release reads {FORMAT_VERSION}"
        )
    return record
