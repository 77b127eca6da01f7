"""The public Python API of flipwise. Names that are not listed here are internal.

Each name is imported on first use, so importing this package loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flipwise.solver.common.deadline import Deadline as Deadline
    from flipwise.solver.common.errors import FlipwiseError as FlipwiseError
    from flipwise.solver.common.errors import InputError as InputError
    from flipwise.solver.common.errors import OutOfTime as OutOfTime

_HOMES = {
    "Deadline": "common.deadline",
    "FlipwiseError": "common.errors",
    "InputError": "common.errors",
    "OutOfTime": "common.errors",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
