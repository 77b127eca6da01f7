"""How a command is given graphs."""

from collections.abc import Iterator
from time import thread_time
from typing import TYPE_CHECKING, Annotated

import typer

from flipwise.solver.colouring.reading.formats import GraphFormat, format_named, format_of_file
from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import OutOfTime
from flipwise.solver.common.files import open_input, source_name

if TYPE_CHECKING:
    from flipwise.solver.colouring.graph import Graph

READING_TOO_SLOW = "the time ran out while reading"

GraphFormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help=f"The graph's format, where its extension and content do not tell: "
        f"{', '.join(GraphFormat)}.",
    ),
]


def timed_graphs(
    path: str, named: str | None, time_limit: float
) -> Iterator[tuple["Graph | None", Deadline]]:
    """Each graph with what reading it left of the time limit, or at last None if that is nothing.

    Reading is charged by processor time, so that waiting for a slow pipe costs nothing.
    """
    from flipwise.solver.colouring.reading.graphs import read_graphs

    def left() -> Deadline:
        return Deadline(time_limit - (thread_time() - began))

    Deadline.of(time_limit)
    form, began = format_named(named) or format_of_file(path), thread_time()
    with open_input(path) as stream:
        try:
            for graph in read_graphs(stream, source_name(path), lambda: left().check(), form):
                yield graph, left()
                began = thread_time()
        except OutOfTime:
            yield None, left()
