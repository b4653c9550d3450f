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


def through_views(call: Callable[..., Sequence[Any]], arrays: Sequence[Any], out: object) -> list[Any]:
    """`call(*views)`, where the views are NumPy's or CuPy's. The results are of the first array's library."""
    first = arrays[0]
    if out is not None:
        raise TypeError(f"out needs arrays of NumPy, PyTorch or CuPy, not a {type(first).__name__}")
    module = numpy if first.__dlpack_device__()[0] == DLPACK_CPU else importlib.import_module("cupy")
    views = [*map(module.from_dlpack, arrays)]
    results = call(*views)
    if module is not numpy:
        # The arrays' own library knows nothing of this stream, and reuses their memory after the call.
        with views[0].device:
            module.cuda.get_current_stream().synchronize()
    if not hasattr(first, "__array_namespace__"):
        return [*results]
    return [first.__array_namespace__().from_dlpack(result) for result in results]
