"""The library's calls. They have these parameters in common:

axis       The one along which the rows run.
offsets    For ragged rows of a flat array: where each begins, and where the last ends.
reverse    Scans from each row's end.
dtype      The type to which the items are first converted. By default sums and products of `bool` and of
           integers take the type of `out`, or else 64 bits.
out        Takes the result, and is returned. A scan's may be its input.
canonical  Uses the order of operations that gives a row the same bits in any batch. Left at None, running
           sums use whichever order keeps those of non-negative floats from ever decreasing.
"""

from operator import index
from typing import Any, Literal, TypeVar, cast

from rowbench import masked
from rowbench.dispatch import NUMPY, library_of, through_views
from rowbench.library import INTEGERS, Library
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
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool | None = None,
) -> Array:
    """The running sums of each row. An exclusive one leaves out its own item."""
    variant = ("reverse_" if reverse else "") + ("exclusive_sum" if exclusive else "inclusive_sum")
    return _run_on_rows("scan", variant, [x], axis, offsets, dtype, out, canonical)


def scan(
    x: Array,
    op: Literal["sum", "max", "min", "product", "logsumexp"] = "sum",
    axis: int = -1,
    *,
    reverse: bool = False,
    offsets: Array | None = None,
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool | None = None,
) -> Array:
    """The running result of `op` over each row."""
    if op not in SCANS:
        raise ValueError(f"unknown op {op!r}; the choices are {', '.join(SCANS)}")
    if reverse and op != "sum":
        raise NotImplementedError(f"only sums are scanned in reverse, not {op!r}")
    variant = ("reverse_" if reverse else "") + SCANS[op]
    return _run_on_rows("scan", variant, [x], axis, offsets, dtype, out, canonical)


def reduce(
    x: Array,
    op: Literal["sum", "sum_squares", "max", "min", "argmax", "logsumexp"] = "sum",
    axis: int = -1,
    *,
    offsets: Array | None = None,
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """One result for each row; for `argmax`, the first largest item's column as int64."""
    if op not in REDUCTIONS:
        raise ValueError(f"unknown op {op!r}; the choices are {', '.join(REDUCTIONS)}")
    return _run_on_rows("transform_reduce", op, [x], axis, offsets, dtype, out, canonical)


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
    return _run_on_rows("tuple_scan", variant, [a, b], axis, offsets, None, out, canonical)


def sparse_add(a: Sparse[Array], b: Sparse[Array], *, out: Sparse[Array] | None = None) -> Sparse[Array]:
    """The sum of two CSR matrices, each as (offsets, int32 columns, values). A row's columns may be in any
    order, and may repeat; those of the sum rise. `out` must have room for the entries of both."""
    for name, matrix in ("a", a), ("b", b), ("out", a if out is None else out):
        if not isinstance(matrix, tuple | list) or len(matrix) != 3:
            raise TypeError(f"{name} must be a tuple of offsets, columns and values")
        for array in matrix:
            _rank_of(array)
    library = library_of(a[1])
    if library is None:
        offsets, columns, values = through_views(lambda *six: sparse_add(six[:3], six[3:]), [*a, *b], out)
        return offsets, columns, values
    library.require_own([*a, *b, *(out or ())])
    task, of_type = Task("sparse_sum", "add", 0, False), library.common_type(a[2], b[2])
    offsets, columns, values = library.run(task, of_type, [*a[1:], *b[1:]], [a[0], b[0]], out or ())
    if out is not None:
        return out
    count = offsets[-1]  # Left as an array, so that a trace does not take it for a constant.
    return offsets, columns[:count], values[:count]


def _rank_of(array: Any) -> int:
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"a {type(array).__name__} is no DLPack array")
    rank = len(array.shape)
    if rank == 0:
        raise ValueError("an array needs at least one axis")
    return rank


def _type_for(library: Library, variant: str, inputs: list[Any], dtype: Any, out: Any) -> str:
    """The type in which a call works, as NumPy and PyTorch choose it."""
    if dtype is not None:
        return library.name_of(dtype)
    if len(inputs) == 2:
        return library.common_type(*inputs)
    own = library.name_of(inputs[0].dtype)
    if variant.endswith(("max", "min")):
        return own
    if out is not None and (
        own in INTEGERS or library.common_type(inputs[0], out) == library.name_of(out.dtype)
    ):
        return library.name_of(out.dtype)
    if own not in INTEGERS:
        return own
    if variant.endswith("sumexp"):
        return library.default_float()
    return library.unsigned_sum if own.startswith("u") else "int64"


def _run_on_rows(
    primitive: str,
    variant: str,
    inputs: list[Any],
    axis: int,
    offsets: Array | None,
    dtype: Any,
    out: Array | None,
    canonical: bool | None,
) -> Array:
    first, ragged, given = inputs[0], [] if offsets is None else [offsets], [] if out is None else [out]
    rank, axis = _rank_of(first), index(axis)
    if not -rank <= axis < rank:
        raise ValueError(f"the shape {list(first.shape)} has no axis {axis}")
    for array in (*inputs[1:], *ragged):
        _rank_of(array)
    library = library_of(first)
    if library is None:

        def on_views(*views: Any) -> list[Any]:
            own_offsets = views[-1] if ragged else None
            return [
                _run_on_rows(
                    primitive, variant, [*views[: len(inputs)]], axis, own_offsets, dtype, None, canonical
                )
            ]

        return cast(Array, through_views(on_views, [*inputs, *ragged], out)[0])

    is_masked = library is NUMPY and hasattr(first, "_mask") and len(inputs) == 1 and out is None
    library.require_own(ragged if is_masked else [*inputs, *ragged, *given])
    of_type = _type_for(library, variant, inputs, dtype, out)
    if canonical is None:  # The CPU's usual order is from left to right, which never decreases either.
        canonical = variant.endswith("_sum") and library.is_on_gpu(first)
    task = Task(primitive, variant, axis % rank, bool(canonical) and of_type not in INTEGERS)
    if is_masked:
        return cast(Array, masked.run(task, of_type, first, ragged))
    return cast(Array, library.run(task, of_type, inputs, ragged, given)[0])
