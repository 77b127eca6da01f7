"""From the bytes that people save to clean text and JSON. Every reader of text starts here."""

import codecs
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

from flipwise.solver.common.errors import InputError, quote

MAX_NESTING = 64
MAX_DIGITS = 1000
CELL_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")  # from a spreadsheet, and so no comment

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_END_OF_FILE = b"\x1a"  # DOS's mark, for which chardet would call a short file binary
_MAX_HELD = 2**20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_GAP = re.compile(r"[-_ ]")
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
    """Text with `\\n` line ends and plain spaces, from a file's bytes or from what was typed.

    Call it once, where the input comes in, and hand the text on.
    """
    return _tidy(data) if isinstance(data, str) else "".join(decode_stream([data], source))


def decode_stream(chunks: Iterable[bytes], source: str = "input") -> Iterator[str]:
    """`decode` for input that is still arriving. A piece need not end where a line does.

    ASCII leaves the encoding open, so the first chunk that is anything else settles it.
    """
    encoding, line, returns = "ascii", 1, ""
    decoder = codecs.getincrementaldecoder(encoding)()

    def refusal(before: str, reason: str) -> InputError:
        number = line + _tidy(returns + before).count("\n")
        return InputError(f"{source}, line {number}: {reason}")

    for data, last in _gather(chunks):
        if encoding == "ascii" and data:
            encoding = _encoding_of(data, source)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text = decoder.decode(data, last)
            if encoding == "cp1252" and not data.decode(errors="ignore").isascii():
                text = data.decode()  # part is UTF-8: name the byte that is not, and garble nothing
                before = "".join(takewhile(str.isascii, text))
                raise refusal(before, "this is UTF-8, after Windows-1252. Save the file as UTF-8")
        except UnicodeDecodeError as error:
            name = error.encoding.replace("charmap", "windows-1252")
            before = error.object[: error.start].decode(name, errors="replace")
            reason = f"the byte 0x{error.object[error.start]:02X} is not valid {name.upper()}"
            raise refusal(before, f"{reason}. Correct it, or save the file as UTF-8") from None
        if "\0" in text:
            raise refusal(text.partition("\0")[0], "a zero byte, so this is not text")
        text = returns + text  # the next piece may finish a line end that this one begins
        whole = len(text) if last else max(len(text.rstrip("\r")), len(text) - 2)
        text, returns = _tidy(text[:whole]), text[whole:]
        line += text.count("\n")
        yield text


def _gather(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Chunks joined until they hold a line and end on a whole character, and which is the last."""
    held = b""
    for chunk in chunks:
        held += chunk
        if len(held) > _MAX_HELD or (held[-1:].isascii() and (b"\n" in chunk or b"\r" in chunk)):
            yield held, False
            held = b""
    yield held, True


def _encoding_of(data: bytes, source: str) -> str:
    import chardet

    encoding = chardet.detect(
        data.removesuffix(_END_OF_FILE),
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        empty_input_encoding="ascii",
        compat_names=False,
        prefer_superset=False,
    )["encoding"]
    if encoding is None:
        raise InputError(f"{source} is not text in UTF-8, UTF-16, UTF-32 or Windows-1252")
    return encoding


def _tidy(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text.replace("\x1a", "")
    return _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))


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


def near_misses(keys: Iterable[object], known: Collection[str], source: str) -> tuple[str, ...]:
    """A warning for each key that is not known, but is one slip of the hand from one that is."""
    return tuple(
        f"{source}: {quote(key)} is ignored. Did you mean {quote(name)}?"
        for key in keys
        if (typed := str(key).strip().lower()) not in known
        for name in islice((name for name in known if _one_slip(typed, name)), 1)
    )


def _one_slip(typed: str, name: str) -> bool:
    """Whether a letter was added, lost, changed or swapped with the next, or only gaps differ."""
    if _GAP.sub("", typed) == _GAP.sub("", name):
        return True
    if len(name) < 4:  # every short word is a slip away from another: `id` and `n`, `x1` and `x3`
        return False
    same = sum(takewhile(bool, map(str.__eq__, typed, name)))
    a, b = typed[same:], name[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]


def whole_number(value: object, what: str) -> int:
    """An integer, also where a spreadsheet wrote it as `7.0` or `"7"`."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,30}(\.0*)?\s*", value):
        return int(value.partition(".")[0])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        return int(value.__index__())
    raise InputError(f"{what} must be a whole number, not {quote(value)}")
