"""Looking at the deadline from inside a long loop of short steps."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from flipwise.solver.common.deadline import Deadline

T = TypeVar("T")


def paced(items: Iterable[T], deadline: Deadline, batch: int = 4096) -> Iterator[T]:
    """The items, with a check before each batch of them."""
    source = iter(items)

    def take() -> list[T]:
        deadline.check()
        return list(islice(source, batch))

    return chain.from_iterable(iter(take, []))
