"""Runs a task on arrays of any type and strides, converting or copying those that no kernel takes."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy

from rowbench.kernels import Choice, Layout, choose
from rowbench.library import INTEGERS, Library
from rowbench.task import Result, Task


class Outline(NamedTuple):
    shape: tuple[int, ...]


@lru_cache(1024)
def plan(
    task: Task,
    of_type: str,
    first_type: str,
    on_gpu: bool,
    shapes: tuple[Any, ...],
    of_offsets: tuple[Any, ...],
) -> tuple[list[Result], Choice]:
    inputs, offsets = [*map(Outline, shapes)], [*map(Outline, of_offsets)]
    task.require_shapes(inputs, offsets)
    layout: Layout = "adjacent" if prod(shapes[0][task.axis + 1 :]) == 1 else "vectors" if offsets else "axis"
    return task.results(inputs, offsets, of_type, first_type), choose(
        task, first_type, of_type, on_gpu, layout
    )


def launch(
    library: Library, task: Task, of_type: str, inputs: list[Any], offsets: list[Any], out: Sequence[Any]
) -> list[Any]:
    """As `Library.run`, with no regard for gradients. The results are contiguous."""
    first = inputs[0]
    offsets = offsets and [as_indices(library, each, "offsets") for each in offsets]
    shapes = (*[each.shape for each in inputs],), (*[each.shape for each in offsets],)
    wanted, choice = plan(task, of_type, library.name_of(first.dtype), library.is_on_gpu(first), *shapes)
    for result, given in zip(wanted, out, strict=False):
        _require_like(library, given, result)
    if choice.type == of_type and not choice.transposes and all(map(library.is_dense, out)):
        outputs = [*out] or [library.empty(first, each.shape, each.type) for each in wanted]
        inputs = converted(library, task, inputs, of_type, choice.first_type)
        return _call(library, task, choice, inputs, offsets, outputs)

    if choice.type != of_type:  # Items are rounded to the call's type, even if its kernel has a wider one.
        inputs = converted(library, task, inputs, of_type)
    results = (_transposed if choice.transposes else _fitted)(library, task, choice, inputs, offsets)
    if task.variant in ("min", "max") and of_type in INTEGERS and choice.type != of_type:
        results = [results[0].clip(*limits_of(of_type))]  # An empty row has the extreme of the kernel's type.
    return stored(
        library, [library.dense(each, result.type) for each, result in zip(results, wanted, strict=True)], out
    )


def limits_of(name: str) -> tuple[float, float]:
    if name not in INTEGERS:
        return -numpy.inf, numpy.inf
    return (False, True) if name == "bool" else (numpy.iinfo(name).min, numpy.iinfo(name).max)


def converted(
    library: Library, task: Task, inputs: list[Any], of_type: str, first_type: str = ""
) -> list[Any]:
    """A sparse sum's columns, which come before each operand's values, have the type of the first."""
    if task.primitive != "sparse_sum":
        return [
            library.dense(each, first_type if len(inputs) == 1 and first_type else of_type) for each in inputs
        ]
    of_columns = library.name_of(inputs[0].dtype)
    return [library.dense(each, of_type if i % 2 else of_columns) for i, each in enumerate(inputs)]


def stored(library: Library, results: list[Any], out: Sequence[Any]) -> list[Any]:
    """`out` with the results in it, or if it is empty the results."""
    for result, given in zip(results, out, strict=False):
        _require_like(library, given, Result(result.shape, library.name_of(result.dtype)))
    for result, given in zip(results, out, strict=False):
        given[...] = result
    return [*out] or results


def as_indices(library: Library, array: Any, what: str) -> Any:
    name = library.name_of(array.dtype)
    if name not in INTEGERS:
        raise TypeError(f"{what} has the type {name}, and must have one of integers")
    return library.dense(array, "int32" if name == "int32" else "int64")


def repeated(library: Library, offsets: Any, items: int, times: int) -> Any:
    """The offsets of so many copies of the rows, one after another. They are valid only if these are."""
    ends = library.arange(offsets, times)[:, None] * items + offsets[1:]
    return library.module.concatenate([library.dense(offsets[:1], "int64"), ends.reshape(-1)])


def _require_like(library: Library, out: Any, result: Result) -> None:
    if library.name_of(out.dtype) != result.type:
        raise TypeError(f"out has the type {library.name_of(out.dtype)}, and must have {result.type}")
    if out.shape != result.shape:
        raise ValueError(f"out has the shape {list(out.shape)}, and must have {list(result.shape)}")


def _fitted(library: Library, task: Task, choice: Choice, inputs: list[Any], offsets: list[Any]) -> list[Any]:
    wanted = task.results(inputs, offsets, choice.type, choice.first_type)
    outputs = [library.empty(inputs[0], each.shape, each.type) for each in wanted]
    return _call(
        library,
        task,
        choice,
        converted(library, task, inputs, choice.type, choice.first_type),
        offsets,
        outputs,
    )


def _transposed(
    library: Library, task: Task, choice: Choice, inputs: list[Any], offsets: list[Any]
) -> list[Any]:
    """With the axis last. Each column of ragged rows is then a copy of them."""
    move, shape = library.module.moveaxis, inputs[0].shape
    wanted = task.results(inputs, offsets, choice.type, "")
    if offsets:
        copies = (
            [repeated(library, offsets[0], shape[0], prod(shape[1:]))]
            if prod(shape[1:])
            else [offsets[0][:1]]
        )
        flat = _fitted(library, task, choice, [move(each, 0, -1).reshape(-1) for each in inputs], copies)
        return [
            move(each.reshape(*shape[1:], result.shape[0]), -1, 0)
            for each, result in zip(flat, wanted, strict=True)
        ]
    count = len(inputs) - task.has_states
    moved = [*(move(each, task.axis, -1) for each in inputs[:count]), *inputs[count:]]
    results = _fitted(library, task._replace(axis=len(shape) - 1), choice, moved, [])
    return [
        each if result.is_per_row else move(each, -1, task.axis)
        for each, result in zip(results, wanted, strict=True)
    ]


def _call(
    library: Library, task: Task, choice: Choice, inputs: list[Any], offsets: list[Any], outputs: list[Any]
) -> list[Any]:
    written = (
        [library.empty(inputs[0], inputs[0].shape, choice.type), *outputs]
        if choice.writes_products
        else outputs
    )
    if not library.call(choice, task, inputs, written, offsets, False):
        orders = [
            sparse_order(library, rows_of_entries(library, *operand), operand[1])
            for operand in zip(offsets, inputs[::2], strict=True)
        ]
        library.call(
            choice, task, [each[orders[i // 2]] for i, each in enumerate(inputs)], written, offsets, True
        )
    return outputs


def rows_of_entries(library: Library, offsets: Any, columns: Any) -> Any:
    return library.module.searchsorted(
        library.dense(offsets, "int64"), library.arange(columns, columns.shape[0]), side="right"
    )


def sparse_order(library: Library, rows: Any, columns: Any) -> Any:
    """The indices that sort entries by row and then by column, keeping repeats in their order."""
    if library.name_of(columns.dtype) == "int32":
        return library.argsort((rows << 32) + columns)
    by_column = library.argsort(columns)
    return by_column[library.argsort(rows[by_column])]
