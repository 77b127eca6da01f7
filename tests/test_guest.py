"""As a library, flipwise leaves its host's signals, garbage collector and threads as they were."""

import gc
import signal
import threading

import pytest

from flipwise import solver

LINK = "?n=12&seed=1"
CALLS = {
    "solve": lambda: solver.solve("?n=17&seed=17"),
    "out of time": lambda: solver.solve("?n=17&seed=8", time_limit=0.05),
    "sat": lambda: solver.solve(LINK, engine="sat"),
    "cp": lambda: solver.solve(LINK, engine="cp"),
    "parallel": lambda: solver.solve(LINK, parallel=True),
    "hint": lambda: solver.hint("?n=9&seed=42", rank=True),
    "generate": lambda: list(solver.generate(8, count=2)),
    "census": lambda: solver.census(7, jobs=2),
    "colour": lambda: solver.colour("D~{"),
    "correspond": lambda: solver.correspond_graph("E|tw"),
    "triangles": lambda: solver.triangles("ABC CDE EFA"),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_leaves_its_host_alone(name, monkeypatch):
    touched, threads = [], set(threading.enumerate())
    for module, names in ((gc, "disable enable freeze set_threshold"), (signal, "signal")):
        for function in names.split():
            monkeypatch.setattr(module, function, lambda *_, f=function: touched.append(f))
    assert CALLS[name]()
    assert not touched and set(threading.enumerate()) <= threads
