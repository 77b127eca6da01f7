"""From a binary stream to chunks, and to blocks of whole lines, without ever waiting for more
input than the next graph needs."""

import codecs
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO, NamedTuple

from flipwise.solver.common.errors import InputError
from flipwise.solver.common.text import decode

MAX_LINE_BYTES = 64 * 2**20
_CHUNK = 2**17
_GZIP = b"\x1f\x8b"


class Block(NamedTuple):
    """Whole lines, each with its line end. `first` is the number of the first."""

    first: int
    text: str

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, trimmed, with their numbers."""
        for number, line in enumerate(self.text.split("\n"), self.first):
            if trimmed := line.strip():
                yield number, trimmed


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least the first `size` bytes, if there are so many, and all of the chunks again."""
    head = b""
    while len(head) < size and (chunk := next(chunks, b"")):
        head += chunk
    return head, chain([head] if head else [], chunks)


def read_chunks(stream: BinaryIO, source: str) -> Iterator[bytes]:
    """The stream's bytes as they arrive, unzipped if need be. No chunk is empty."""
    head, chunks = peek(_raw_chunks(stream, source), len(_GZIP))
    return _unzip(chunks, source) if head.startswith(_GZIP) else chunks


def _raw_chunks(stream: BinaryIO, source: str) -> Iterator[bytes]:
    read = getattr(stream, "read1", stream.read)
    try:
        while chunk := read(_CHUNK):
            yield chunk
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def _unzip(chunks: Iterator[bytes], source: str) -> Iterator[bytes]:
    """`gzip.GzipFile` would wait for a full buffer, and not say where a file breaks off."""
    member, offset = zlib.decompressobj(31), 0
    for data in chunks:
        offset += len(data)
        plain = b""
        while data or len(plain) == _CHUNK:
            if member.eof:
                if not (data := data.lstrip(b"\0")):
                    break
                member = zlib.decompressobj(31)
            try:
                plain = member.decompress(data, _CHUNK)
            except zlib.error:
                raise InputError(f"{source}: damaged gzip data before byte {offset}") from None
            data = member.unused_data if member.eof else member.unconsumed_tail
            if plain:
                yield plain
    if not member.eof:
        raise InputError(f"{source} is truncated: its gzip data breaks off at byte {offset}")


def to_utf8(chunks: Iterable[bytes], encoding: str, source: str) -> Iterator[bytes]:
    decoder, offset = codecs.getincrementaldecoder(encoding)(), 0
    try:
        for chunk in chunks:
            yield decoder.decode(chunk).encode()
            offset += len(chunk)
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        offset += getattr(error, "start", 0)
        raise InputError(f"{source} is not valid {encoding} at byte {offset}") from None


def read_blocks(chunks: Iterable[bytes], source: str) -> Iterator[Block]:
    pending, number = bytearray(), 1
    for chunk in chunks:
        cut = 1 + (chunk.rfind(b"\n") if b"\n" in chunk else chunk.rstrip(b"\r").rfind(b"\r"))
        if cut:
            block = _block(number, bytes(pending) + chunk[:cut], source)
            yield block
            number += block.text.count("\n")
            pending.clear()
        pending += chunk[cut:]
        if len(pending) > MAX_LINE_BYTES:
            limit = f"the limit of {MAX_LINE_BYTES >> 20} MiB"
            raise InputError(f"{source}, line {number}: longer than {limit}")
    if pending:
        yield _block(number, bytes(pending) + b"\n", source)


def _block(number: int, data: bytes, source: str) -> Block:
    if b"\0" in data:
        line = number + data.count(b"\n", 0, data.index(0))
        raise InputError(f"{source}, line {line}: a zero byte, so this is not text")
    if data.isascii() and b"\r" not in data and b"\x1a" not in data:
        return Block(number, data.decode())
    return Block(number, decode(data, source))
