"""Turns a call's arguments into a task on arrays of one library, and its results into the call's."""

from numbers import Real
from operator import index
from typing import Any

from rowbench import fitting, masked
from rowbench.dispatch import NUMPY, library_of, through_views
from rowbench.library import INTEGERS, Library
from rowbench.task import Task

SHORT_FLOATS = "float16", "bfloat16"


def call(
    primitive: str,
    variant: str,
    x: Any,
    axis: int | None,
    offsets: Any,
    dtype: Any,
    out: Any,
    canonical: bool | None,
    epsilon: float = 0.0,
    more: tuple[Any, ...] = (),
    shifts: bool = False,
    keepdims: bool = False,
) -> Any:
    """`more` has a recurrence's factors and any states. An inclusive scan that `shifts` becomes exclusive."""
    library = library_of(x)
    if library is None:

        def on_views(own_offsets: Any, *views: Any) -> list[Any]:
            return [
                call(
                    primitive,
                    variant,
                    views[-1],
                    axis,
                    own_offsets,
                    dtype,
                    None,
                    canonical,
                    epsilon,
                    views[:-1],
                    shifts,
                    keepdims,
                )
            ]

        return through_views(on_views, [offsets, *more, x], out)[0]

    key = None
    if offsets is None and dtype is None and out is None and not more and type(axis) is int:
        key = primitive, variant, axis, canonical, epsilon, shifts, keepdims
        if (result := library.repeat(key, x)) is not None:
            return result

    shape, ragged, given = x.shape, [] if offsets is None else [offsets], [] if out is None else [out]
    if axis is None and primitive == "transform_reduce" and not ragged:
        x, own_axis, kept = x.reshape(-1), 0, (1,) * len(shape)
    else:
        own_axis = _axis_of(shape, axis)
        kept = (*shape[:own_axis], 1, *shape[own_axis + 1 :])
    if canonical is None:  # The CPU's usual order never decreases either.
        canonical = variant.endswith("_sum") and library.is_on_gpu(x)
    task = Task(primitive, variant, own_axis, bool(canonical), float(epsilon))
    keepdims = keepdims and not ragged

    if library is NUMPY and hasattr(x, "_mask") and not more and out is None:
        library.require_own(ragged)
        result = masked.run(
            task,
            x,
            ragged,
            lambda items, rows: call(
                primitive, variant, items, 0, rows, dtype, None, canonical, epsilon, (), shifts
            ),
        )
        return result.reshape(kept) if keepdims else result
    library.require_own([x, *ragged, *given, *(each for each in more if not isinstance(each, Real))])
    result = library.beside(
        x, _run, library, task, x, ragged, dtype, given, more, shifts, kept if keepdims else None
    )
    if key and not (shifts or keepdims):
        of_type = _type_for(library, task, x, (), [])
        library.remember(key, x, task.on(of_type), of_type)
    return result


def _axis_of(shape: Any, axis: Any) -> int:
    rank, axis = len(shape), index(axis)
    if rank == 0:
        raise ValueError("an array needs at least one axis")
    if not -rank <= axis < rank:
        raise ValueError(f"the shape {list(shape)} has no axis {axis}")
    return int(axis % rank)


def _run(
    library: Library,
    task: Task,
    x: Any,
    offsets: list[Any],
    dtype: Any,
    out: list[Any],
    more: tuple[Any, ...],
    shifts: bool,
    kept: Any,
) -> Any:
    of_type = works_in = (
        library.name_of(dtype) if dtype is not None else _type_for(library, task, x, more, out)
    )
    task = task.on(of_type)
    inputs = [x]
    if more:
        if of_type in SHORT_FLOATS and isinstance(more[0], Real):
            works_in = "float32"  # In 16 bits a discount of 0.999 would be 1.
        factors, *states = (
            _broadcast(library, each, x, shape, works_in)
            for each, shape in zip(more, (x.shape, task.shape_of_rows(x.shape, offsets)), strict=False)
        )
        inputs = [factors, x, *states]
    if not (shifts or kept is not None or works_in != of_type or task.variant == "mean_variance"):
        return library.run(task, of_type, inputs, offsets, out)[0]

    result = library.run(task, works_in, inputs, offsets, ())[-1]
    if shifts:
        result = _shifted(library, task, result, offsets)
    if works_in != of_type:
        result = library.dense(result, of_type)
    return fitting.stored(library, [result if kept is None else result.reshape(kept)], out)[0]


def _type_for(library: Library, task: Task, x: Any, more: tuple[Any, ...], out: list[Any]) -> str:
    """The type in which a call works, as NumPy and PyTorch choose it."""
    own = library.name_of(x.dtype)
    for other in more:
        if not isinstance(other, Real):
            own = library.common_type(own, library.name_of(other.dtype))
    for number in more:
        if isinstance(number, Real) and own in INTEGERS and not isinstance(number, bool):
            own = (
                library.default_float()
                if not hasattr(number, "__index__")
                else "int64"
                if own == "bool"
                else own
            )
    if more or task.ranks:
        return own
    if out and (own in INTEGERS or library.common_type(own, name := library.name_of(out[0].dtype)) == name):
        return library.name_of(out[0].dtype)
    if (
        own in SHORT_FLOATS
        and not out
        and not task.variant.startswith(("mean", "rms"))
        and library.sums_in_float32(x)
    ):
        return "float32"
    if own not in INTEGERS:
        return own
    if not task.variant.endswith(("sum", "squares", "product")):
        return library.default_float()
    return library.unsigned_sum if own.startswith("u") else "int64"


def _broadcast(library: Library, value: Any, beside: Any, shape: Any, of_type: str) -> Any:
    if isinstance(value, Real):
        return library.full(beside, shape, value, of_type)  # type: ignore[arg-type]
    if value.shape == shape:
        return value
    if value.ndim > len(shape) or any(
        own not in (1, size) for own, size in zip(value.shape[::-1], shape[::-1], strict=False)
    ):
        raise ValueError(
            f"an input has the shape {list(value.shape)}, which does not broadcast to {list(shape)}"
        )
    return library.module.broadcast_to(library.dense(value, of_type), shape)


def _shifted(library: Library, task: Task, totals: Any, offsets: list[Any]) -> Any:
    """Each item gets the total before its own, and a row's first that of an empty row."""
    of_type, axis, reverse = library.name_of(totals.dtype), task.axis, task.variant.startswith("reverse_")
    start = (
        1 if task.variant.endswith("product") else fitting.limits_of(of_type)[task.variant.endswith("min")]
    )
    lines = 1 if offsets or totals.shape[axis] else 0
    edge = library.full(totals, (*totals.shape[:axis], lines, *totals.shape[axis + 1 :]), start, of_type)
    others = (*[slice(None)] * axis, slice(1, None) if reverse else slice(-1))
    body = totals if offsets else totals[others]
    joined = library.module.concatenate([body, edge] if reverse else [edge, body], axis)
    if not offsets:
        return joined
    joined[library.dense(offsets[0], "int64")] = edge
    return joined[others]
