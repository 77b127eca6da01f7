"""Run CP-SAT so that a deadline, or Python's own Ctrl-C, stops it."""

from concurrent.futures import ThreadPoolExecutor, wait

from ortools.sat.python import cp_model

from flipwise.solver.common.deadline import POLL_SECONDS, Deadline


def run_cp_sat(solver: cp_model.CpSolver, model: cp_model.CpModel, deadline: Deadline) -> object:
    """The solver's status. Raises `OutOfTime` at the deadline."""
    deadline.check()
    solver.parameters.catch_sigint_signal = False  # its handler reports Ctrl-C as a time limit
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(solver.solve, model)
        try:
            while not wait([running], POLL_SECONDS).done:
                deadline.check()
        finally:
            while not running.done():
                solver.stop_search()
                wait([running], POLL_SECONDS)
    return running.result()
