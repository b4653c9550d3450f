"""The library's calls. They have these parameters in common:

axis       The one along which the rows run.
offsets    For ragged rows of a flat array: where each begins, and where the last ends.
reverse    Scans from each row's end.
out        Takes the result, and is returned. A scan's may be its input.
canonical  Uses the order of operations that gives a row the same bits in any batch.
"""

from operator import index
from typing import Any, Literal, TypeVar, cast

from rowbench.dispatch import no_array, run
from rowbench.task import Task

Array = TypeVar("Array")
Sparse = tuple[Array, Array, Array]

SCANS = {
    "sum": "inclusive_sum",
    "max": "inclusive_max",
    "min": "inclusive_min",
    "product": "inclusive_product",
    "logsumexp": "logcumsumexp",
}
REDUCTIONS = ("sum", "sum_squares", "max", "min", "argmax", "logsumexp")


def cumsum(
    x: Array,
    axis: int = -1,
    *,
    reverse: bool = False,
    exclusive: bool = False,
    offsets: Array | None = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """The running sums of each row, in the type of `x`. An exclusive one leaves out its own item."""
    variant = ("reverse_" if reverse else "") + ("exclusive_sum" if exclusive else "inclusive_sum")
    return _run_on_rows("scan", variant, [x], axis, offsets, out, canonical)


def scan(
    x: Array,
    op: Literal["sum", "max", "min", "product", "logsumexp"] = "sum",
    axis: int = -1,
    *,
    reverse: bool = False,
    offsets: Array | None = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """The running result of `op` over each row."""
    if op not in SCANS:
        raise ValueError(f"unknown op {op!r}; the choices are {', '.join(SCANS)}")
    if reverse and op != "sum":
        raise NotImplementedError(f"only sums are scanned in reverse, not {op!r}")
    return _run_on_rows(
        "scan", ("reverse_" if reverse else "") + SCANS[op], [x], axis, offsets, out, canonical
    )


def reduce(
    x: Array,
    op: Literal["sum", "sum_squares", "max", "min", "argmax", "logsumexp"] = "sum",
    axis: int = -1,
    *,
    offsets: Array | None = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """One result for each row, in the type of `x`; for `argmax`, the first largest item's column as int64."""
    if op not in REDUCTIONS:
        raise ValueError(f"unknown op {op!r}; the choices are {', '.join(REDUCTIONS)}")
    return _run_on_rows("transform_reduce", op, [x], axis, offsets, out, canonical)


def recurrence(
    a: Array,
    b: Array,
    axis: int = -1,
    *,
    reverse: bool = False,
    offsets: Array | None = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """h[i] = a[i] h[i - 1] + b[i] along each row, whose first h is its first b. `out` may be `b`."""
    variant = "reverse_affine_soa" if reverse else "inclusive_affine_soa"
    return _run_on_rows("tuple_scan", variant, [a, b], axis, offsets, out, canonical)


def sparse_add(a: Sparse[Array], b: Sparse[Array], *, out: Sparse[Array] | None = None) -> Sparse[Array]:
    """The sum of two CSR matrices, each as (offsets, columns, values), whose int32 columns rise within a row.

    It waits for the number of entries, unless it is given an `out` with room for those of both.
    """
    for name, matrix in ("a", a), ("b", b), ("out", a if out is None else out):
        if not isinstance(matrix, tuple | list) or len(matrix) != 3:
            raise TypeError(f"{name} must be a tuple of offsets, columns and values")
        for array in matrix:
            _rank_of(array)
    task = Task("sparse_sum", "add", 0, False)
    offsets, columns, values = run(task, [*a[1:], *b[1:]], [a[0], b[0]], out or [])
    if out is not None:
        return out
    count = int(offsets[-1])
    return offsets, columns[:count], values[:count]


def _rank_of(array: Any) -> int:
    if not hasattr(array, "__dlpack__"):
        raise no_array(array)
    rank = len(array.shape)
    if rank == 0:
        raise ValueError("an array needs at least one axis")
    return rank


def _run_on_rows(
    primitive: str,
    variant: str,
    inputs: list[Array],
    axis: int,
    offsets: Array | None,
    out: Array | None,
    canonical: bool,
) -> Array:
    rank, axis = _rank_of(inputs[0]), index(axis)
    if not -rank <= axis < rank:
        raise ValueError(f"the shape {list(cast(Any, inputs[0]).shape)} has no axis {axis}")
    if offsets is not None:
        _rank_of(offsets)
    task = Task(primitive, variant, axis % rank, bool(canonical))
    result: Array = run(task, inputs, [] if offsets is None else [offsets], [] if out is None else [out])[-1]
    return result
