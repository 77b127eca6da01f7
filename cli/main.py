"""The `flipwise` command: the list of commands, and the one place where errors become exits."""

import io
import os
import sys
from contextlib import suppress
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
    _module = import_module(f"flipwise.cli.commands.{ALIASES.get(_name, _name)}")
    _epilog = f"\b\nExample:\n  {_module.EXAMPLE}"
    _summary = (_module.command.__doc__ or "").partition("\n")[0]  # whole, where Typer would cut it
    app.command(_name, epilog=_epilog, short_help=_summary, hidden=_name in ALIASES)(
        _module.command
    )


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
        try:
            app(arguments, prog_name="flipwise")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:  # Typer answers a closed pipe with 1, which is a verdict here
        closed = isinstance(stop.__context__, BrokenPipeError)
        return Exit.CLOSED_PIPE if closed else int(stop.code or 0)
    except BrokenPipeError:
        return Exit.CLOSED_PIPE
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
    except OSError as error:  # a full disk, say
        note(f"flipwise: {error}")
        return Exit.FAULT
    return Exit.ANSWER


def main() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' names, on any terminal
    try:
        code = run()
    except Exception:  # Python's own exit code would be 1, which is a verdict here
        sys.excepthook(*sys.exc_info())
        code = Exit.FAULT
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(code)  # a thread may still be compiling a kernel, and nobody should wait for it
