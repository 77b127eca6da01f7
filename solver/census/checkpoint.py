"""The finished blocks of a census, a line each, so that it can resume under any other split."""

import json
import os
import zlib
from typing import Any

from flipwise.solver.census.tally import Tally
from flipwise.solver.common.errors import InputError
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.jobs.journal import Journal

FORMAT_VERSION = 1


class Checkpoint:
    """`done` maps ranges of sources to their tallies. Without a path it is kept in memory only."""

    def __init__(self, path: str | os.PathLike[str] | None, n: int, rule: Rule) -> None:
        self.done: dict[tuple[int, int], Tally] = {}
        self._opening = {"format_version": FORMAT_VERSION, "census": n, "rule": str(rule)}
        self._journal = None if path is None else Journal(path)
        if self._journal is not None:
            try:
                self._load(self._journal)
            except BaseException:
                self.close()
                raise

    def add(self, first: int, stop: int, tally: Tally) -> None:
        if self._journal is not None:
            record = self._opening | {"first": first, "stop": stop, "tally": tally.to_json()}
            self._journal.append(record | {"checksum": _checksum(record)})
        self.done[first, stop] = tally

    def close(self) -> None:
        if self._journal is not None:
            self._journal.close()

    def _load(self, journal: Journal) -> None:
        def refuse(line: int, why: str) -> InputError:
            advice = "name another checkpoint, or delete this one"
            return InputError(f"cannot resume from {journal.name}: line {line} {why}; {advice}")

        for line, record in enumerate(journal.records(), 1):
            checksum = record.pop("checksum", None)
            if checksum != _checksum(record) or record.get("format_version") != FORMAT_VERSION:
                raise refuse(line, "is damaged, or not from a census of this version")
            if record | self._opening != record:
                raise refuse(line, f"is from a {record['rule']} census of {record['census']}")
            first, stop = record["first"], record["stop"]
            if any(first < end and begin < stop for begin, end in self.done):
                raise refuse(line, "repeats the work of an earlier line")
            self.done[first, stop] = Tally.from_json(record["tally"])
        if not journal.drop_torn(self._opening):
            raise refuse(len(self.done) + 1, "is not from this census")


def _checksum(record: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(record, sort_keys=True).encode())
