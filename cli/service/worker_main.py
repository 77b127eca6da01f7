"""The inside of a worker process: warm up, then run one job after another.

The main thread works. A second thread listens, so that it can bring the job's deadline forward.
"""

import os
import pickle
import pkgutil
import queue
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from http import HTTPStatus
from typing import BinaryIO

from flipwise.cli.service.channel import HEADER, Kind, frame
from flipwise.cli.service.replies import Refusal, Reply, answer, failure
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import FlipwiseError
from flipwise.solver.common.isolate import end_with_parent, reply_channel

Task = Callable[[Deadline], Iterable[object]]

# With an empty kernel cache, warming up takes longer than a player should wait. It then goes on
# beside the first jobs.
WARM_UP_SECONDS = 3.0


def main(parent: int, warm_up: str) -> None:
    end_with_parent(parent)
    inward, outward = os.fdopen(os.dup(0), "rb"), reply_channel()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def send(kind: Kind, content: bytes = b"") -> None:
        outward.write(frame(kind, content))
        outward.flush()

    jobs: queue.SimpleQueue[tuple[bytes, Deadline]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inward, jobs), daemon=True).start()
    warming = threading.Thread(target=pkgutil.resolve_name(warm_up), daemon=True)
    warming.start()
    warming.join(WARM_UP_SECONDS)
    with suppress(BrokenPipeError):
        send(Kind.READY)
        while True:
            job = jobs.get()
            send(Kind.TAKEN)
            send(Kind.REPLY, pickle.dumps(_run(*job)))


def _listen(inward: BinaryIO, jobs: queue.SimpleQueue[tuple[bytes, Deadline]]) -> None:
    wanted = Deadline()
    while len(header := inward.read(HEADER.size)) == HEADER.size:
        kind, length = HEADER.unpack(header)
        if kind == Kind.CANCEL:
            wanted.cancel()
        else:
            wanted = Deadline()
            jobs.put((inward.read(length), wanted))
    os._exit(0)  # the service has gone


def _run(job: bytes, wanted: Deadline) -> Reply:
    try:
        time_limit, task = pickle.loads(job)
        return answer(task(wanted.within(time_limit)))
    except FlipwiseError as error:
        return failure(error)
    except MemoryError:
        message = "out of memory before an answer was found"
        return failure(Refusal(HTTPStatus.INSUFFICIENT_STORAGE, message))
    except Exception:
        traceback.print_exc()
        return failure(FlipwiseError("a fault in flipwise; the service's log has the details"))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
