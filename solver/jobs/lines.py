"""A batch's input, a line at a time, in any encoding and with any line ends."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import CELL_ERROR, decode_stream, fold_keys, parse_json

MAX_LINE_LENGTH = 16 * 2**20

_REMARKS = ("#", "//", "```")
_DOUBTFUL_REMARK = re.compile(r"```.*[{=]|//\S+\?\S*=")  # a fenced puzzle; a link with no scheme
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


def read_lines(
    chunks: Iterable[bytes], source: str, warn: Callable[[str], None] = lambda warning: None
) -> Iterator[Line]:
    """The lines that are not blank, comments or Markdown fences."""
    chunks = iter(chunks)
    if (head := next(chunks, b"")).startswith(_ARCHIVES):
        raise InputError(f"{source} is compressed or a workbook: a batch is text, a puzzle a line")
    for number, whole in enumerate(_split(decode_stream(chain([head], chunks), source)), 1):
        text, too_long = whole[:MAX_LINE_LENGTH].strip(), len(whole) >= MAX_LINE_LENGTH
        if too_long or (text and not text.startswith(_REMARKS)):
            yield Line(number, text, too_long)
        elif CELL_ERROR.match(text) or _DOUBTFUL_REMARK.match(text):
            warn(f"{source}, line {number} is skipped as a comment: {quote(text)}")


def _split(pieces: Iterable[str]) -> Iterator[str]:
    held = ""
    for piece in pieces:
        *whole, held = (held[:MAX_LINE_LENGTH] + piece).split("\n")
        yield from whole
    yield held
