from contextlib import contextmanager

from flipwise.solver.common.kernel import Kernel


@contextmanager
def interpreted(monkeypatch, module):
    """The module's kernels run as plain Python, whatever this process has compiled."""
    with monkeypatch.context() as patch:
        for name, found in vars(module).items():
            if isinstance(found, Kernel):
                patch.setattr(module, name, lambda _, __, *args, run=found.function: run(*args))
        yield
