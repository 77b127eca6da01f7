"""What every command has in common."""

import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from importlib.metadata import version

import pytest

from flipwise.cli.main import COMMANDS
from tests.support import FLIPWISE

HEAVY = {"numpy", "numba", "scipy", "networkx", "pysat", "ortools", "fastapi", "dask", "rich"}
ENDING = [command for command in COMMANDS if command != "serve"]


def example(command):
    """The arguments of a command's example, and what it is given on standard input."""
    words = shlex.split(import_module(f"flipwise.cli.commands.{command}").EXAMPLE)
    return words[words.index("flipwise") + 1 :], words[1] if words[0] == "echo" else ""


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", FLIPWISE, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    names = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "typer" in names
    return names


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_the_example(cli, command):
    result = cli(command, "--help")
    assert result.code == 0
    assert import_module(f"flipwise.cli.commands.{command}").EXAMPLE in result.out
    assert f"\n  {command} " in cli("--help").out


@pytest.mark.parametrize("command", ENDING)
def test_the_example_runs(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments, given = example(command)
    result = cli(*arguments, stdin=given)
    assert result.code == 0 and result.out


@pytest.mark.parametrize("command", [*ENDING, "--help", "--version"])
def test_a_closed_pipe_is_quiet_and_no_verdict(command, tmp_path):
    arguments, given = example(command) if command in ENDING else ([command], "")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        done = subprocess.run(
            [FLIPWISE, *arguments],
            input=given.encode(),
            stdout=closed,
            stderr=subprocess.PIPE,
            cwd=tmp_path,
        )
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("--version > /dev/full", 70, "No space left"),
        ("solve - <&-", 2, "standard input is empty"),
        ("solve absent 2> /dev/full", 2, ""),
        ("--version >&- 2>&-", 0, ""),
    ],
)
def test_streams_that_fail(line, code, message):
    command = f"{shlex.quote(FLIPWISE)} {line}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert done.returncode == code and message in done.stderr and "Traceback" not in done.stderr


def test_a_crash_is_no_verdict():
    script = "from flipwise.cli import main; main.app = None; main.main()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 70 and "TypeError" in done.stderr


def test_help_imports_nothing_heavy():
    assert not imported("--help") & HEAVY


@pytest.mark.parametrize("command", ["solve", "hint"])
def test_a_small_puzzle_never_loads_the_compiler(command):
    assert "numba" not in imported(command, "?n=9&seed=42")


def test_version(cli):
    result = cli("--version")
    assert (result.code, result.out) == (0, f"flipwise {version('flipwise')}\n")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("flipwise so", "solve"),
        ("flipwise hint --nu", "--nudge"),
        ("flipwise solve --rule s", "signed"),
    ],
)
def test_shell_completion(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_FLIPWISE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    assert cli().out.split() == [offered]
