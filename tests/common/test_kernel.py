"""Kernels give one answer however they run, and their cache is never a reason to fail."""

import json
import os
import subprocess
import sys

import pytest

from flipwise.solver.common import cache

SCRIPT = """
import gc, json, signal, sys, threading
from flipwise.solver import solve
from flipwise.solver.common import kernel
if sys.argv[1] == "compiled":
    kernel.expect_long_work()
else:
    kernel.LOADING_SECONDS = float("inf")
from benchmarks.instances import midgame, random_pair
found = [solve(puzzle, rule=rule, threads=1).flips for puzzle, rule in {puzzles}]
assert gc.isenabled() and threading.active_count() == 1
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
print(json.dumps([found, "numba" in sys.modules]))
"""
SMALL = """
import numpy as np
from flipwise.solver import Deadline
from flipwise.solver.common import compiler
from flipwise.solver.flips.engines.search_kernel import index
build, compiler.build = compiler.build, lambda *args: print("compiled") or build(*args)
nodes, starts = np.array([[5, 0, 0, 0], [2, 0, 0, 0]]), np.zeros(3, np.int32)
index(Deadline(), 99, nodes, starts, table := np.zeros_like(nodes))
print(table[:, 0].tolist())
"""


def python(script, *arguments, **environment):
    command, env = [sys.executable, "-c", script, *arguments], os.environ | environment
    return subprocess.check_output(command, env=env, text=True)


def test_interpreted_and_compiled_with_bounds_checks_give_the_same_sequences():
    puzzles = (
        '(midgame(13, 7), "maze"), (random_pair(14, 1), "signed"), (random_pair(28, 4), "free")'
    )
    script = SCRIPT.format(puzzles=f"[{puzzles}]")
    plain, loaded = json.loads(python(script, "interpreted"))
    assert not loaded
    assert json.loads(python(script, "compiled", NUMBA_BOUNDSCHECK="1")) == [plain, True]


def test_a_game_puzzle_loads_no_compiler():
    script = "import sys; from flipwise.solver import solve; solve('?n=12&seed=42')"
    assert python(f"{script}; print('numba' in sys.modules)") == "False\n"


def test_a_cache_is_used_and_a_damaged_one_is_mended(tmp_path):
    def run():
        return python(SMALL, FLIPWISE_CACHE=str(tmp_path)).splitlines()

    assert run() == ["compiled", "[2, 5]"]
    [file] = (tmp_path / "kernels").iterdir()
    file.write_bytes(file.read_bytes()[:-99] + bytes(99))
    assert run() == ["compiled", "[2, 5]"]
    assert run() == ["[2, 5]"]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert python(SMALL, FLIPWISE_CACHE=str(tmp_path / "file" / "cache")) == "compiled\n[2, 5]\n"


@pytest.mark.parametrize("kernels", [False, True])
def test_the_caller_can_move_the_caches_or_turn_them_off(kernels, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_chosen", [])
    monkeypatch.setenv("FLIPWISE_CACHE", "off")
    assert cache.cache_folder(kernels) is None
    cache.set_cache_folder(tmp_path)
    assert cache.cache_folder(kernels) == tmp_path
    cache.set_cache_folder(None)
    assert cache.cache_folder(kernels) is None
