"""Runs a task on arrays of any type and strides, converting or copying those that no kernel takes."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy

from rowbench import _native
from rowbench.library import INTEGERS, Library
from rowbench.task import Task

WIDER = {
    **dict.fromkeys(["int8", "uint8", "int16", "uint16"], "int32"),
    **dict.fromkeys(["bool", "int32", "uint32"], "int64"),
    **dict.fromkeys(["float16", "bfloat16"], "float32"),
    # Only sums and products lack a kernel for it, and those wrap alike in both types.
    "uint64": "int64",
}


class Kernel(NamedTuple):
    type: str
    needs_last_axis: bool


@cache
def _kernel_for(task: Task, of_type: str, on_gpu: bool, is_last_axis: bool) -> Kernel:
    """If none fits, the module is left to say so."""
    candidate: str | None = of_type
    while candidate is not None:
        short_name = candidate.replace("uint", "u").replace("int", "i").replace("float", "f")
        for on_last_axis in is_last_axis, True:
            if _native.has_kernel(task, short_name, on_gpu, on_last_axis):
                return Kernel(candidate, on_last_axis != is_last_axis)
        candidate = WIDER.get(candidate)
    return Kernel(of_type, False)


def launch(
    library: Library, task: Task, of_type: str, inputs: list[Any], offsets: list[Any], out: Sequence[Any]
) -> list[Any]:
    """As `Library.run`, with no regard for gradients. The results are contiguous."""
    first = inputs[0]
    kernel = _kernel_for(
        task, of_type, library.is_on_gpu(first), bool(offsets) or task.axis == first.ndim - 1
    )
    inputs = converted(library, task, inputs, of_type)
    offsets = [_as_offsets(library, each) for each in offsets]
    if kernel == (of_type, False) and all(map(library.is_dense, out)):
        return _call(library, task, of_type, inputs, offsets, out)

    moves = kernel.needs_last_axis
    if moves:
        inputs = [library.module.moveaxis(each, task.axis, -1) for each in inputs]
    fitted = task._replace(axis=first.ndim - 1) if moves else task
    *others, values = _call(
        library, fitted, kernel.type, converted(library, task, inputs, kernel.type), offsets, ()
    )
    if moves and task.primitive != "transform_reduce":
        values = library.module.moveaxis(values, -1, task.axis)
    if task.variant in ("min", "max") and of_type in INTEGERS and kernel.type != of_type:
        values = values.clip(*limits_of(of_type))  # An empty row has the extreme of the kernel's type.
    return stored(
        library, [*others, library.dense(values, "int64" if task.variant == "argmax" else of_type)], out
    )


def limits_of(integer_type: str) -> tuple[int, int]:
    return (
        (0, 1) if integer_type == "bool" else (numpy.iinfo(integer_type).min, numpy.iinfo(integer_type).max)
    )


def converted(library: Library, task: Task, inputs: list[Any], of_type: str) -> list[Any]:
    """A sparse sum's columns, which come before each operand's values, keep their type."""
    if task.primitive != "sparse_sum":
        return [library.dense(each, of_type) for each in inputs]
    return [
        library.dense(each, of_type if i % 2 else library.name_of(each.dtype))
        for i, each in enumerate(inputs)
    ]


def stored(library: Library, results: list[Any], out: Sequence[Any]) -> list[Any]:
    """`out` with the results in it, or if it is empty the results."""
    for result, given in zip(results, out, strict=False):
        if library.name_of(given.dtype) != library.name_of(result.dtype):
            raise TypeError(f"out has the type {given.dtype}, and must have {result.dtype}")
        if given.shape != result.shape:
            raise ValueError(f"out has the shape {list(given.shape)}, and must have {list(result.shape)}")
    for result, given in zip(results, out, strict=False):
        given[...] = result
    return [*out] or results


def _as_offsets(library: Library, offsets: Any) -> Any:
    name = library.name_of(offsets.dtype)
    return library.dense(offsets, "int64" if name in INTEGERS and name != "int32" else name)


def _call(
    library: Library, task: Task, of_type: str, inputs: list[Any], offsets: list[Any], out: Sequence[Any]
) -> list[Any]:
    first = inputs[0]
    results = [*out] or [library.empty(first, *result) for result in task.results(inputs, offsets, of_type)]
    # A recurrence's kernel also writes the running products of the factors.
    outputs = (
        [library.empty(first, first.shape, of_type), *results] if task.primitive == "tuple_scan" else results
    )
    if not library.call(task, inputs, outputs, offsets, False):
        orders = [library.sparse_order(*operand) for operand in zip(offsets, inputs[::2], strict=True)]
        library.call(task, [each[orders[i // 2]] for i, each in enumerate(inputs)], outputs, offsets, True)
    return results
