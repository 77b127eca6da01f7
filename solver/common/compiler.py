"""Compiling kernels with Numba, and keeping their machine code. Only `kernel.py` imports this.

Numba's own cache fails on a file that is damaged or cannot be written, cannot be moved without
moving the host program's too, and cannot be asked whether it holds a kernel. So the files are
ours, each with a checksum.
"""

import hashlib
import inspect
import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event, serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload, register_jitable

from flipwise.solver.common import kernel
from flipwise.solver.common.cache import cache_folder
from flipwise.solver.common.deadline import Deadline

F = TypeVar("F", bound=Callable[..., object])

_DIGEST_BYTES = 32


def load(function: F, args: Sequence[object]) -> F | None:
    """The kernel for arguments of these types, if the cache holds it whole."""
    with suppress(OSError):
        stored = b"" if (file := _file(function, args)) is None else file.read_bytes()
        if hashlib.sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
            with numba.core.compiler_lock.global_compiler_lock:
                context, compiled = cpu_target.target_context, _dispatcher(function)
                numba.core.runtime.rtsys.initialize(context)
                result = CompileResult._rebuild(context, *pickle.loads(stored[_DIGEST_BYTES:]))
                compiled.add_overload(result)
            return cast(F, compiled)
    return None


def build(function: F, args: Sequence[object], deadline: Deadline) -> F:
    """Compile the kernel, and store it if that can be done. Raises `OutOfTime` at the deadline."""
    for helper in function.__globals__.values():
        if inspect.isfunction(helper) and helper.__module__ == function.__module__:
            _allow_in_kernels(helper)
    compiled = _dispatcher(function)
    with event.install_listener("numba:run_pass", _Watch(deadline)):
        compiled.compile(tuple(map(numba.typeof, args)))
    if (file := _file(function, args)) is not None:
        code = serialize.dumps(next(iter(compiled.overloads.values()))._reduce())
        with suppress(OSError):  # a torn file fails its checksum
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(hashlib.sha256(code).digest() + code)
    return cast(F, compiled)


def _dispatcher(function: Callable[..., object]) -> numba.core.registry.CPUDispatcher:
    return numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)


@cache
def _allow_in_kernels(function: Callable[..., object]) -> None:
    register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function)


def _file(function: Callable[..., object], args: Sequence[object]) -> Path | None:
    """Named after everything that the machine code depends on."""
    if (folder := cache_folder(kernels=True)) is None:
        return None
    sources = [Path(name).read_bytes() for name in (inspect.getfile(function), __file__)]
    machine = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, os.environ.get("NUMBA_BOUNDSCHECK")
    key = repr((sources, machine, versions, [str(numba.typeof(arg)) for arg in args]))
    digest = hashlib.sha256(key.encode()).hexdigest()[:24]
    return folder / "kernels" / f"{function.__name__}-{digest}"


class _Watch(event.Listener):  # type: ignore[misc]
    """Looks at the deadline between the compiler's passes."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline, self._thread = deadline, threading.get_ident()

    def on_start(self, _: object) -> None:
        if threading.get_ident() == self._thread:
            self._deadline.check()

    def on_end(self, _: object) -> None:
        pass


def _add_at(totals, at, value):  # type: ignore[no-untyped-def]
    totals[at] += value


def _fetch(context, builder, signature, args):  # type: ignore[no-untyped-def]
    array, word = context.make_array(signature.args[0])(context, builder, args[0]), ir.IntType(32)
    address = builder.bitcast(builder.gep(array.data, [args[1]]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(fetch, [address, word(0), word(3), word(1)])


# What the helpers of `kernel.py` mean in compiled code.
_prefetch = intrinsic(lambda context, array, at: (numba.void(array, at), _fetch))
overload(kernel.each, inline="always")(lambda count: lambda count: range(count))
overload(kernel.add_at, jit_options={"_nrt": False})(lambda totals, at, value: _add_at)
overload(kernel.prefetch, jit_options={"_nrt": False})(
    lambda array, at: lambda array, at: _prefetch(array, at)
)
overload(kernel.unsigned, inline="always")(lambda index: lambda index: numba.uint64(index))
