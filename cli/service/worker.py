"""The service's handle on one worker process, and on the processes that it starts in turn."""

import asyncio
import os
import sys
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress

import psutil

from flipwise.cli.service.channel import HEADER, Kind, frame
from flipwise.cli.service.replies import Refusal

REMEMBERED_PUZZLES = 16


class Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._family: list[psutil.Process] = []
        self._alarm: asyncio.TimerHandle | None = None
        self.pid = process.pid
        self.killed_for: Refusal | None = None
        self.recent: deque[str] = deque(maxlen=REMEMBERED_PUZZLES)

    @classmethod
    async def start(cls, warm_up: str) -> "Worker":
        """A fresh interpreter in a session of its own, which the terminal's Ctrl-C misses."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.worker_main", str(os.getpid()), warm_up),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        return cls(process)

    def send(self, kind: Kind, content: bytes = b"") -> None:
        assert self._process.stdin is not None
        if not self._process.stdin.is_closing():
            self._process.stdin.write(frame(kind, content))

    async def messages(self) -> AsyncIterator[tuple[Kind, bytes]]:
        """What the worker says, until it ends."""
        stream = self._process.stdout
        assert stream is not None
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                kind, length = HEADER.unpack(await stream.readexactly(HEADER.size))
                yield Kind(kind), await stream.readexactly(length)

    def memory(self) -> int:
        """The resident bytes of the worker and all its descendants. Slow enough for a thread."""
        total = 0
        for member in self._find_family():
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def kill_after(self, seconds: float, reason: Refusal) -> None:
        """Set the alarm, unless it is due sooner already."""
        loop = asyncio.get_running_loop()
        if self._alarm is None or loop.time() + seconds < self._alarm.when():
            self.clear_alarm()
            self._alarm = loop.call_later(seconds, self.kill, reason)

    def clear_alarm(self) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
            self._alarm = None

    def kill(self, reason: Refusal) -> None:
        self.killed_for = self.killed_for or reason
        self._kill_family()

    async def bury(self) -> int:
        """Once the messages have ended: end what the worker left behind, and give its exit code."""
        self.clear_alarm()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), 0.5)
        self._kill_family()
        return await self._process.wait()

    def _find_family(self) -> list[psutil.Process]:
        # Those seen earlier are kept, because the children of a dead worker are no longer its own.
        family = {member for member in self._family if member.is_running()}
        if self._process.returncode is None:
            with suppress(psutil.Error):
                root = psutil.Process(self.pid)
                family.update([root, *root.children(recursive=True)])
        self._family = list(family)
        return self._family

    def _kill_family(self) -> None:
        for member in self._find_family():
            with suppress(psutil.Error):
                member.kill()
