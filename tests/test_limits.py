"""Input past the stated limits of size and nesting is refused, under caps on memory and time."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from tests.support import FLIPWISE

MIB = 2**20
LINK = "?n=9&seed=42"
SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'
STROKE = '<line x1="0" y1="0" x2="1" y2="1" stroke="black"/>'


def fan(n):
    return {
        "n": n,
        "start": [[0, v] for v in range(2, n - 1)],
        "target": [[1, v] for v in range(3, n)],
    }


def lattice(lines):
    across = [[0, i, lines, i] for i in range(lines)]
    return json.dumps({"segments": across + [[i, 0, i, lines] for i in range(lines)]})


def nested_uses(depth):
    groups = "".join(
        f'<g id="g{i}">' + f'<use href="#g{i - 1}"/>' * 10 + "</g>" for i in range(1, depth)
    )
    return SVG.format(f'<g id="g0">{STROKE}</g>{groups}')


def path_graph(n):
    return "".join(f"{v} {v + 1}\n" for v in range(n - 1))


# The command, with {} for the file; the file's content; and part of the message.
CASES = {
    "puzzle file": ("solve {}", lambda: " " * (16 * MIB + 1), "16 MiB"),
    "nesting": ("solve {}", lambda: '{"start": ' + "[" * 10**6, "64"),
    "digits": ("solve {}", lambda: '{"n": ' + "9" * 10**6 + "}", "digits"),
    "vertices": ("solve {}", lambda: json.dumps(fan(5001)), "5,000"),
    "link": ("solve {}", lambda: LINK + "&x=" + "y" * 10**6, "200,000"),
    "saved moves": (
        "hint {}",
        lambda: json.dumps({"version": 3, "sides": 9, "seed": 1, "moves": [0] * 10_001}),
        "10,000",
    ),
    "tree": ("solve --start {} --target (ab)", lambda: "(" * (10**6 + 1), "1,000,000"),
    "moves": (f"verify {LINK} {{}}", lambda: "3-8\n" * 100_001, "100,000"),
    "horizon": (f"encode {LINK} --horizon 1001", str, "1,000"),
    "formula": ("encode {} --horizon 200", lambda: json.dumps(fan(40)), "800,000"),
    "encoded vertices": ("encode {} --horizon 1", lambda: json.dumps(fan(129)), "128"),
    "generate": ("generate --n 64", str, "63"),
    "census": ("census 21", str, "21"),
    "jobs": ("census 5 --jobs 1025", str, "1,024"),
    "graph vertices": ("colour {}", lambda: "p edge 2000001 1\ne 1 2\n", "2,000,000"),
    "graph line": ("colour {}", lambda: gzip.compress(b"a" * (65 * MIB), 1), "64 MiB"),
    "whole way": ("correspond --graph {}", lambda: path_graph(5001), "5,000"),
    "drawn graph": ("colour {} --svg out.svg", lambda: path_graph(5001), "5,000"),
    "figure file": ("triangles {}", lambda: " " * (16 * MIB + 1), "16 MiB"),
    "segments": ("triangles {}", lambda: lattice(50_001), "100,000"),
    "crossings": ("triangles {}", lambda: lattice(750), "500,000"),
    "typed lines": ("triangles {}", lambda: "ABC " * 125_001, "500,000"),
    "svg nesting": ("triangles {}", lambda: SVG.format("<g>" * 99 + STROKE + "</g>" * 99), "64"),
    "svg uses": ("triangles {}", lambda: nested_uses(12), "100,000"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", CASES)
def test_past_the_limit(name, tmp_path):
    command, make, message = CASES[name]
    content = make()
    (tmp_path / "input").write_bytes(content.encode() if isinstance(content, str) else content)
    capped = ["sh", "-c", 'ulimit -d 1000000; ulimit -t 60; exec "$@"', "sh", FLIPWISE]
    ran = subprocess.run(
        [*capped, *command.format("input").split()],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # its buffers grow with the cores
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 2 and message in ran.stderr and "Traceback" not in ran.stderr, (
        ran.stderr
    )
