"""Runs a task on arrays of any library, and returns arrays of that library."""

import importlib
import sys
from collections.abc import Sequence
from typing import Any

import numpy

import rowbench
from rowbench import _native
from rowbench.task import Task

DLPACK_CPU = 1


def run(task: Task, inputs: list[Any], offsets: list[Any], out: Sequence[Any]) -> list[Any]:
    """`out` has arrays for the last outputs, or for none."""
    first = inputs[0]
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(first, torch.Tensor):
        if not hasattr(rowbench, "on_torch"):  # Even a repeated import takes 0.3 µs.
            from rowbench import on_torch  # noqa: F401

        return rowbench.on_torch.run(task, inputs, offsets, out)
    if isinstance(first, numpy.ndarray):
        return _run_with(numpy, task, inputs, offsets, out, 0)
    cupy = sys.modules.get("cupy")
    if cupy is not None and isinstance(first, cupy.ndarray):
        with first.device:
            return _run_with(cupy, task, inputs, offsets, out, cupy.cuda.get_current_stream().ptr)
    return _run_through_dlpack(task, inputs, offsets, out)


def no_array(argument: object) -> TypeError:
    return TypeError(f"a {type(argument).__name__} is no DLPack array")


def _run_with(
    library: Any, task: Task, inputs: list[Any], offsets: list[Any], out: Sequence[Any], stream: int
) -> list[Any]:
    for array in (*inputs, *offsets, *out):
        if not isinstance(array, library.ndarray):
            raise TypeError(
                f"one argument is {library.__name__}'s array, and another a {type(array).__name__}"
            )
    last = inputs[-1]
    outputs = [
        library.empty(last.shape if shape is None else shape, dtype or last.dtype)
        for shape, dtype in task.outputs(inputs, offsets)[: -len(out) or None]
    ] + [*out]
    _native.run(task, inputs, outputs, offsets, stream, None, lambda _, size: library.empty(size, "uint8"))
    return outputs


def _run_through_dlpack(task: Task, inputs: list[Any], offsets: list[Any], out: Sequence[Any]) -> list[Any]:
    """As views in NumPy or CuPy. The protocol orders the two libraries' streams."""
    first = inputs[0]
    for array in inputs:
        if not hasattr(array, "__dlpack__"):
            raise no_array(array)
    if out:
        raise TypeError(f"out needs arrays of NumPy, PyTorch or CuPy, not a {type(first).__name__}")
    library = numpy if first.__dlpack_device__()[0] == DLPACK_CPU else importlib.import_module("cupy")
    results = run(task, [*map(library.from_dlpack, inputs)], [*map(library.from_dlpack, offsets)], out)
    if not hasattr(first, "__array_namespace__"):
        return results
    return [first.__array_namespace__().from_dlpack(result) for result in results]
