"""From the bytes that people save to clean text and JSON. Every reader of text starts here."""

import codecs
import json
import re
from collections.abc import Callable
from typing import Any

from flipwise.solver.common.errors import InputError, quote

MAX_NESTING = 64
MAX_DIGITS = 1000
CELL_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")  # from a spreadsheet, and so no comment

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


def sniff_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark or UTF-16's zero bytes announce, if any."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if len(head) >= 4 and head[0] and head[2] and not head[1] and not head[3]:
        return "utf-16-le"
    if len(head) >= 4 and head[1] and head[3] and not head[0] and not head[2]:
        return "utf-16-be"
    return None


def decode(data: bytes | str, source: str = "input") -> str:
    """Text with `\\n` line ends and plain spaces, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    text = data if isinstance(data, str) else _decode_bytes(data, source)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))


def _decode_bytes(data: bytes, source: str) -> str:
    encoding = sniff_encoding(data[:4])
    if encoding is None and b"\0" in data:
        raise InputError(f"{source} is not text: byte {data.index(0)} is zero")
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None:
            return data.decode("cp1252", errors="replace")
        raise InputError(f"{source} is not valid {encoding} at byte {error.start}") from None


def parse_json(
    data: bytes | str, source: str = "input", parse_float: Callable[[str], Any] = float
) -> Any:
    """Parse one JSON value. A key given twice with different values is an error."""
    text = decode(data, source)
    if not text.strip():
        raise InputError(f"{source} is empty")
    _check_nesting(text, source)

    def whole(digits: str) -> int:
        if len(digits) > MAX_DIGITS:
            raise InputError(f"{source}: {quote(digits)} has more than {MAX_DIGITS} digits")
        return int(digits)

    def constant(word: str) -> None:
        raise InputError(f"{source}: {word} is not a number that JSON allows")

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key, value) != value:
                raise InputError(f"{source}: the key {quote(key)} is given twice")
        return found

    try:
        return json.loads(
            text,
            parse_float=parse_float,
            parse_int=whole,
            parse_constant=constant,
            object_pairs_hook=members,
        )
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source} is not valid JSON: line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None


def _check_nesting(text: str, source: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        first = text[token.start()]
        depth += (first in "[{") - (first in "]}")
        if depth > MAX_NESTING:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(f"{source}, line {line}: nested more than {MAX_NESTING} deep")


def fold_keys(record: dict[Any, Any], source: str = "input") -> dict[str, Any]:
    """The same object with its keys trimmed and in lower case."""
    folded: dict[str, Any] = {}
    for key, value in record.items():
        if folded.setdefault(str(key).strip().lower(), value) is not value:
            raise InputError(f"{source}: the key {quote(key)} is given twice")
    return folded


def whole_number(value: object, what: str) -> int:
    """An integer, also where a spreadsheet wrote it as `7.0` or `"7"`."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,30}(\.0*)?\s*", value):
        return int(value.partition(".")[0])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        return int(value.__index__())
    raise InputError(f"{what} must be a whole number, not {quote(value)}")
