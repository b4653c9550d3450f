"""Runs a task on arrays of any library, and returns arrays of that library."""

import importlib
import sys
from collections.abc import Sequence
from typing import Any

import numpy

from rowbench import _native
from rowbench.task import Task

DLPACK_CPU = 1


def run(task: Task, inputs: list[Any], offsets: list[Any], out: Sequence[Any]) -> list[Any]:
    """`out` has an array, or None, for each output."""
    first = inputs[0]
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(first, torch.Tensor):
        import rowbench.on_torch as on_torch

        return on_torch.run(task, inputs, offsets, out)
    if isinstance(first, numpy.ndarray):
        return _run_with(numpy, task, inputs, offsets, out, 0)
    cupy = sys.modules.get("cupy")
    if cupy is not None and isinstance(first, cupy.ndarray):
        with first.device:
            return _run_with(cupy, task, inputs, offsets, out, cupy.cuda.get_current_stream().ptr)
    return _run_through_dlpack(task, inputs, offsets, out)


def _run_with(
    library: Any, task: Task, inputs: list[Any], offsets: list[Any], out: Sequence[Any], stream: int
) -> list[Any]:
    for array in (*inputs, *offsets, *(given for given in out if given is not None)):
        if not isinstance(array, library.ndarray):
            raise TypeError(
                f"one argument is {library.__name__}'s array, and another a {type(array).__name__}"
            )
    outputs = [
        library.empty(shape, dtype or inputs[-1].dtype) if given is None else given
        for given, (shape, dtype) in zip(out, task.outputs(inputs, offsets), strict=True)
    ]
    _native.run(
        *task,
        inputs,
        outputs,
        offsets,
        stream,
        lambda size: library.empty(size, "uint8"),
    )
    return outputs


def _run_through_dlpack(task: Task, inputs: list[Any], offsets: list[Any], out: Sequence[Any]) -> list[Any]:
    """As views in NumPy or CuPy. The protocol orders the two libraries' streams."""
    first = inputs[0]
    if any(given is not None for given in out):
        raise TypeError(f"out needs arrays of NumPy, PyTorch or CuPy, not a {type(first).__name__}")
    library = numpy if first.__dlpack_device__()[0] == DLPACK_CPU else importlib.import_module("cupy")
    results = run(task, [*map(library.from_dlpack, inputs)], [*map(library.from_dlpack, offsets)], out)
    if not hasattr(first, "__array_namespace__"):
        return results
    return [first.__array_namespace__().from_dlpack(result) for result in results]
