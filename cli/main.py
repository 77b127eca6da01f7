"""The `flipwise` command: the list of commands, and the one place where errors become exits."""

import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from flipwise.cli.console import Exit, note
from flipwise.solver.common.errors import FlipwiseError, InputError, OutOfTime, Unwinnable

app = typer.Typer(
    name="flipwise",
    help="Solve polygon-flip puzzles, four-colour graphs, and count triangles in figures.",
    epilog="\b\nExample:\n  flipwise solve '?n=9&seed=42'",
    no_args_is_help=True,
    rich_markup_mode=None,  # loading Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


# Each module of `commands` has a function `command` and an `EXAMPLE` that runs.
COMMANDS = (
    *("solve", "hint", "verify", "generate", "encode"),
    *("colour", "correspond", "census", "triangles", "batch", "serve"),
)
ALIASES = {"color": "colour"}

for _name in (*COMMANDS, *ALIASES):
    try:
        _module = import_module(f"flipwise.cli.commands.{ALIASES.get(_name, _name)}")
    except Exception:  # WIP
        continue
    _epilog = f"\b\nExample:\n  {_module.EXAMPLE}"
    app.command(_name, epilog=_epilog, hidden=_name in ALIASES)(_module.command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"flipwise {version('flipwise')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def run(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    try:
        app(arguments, prog_name="flipwise")
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except FlipwiseError as error:
        note(f"flipwise: {error}")
        if isinstance(error, Unwinnable):
            return Exit.NEGATIVE
        if isinstance(error, InputError):
            return Exit.BAD_INPUT
        return Exit.NO_ANSWER if isinstance(error, OutOfTime) else Exit.FAULT
    except MemoryError:
        note("flipwise: out of memory before an answer was found")
        return Exit.NO_ANSWER
    return Exit.ANSWER


def main() -> None:
    code = run()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)  # a thread may still be compiling a kernel, and nobody should wait for it
