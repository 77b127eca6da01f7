"""The messages between the service and a worker: a kind, a length, and that many bytes."""

import struct
from enum import IntEnum

HEADER = struct.Struct("!BQ")


class Kind(IntEnum):
    JOB = 1  # to the worker: a pickled time limit and task
    CANCEL = 2  # to the worker: nobody waits for the job any more
    READY = 3  # from the worker, once: it has warmed up
    TAKEN = 4  # from the worker: it has begun the job
    REPLY = 5  # from the worker: a pickled Reply


def frame(kind: Kind, content: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(content)) + content
