"""`flipwise correspond`: signed flips as four-colourings, and the other way round."""

import re
from pathlib import Path
from typing import Annotated

import typer

from flipwise.cli.console import Exit, interruptible, note, print_json
from flipwise.cli.options import PUZZLE_HELP, JsonOption, SvgOption, TimeLimitOption
from flipwise.cli.puzzle_input import load_puzzle
from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.common.files import (
    check_writable,
    open_input,
    read_input,
    source_name,
    write_atomic,
)
from flipwise.solver.common.text import whole_number

EXAMPLE = "flipwise correspond '?n=9&seed=42' --all"


def command(
    puzzle: Annotated[str | None, typer.Argument(metavar="[PUZZLE]", help=PUZZLE_HELP)] = None,
    solution: Annotated[
        str | None,
        typer.Option("--solution", metavar="FILE", help="Find the colouring of these flips."),
    ] = None,
    colouring: Annotated[
        str | None,
        typer.Option(
            "--colouring",
            "--coloring",
            metavar="DIGITS",
            help="Find the flips of this colouring: 0 to 3 for each vertex in order.",
        ),
    ] = None,
    list_all: Annotated[
        bool, typer.Option("--all", help="Tabulate every common colouring with its length.")
    ] = False,
    graph: Annotated[
        str | None,
        typer.Option("--graph", metavar="GRAPH", help="Colour a planar graph by way of flips."),
    ] = None,
    as_json: JsonOption = False,
    svg: SvgOption = None,
    time_limit: TimeLimitOption = DEFAULT_TIME_LIMIT,
) -> None:
    """Turn a four-colouring into signed flips, or flips into a colouring, and check the two."""
    check_writable(svg)
    if graph is not None:
        if (puzzle, solution, colouring) != (None, None, None) or list_all:
            raise InputError("--graph takes no puzzle, --solution, --colouring or --all")
        raise typer.Exit(_for_graph(graph, as_json, svg, time_limit))
    if puzzle is None:
        raise InputError("give a puzzle, such as '?n=9&seed=42', or --graph GRAPH")
    if puzzle == solution == "-":
        raise InputError("the puzzle and the solution cannot both come from standard input")

    from flipwise.cli.drawing.correspondence_text import describe
    from flipwise.solver.correspondence.correspond import correspond

    problem = load_puzzle(puzzle)
    flips = None if solution is None else read_input(solution)
    digits = re.sub(r"[\s,;\[\]]", "", colouring or "")
    colours = None if colouring is None else [whole_number(c, "a colour") for c in digits]
    with interruptible(time_limit) as deadline:
        result = correspond(
            problem, solution=flips, colouring=colours, all_colourings=list_all, time_limit=deadline
        )
        if as_json:
            print_json(result.to_json())
        else:
            print("\n".join(describe(result)))
        if svg and result.status == "confirmed":
            from flipwise.cli.drawing.correspondence import draw_correspondence

            write_atomic(svg, draw_correspondence(result))
        elif svg:
            note("flipwise: there is no colouring to draw")
    if result.failure or result.unfinished:
        raise typer.Exit(Exit.NEGATIVE if result.failure else Exit.NO_ANSWER)


def _for_graph(path: str, as_json: bool, svg: Path | None, time_limit: float) -> Exit:
    from flipwise.cli.drawing.correspondence_text import describe_graph
    from flipwise.solver.colouring.reading.graphs import read_one
    from flipwise.solver.correspondence.graph import correspond_graph

    with open_input(path) as stream:
        graph = read_one(stream, source_name(path), Deadline.of(time_limit))
    if svg:
        from flipwise.cli.drawing.graph import check_drawable, draw_graph

        check_drawable(graph)
    with interruptible(time_limit) as deadline:
        result = correspond_graph(graph, time_limit=deadline)
        if as_json:
            print_json(result.to_json())
        else:
            print("\n".join(describe_graph(result)))
        if svg and result.kuratowski:
            caption = f"A subdivision of {result.kuratowski.kind}"
            write_atomic(svg, draw_graph(graph, {}, caption, deadline, result.kuratowski.edges))
        elif svg and result.colouring is not None:
            cycle = result.pieces[0].cycle if result.pieces else ()
            marked = [(cycle[i - 1], v) for i, v in enumerate(cycle)]
            caption = "The Hamiltonian cycle of the largest piece" if cycle else "A four-colouring"
            added = result.added_edges
            write_atomic(svg, draw_graph(graph, result.colouring, caption, deadline, marked, added))
    return {"coloured": Exit.ANSWER, "not_planar": Exit.NEGATIVE}.get(result.status, Exit.NO_ANSWER)
