"""The list of commands, and the one place where errors become exits."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer
from typer.core import TyperGroup

from flipwise.cli.console import Exit, note
from flipwise.solver.common.errors import FlipwiseError, InputError, OutOfTime, Unwinnable

if TYPE_CHECKING:
    from typer._click import HelpFormatter

# Each name is a module of `commands`, with a function `command` and an `EXAMPLE` that runs.
GROUPS = {
    "Play and design flip puzzles": ("solve", "hint", "verify", "generate"),
    "Study flips and colourings": ("census", "correspond", "colour", "encode", "decode"),
    "The Triangle Game": ("triangles",),
    "Many puzzles, and the web": ("batch", "serve"),
}
ALIASES = {"color": "colour"}
COMMANDS = {
    name: import_module(f"flipwise.cli.commands.{name}")
    for names in GROUPS.values()
    for name in names
}


class _Grouped(TyperGroup):
    def format_commands(self, ctx: object, formatter: "HelpFormatter") -> None:
        for title, names in GROUPS.items():
            with formatter.section(title):
                for name in names:
                    formatter.write_dl([(f"{name:10}", self.commands[name].short_help or "")])
                    formatter.write(f"{'':14}$ {COMMANDS[name].EXAMPLE}\n")


app = typer.Typer(
    name="flipwise",
    cls=_Grouped,
    help="Solve flip puzzles, four-colour graphs, and count triangles in figures.",
    epilog="For the options of a command: flipwise COMMAND --help",
    no_args_is_help=True,
    rich_markup_mode=None,  # loading Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _name in (*COMMANDS, *ALIASES):
    _module = COMMANDS[ALIASES.get(_name, _name)]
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


def execute(arguments: list[str] | None = None) -> int:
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
