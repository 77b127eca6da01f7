"""What puzzles, solutions and certificates have in common as JSON documents."""

import re
from typing import Any

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import fold_keys, parse_json, whole_number
from flipwise.solver.flips.model.puzzle import FORMAT_VERSION

_OBJECT = re.compile(r"^[ \t]*+\{(?!\s*+[0-9(\[{])", re.MULTILINE)
_NEXT_OBJECT = re.compile(r"\}[ \t]*+\n\n*+\{")


def json_object(text: str, source: str) -> Any:
    """The JSON object in this text, below any title lines. None if no line opens one."""
    opening = _OBJECT.search(text)
    if opening is None or "[" in text[: opening.start()]:
        return None
    body = text[opening.start() :].rstrip().removesuffix("```")
    if second := _NEXT_OBJECT.search(body):
        line = text.count("\n", 0, opening.start() + second.end()) + 1
        raise InputError(
            f"{source}: a second JSON object begins on line {line}; give one, "
            "or use flipwise batch for a puzzle a line"
        )
    return parse_json("\n" * text.count("\n", 0, opening.start()) + body, source)


def versioned(record: dict[Any, Any], source: str) -> dict[str, Any]:
    """The record with its keys folded, unless a later release wrote it."""
    record = fold_keys(record, source)
    version = whole_number(record.get("format_version", 1), f"{source}: format_version")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{source} has format_version {quote(version)}; this release reads {FORMAT_VERSION}"
        )
    return record
