"""Paths and reference answers that tests share."""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "tests" / "data"
FLIPWISE = str(Path(sys.executable).with_name("flipwise"))


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]
