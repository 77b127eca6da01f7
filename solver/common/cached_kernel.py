"""The decorator for compiled kernels. Importing this module loads Numba, so import it late.

A kernel releases the interpreter lock, so threads run kernels side by side. It cannot be
interrupted: give it a budget of work, and look at the deadline between calls. Numba's cache
follows a kernel's own file only, so kernels that call each other belong in one file.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numba.extending

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, and keep the machine code on disk."""
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(F, numba.njit(**options)(function))


@cache
def allow_in_kernels(function: Callable[..., Any]) -> None:
    """Let kernels call this plain function, which stays plain for other callers."""
    numba.extending.register_jitable(error_model="numpy", _nrt=False)(function)
