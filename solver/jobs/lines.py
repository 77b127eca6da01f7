"""A batch's input, a line at a time, in any encoding and with any line ends."""

import hashlib
import io
import json
import re
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

from flipwise.solver.common.errors import InputError
from flipwise.solver.common.text import decode, fold_keys, parse_json, sniff_encoding

MAX_LINE_LENGTH = 2**20

_REMARKS = ("#", "//", "```")
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zX", b"\x28\xb5\x2f\xfd")


@dataclass(frozen=True)
class Line:
    number: int  # from 1, as an editor counts
    text: str
    too_long: bool = False

    @property
    def digest(self) -> str:
        """A fingerprint, which saving the file in another encoding does not change."""
        return hashlib.blake2b(self.text.encode(), digest_size=8).hexdigest()

    @property
    def id(self) -> Any:
        """The line's own `id`, or else its number."""
        with suppress(ValueError):  # not JSON, or a number too large for it
            value = self.value()
            if isinstance(value, dict) and value.get("id") is not None:
                json.dumps(value["id"], allow_nan=False)
                return value["id"]
        return self.number

    def puzzle(self) -> Any:
        """What stands for the puzzle: a link or an object, perhaps under the key `puzzle`."""
        value = self.value()
        if not isinstance(value, dict) or "puzzle" not in value or "start" in value:
            return value
        if value.get("moves"):
            raise InputError(f"line {self.number}: 'moves' must go inside the puzzle's object")
        return value["puzzle"]

    def value(self) -> Any:
        where = f"line {self.number}"
        if self.too_long:
            raise InputError(f"{where} is longer than the limit of {MAX_LINE_LENGTH >> 20} MiB")
        if self.text in ("{", "[", "}", "]"):
            raise InputError(f"{where} is a lone bracket: a batch has one whole puzzle a line")
        if not self.text.startswith(("{", "[", '"')):
            return self.text
        try:
            value = parse_json(self.text.removesuffix(","), where)
        except InputError as error:  # the parser saw this line alone, as its first
            raise InputError(re.sub(r"[:,] line 1(?=[,:])", "", str(error), count=1)) from None
        return fold_keys(value, where) if isinstance(value, dict) else value


def read_lines(stream: BinaryIO, source: str) -> Generator[Line, None, None]:
    """The lines that are not blank, comments or Markdown fences. The stream is left open."""
    head = stream.peek(4)[:4]  # type: ignore[attr-defined]
    if head.startswith(_ARCHIVES):
        raise InputError(f"{source} is compressed or a workbook: a batch is text, a puzzle a line")
    encoding = sniff_encoding(head)
    # Latin-1 keeps every byte, so that each line can be read as UTF-8 or else as Windows-1252.
    reader = io.TextIOWrapper(stream, encoding or "latin-1", errors="replace", newline="")
    try:
        for number, (text, too_long) in enumerate(_split(reader), 1):
            if encoding is None:
                text = decode(text.encode("latin-1").replace(b"\0", b"?"), f"line {number}")
            text = decode(text).strip()
            if too_long or (text and not text.startswith(_REMARKS)):
                yield Line(number, text, too_long)
    finally:
        if not stream.closed:
            reader.detach()


def _split(reader: io.TextIOWrapper) -> Iterator[tuple[str, bool]]:
    after_return = False
    while text := reader.readline(MAX_LINE_LENGTH):
        last, pieces = text, 1
        while len(last) == MAX_LINE_LENGTH and not last.endswith(("\n", "\r")):
            last, pieces = reader.readline(MAX_LINE_LENGTH), pieces + 1
        if not (after_return and text in ("\r\n", "\n")):  # the tail of the previous line's end
            yield text, pieces > 1
        after_return = last.endswith("\r")
