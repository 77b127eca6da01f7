"""The one way to run a SAT solver: incrementally, and so that a deadline stops it.

python-sat's solvers cannot be interrupted, and hold the interpreter lock. So they run for a slice
of conflicts at a time. Once a formula is so large that a slice could outlast the deadline, it moves
to a worker process, which can be killed. Both steps depend on counts and never on the clock, so the
same calls with the same seed give the same answers.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Self, TypeVar

from flipwise.solver.common.deadline import Deadline

if TYPE_CHECKING:
    from flipwise.solver.common.processes import Worker

T = TypeVar("T")
Clause = Sequence[int]

MOST_CLAUSES_HERE = 100_000
_CLAUSES_AT_ONCE = 20_000
_SLICE_HERE, _SLICE_APART = 1_000, 10_000  # conflicts


class Sat:
    """A solver, for use in a `with` block. Every method raises `OutOfTime` at the deadline.

    `solver` is a name of python-sat's; `seed` and `options` are CaDiCaL's. Ask for `apart` where
    other threads must run meanwhile: the solver then has a process from the start.
    """

    def __init__(
        self,
        deadline: Deadline,
        *,
        solver: str = "cadical195",
        seed: int = 0,
        options: Mapping[str, int] | None = None,
        proof: bool = False,
        apart: bool = False,
    ) -> None:
        self.model: list[int] = []  # after True: variable `v` is true if `model[v - 1] > 0`
        self.core: list[int] = []  # after False: the assumptions that the refutation used
        self.conflicts = 0  # so far
        settings = {"seed": seed % 2_000_000_000, **(options or {})}
        self._recipe = solver, tuple(settings.items()), proof
        self._deadline, self._apart, self._open = deadline, apart, ExitStack()
        self._worker: Worker | None = None
        self._kept: list[Clause] = []  # while the solver is here, for its move
        self._here = self._open.enter_context(closing(_Solver(*self._recipe)))
        # On the main thread python-sat would replace the handler of Ctrl-C with its own.
        self._thread = self._open.enter_context(ThreadPoolExecutor(1))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def add(self, clauses: Iterable[Clause]) -> None:
        """Add clauses, before a `solve` or between two."""
        clauses = iter(clauses)
        while some := list(islice(clauses, _CLAUSES_AT_ONCE)):
            if self._worker is None:
                self._kept += some
                if self._apart or len(self._kept) > MOST_CLAUSES_HERE:
                    from flipwise.solver.common import processes

                    self._open.close()
                    self._worker = self._open.enter_context(closing(processes.Worker()))
                    some, self._kept = self._kept, []
            self._run(_Solver.add, some)

    def prefer(self, literals: Sequence[int]) -> None:
        """Try these values first. Call it after adding the clauses."""
        self._run(_Solver.prefer, literals)

    def solve(self, assumptions: Sequence[int] = (), conflicts: float = math.inf) -> bool | None:
        """Whether a model has all the `assumptions`; None after about so many conflicts."""
        while conflicts > 0:
            budget = int(min(conflicts, _SLICE_APART if self._worker else _SLICE_HERE))
            verdict, self.model, self.core, self.conflicts = self._run(
                _Solver.search, list(assumptions), max(budget, 1)
            )
            if verdict is not None:
                return verdict
            conflicts -= max(budget, 1)
        return None

    def proof(self) -> list[str]:
        """With `proof=True`: the DRAT lines so far. After False without assumptions, add "0"."""
        return self._run(_Solver.proof)

    def _run(self, method: Callable[..., T], *args: object) -> T:
        self._deadline.check()
        if self._worker is None:
            return self._thread.submit(method, self._here, *args).result()
        return self._worker.call(partial(_in_worker, self._recipe, method, args), self._deadline)


_Recipe = tuple[str, tuple[tuple[str, int], ...], bool]


class _Solver:
    def __init__(self, name: str, options: tuple[tuple[str, int], ...], proof: bool) -> None:
        from pysat.solvers import Solver

        self._native = Solver(name=name, with_proof=proof)
        if name.startswith("cadical"):
            self._native.configure(dict(options))

    def add(self, clauses: list[Clause]) -> None:
        self._native.append_formula(clauses)

    def prefer(self, literals: Sequence[int]) -> None:
        self._native.set_phases(literals)

    def search(
        self, assumptions: list[int], conflicts: int
    ) -> tuple[bool | None, list[int], list[int], int]:
        native = self._native
        native.conf_budget(conflicts)
        verdict = native.solve_limited(assumptions)
        spent = native.accum_stats()["conflicts"]
        return verdict, native.get_model() or [], native.get_core() or [], spent

    def proof(self) -> list[str]:
        return list(self._native.get_proof())

    def close(self) -> None:
        self._native.delete()


_workers_solver = cache(_Solver)  # a worker serves one `Sat`


def _in_worker(recipe: _Recipe, method: Callable[..., T], args: tuple[object], _: Deadline) -> T:
    return method(_workers_solver(*recipe), *args)
