"""Paths and reference answers that tests share."""

import json
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "tests" / "data"
FLIPWISE = str(Path(sys.executable).with_name("flipwise"))


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.005)
