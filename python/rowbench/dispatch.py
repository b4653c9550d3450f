"""Finds the library of a call's arrays."""

import importlib
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy

import rowbench
from rowbench.library import Library
from rowbench.on_numpy import CuPy, NumPy

DLPACK_CPU = 1
NUMPY = NumPy()
_cupy_library = cache(CuPy)


def library_of(array: Any) -> Library | None:
    """None for any other DLPack array."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        if not hasattr(rowbench, "on_torch"):  # Even a repeated import takes 0.3 µs.
            from rowbench import on_torch  # noqa: F401

        return rowbench.on_torch.LIBRARY
    if isinstance(array, numpy.ndarray):
        return NUMPY
    cupy = sys.modules.get("cupy")
    return _cupy_library(cupy) if cupy is not None and isinstance(array, cupy.ndarray) else None


def require_array(array: Any) -> None:
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"a {type(array).__name__} is no DLPack array")


def through_views(call: Callable[..., Sequence[Any]], arguments: Sequence[Any], out: object) -> list[Any]:
    """`call(*arguments)`, on NumPy's or CuPy's views. The results are of the last argument's library."""
    jax = sys.modules.get("jax")
    if jax is not None and any(isinstance(each, jax.core.Tracer) for each in arguments):
        raise TypeError(
            "rowbench cannot run under jax.jit, grad or vmap: call it outside them, or in jax.pure_callback"
        )
    last = arguments[-1]
    require_array(last)
    if out is not None:
        raise TypeError(f"out needs arrays of NumPy, PyTorch or CuPy, not a {type(last).__name__}")
    module = numpy if last.__dlpack_device__()[0] == DLPACK_CPU else importlib.import_module("cupy")

    # Neither has bfloat16, which so travels as float32.
    types = [str(getattr(each, "dtype", "")) for each in arguments]
    wide = [
        each.astype("float32") if name == "bfloat16" else each
        for each, name in zip(arguments, types, strict=True)
    ]
    views = [module.from_dlpack(each) if hasattr(each, "__dlpack__") else each for each in wide]
    results = call(*views)
    if module is not numpy:
        # The arrays' own library knows nothing of this stream, and reuses their memory after the call.
        with views[-1].device:
            module.cuda.get_current_stream().synchronize()
    if not hasattr(last, "__array_namespace__"):
        return [*results]
    own = [last.__array_namespace__().from_dlpack(result) for result in results]
    narrows = {name for name in types if "float" in name} == {"bfloat16"}
    return [each.astype("bfloat16") if narrows and each.dtype == "float32" else each for each in own]
