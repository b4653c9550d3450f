"""The calls on dense arrays. They have these parameters in common:

axis       The one along which the rows run.
offsets    For ragged rows along the first axis: where each begins, and where the last ends.
reverse    Scans from each row's end.
exclusive  Leaves each item out of its own result.
dtype      The type to which the items are first converted. By default sums and products of `bool` and of
           integers take the type of `out`, or else 64 bits.
out        Takes the result, and is returned. If it has the input's shape, it may be the input.
canonical  Uses the order of operations that gives a row the same bits in any batch. Left at None, running
           sums use whichever order keeps those of non-negative floats from ever decreasing.
"""

from typing import Any, Literal, TypeVar, cast

from rowbench.calls import call

Array = TypeVar("Array")

SCANS = {
    "sum": "inclusive_sum",
    "max": "inclusive_max",
    "min": "inclusive_min",
    "product": "inclusive_product",
    "logsumexp": "logcumsumexp",
}
REDUCTIONS = {
    name: name for name in ("sum", "sum_squares", "mean", "max", "min", "argmax", "argmin", "logsumexp")
} | {"var": "mean_variance"}


def _unknown(op: str, choices: dict[str, str]) -> ValueError:
    return ValueError(f"unknown op {op!r}; the choices are {', '.join(choices)}")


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
    """The running sums of each row."""
    variant = ("reverse_" if reverse else "") + ("exclusive_sum" if exclusive else "inclusive_sum")
    return cast(Array, call("scan", variant, x, axis, offsets, dtype, out, canonical))


def scan(
    x: Array,
    op: Literal["sum", "max", "min", "product", "logsumexp"] = "sum",
    axis: int = -1,
    *,
    reverse: bool = False,
    exclusive: bool = False,
    offsets: Array | None = None,
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool | None = None,
) -> Array:
    """The running result of `op` over each row. An exclusive one starts with that of an empty row."""
    if op not in SCANS:
        raise _unknown(op, SCANS)
    variant = ("reverse_" if reverse else "") + ("exclusive_sum" if exclusive and op == "sum" else SCANS[op])
    return cast(
        Array,
        call("scan", variant, x, axis, offsets, dtype, out, canonical, shifts=exclusive and op != "sum"),
    )


def reduce(
    x: Array,
    op: Literal["sum", "sum_squares", "mean", "var", "max", "min", "argmax", "argmin", "logsumexp"] = "sum",
    axis: int | None = -1,
    *,
    keepdims: bool = False,
    offsets: Array | None = None,
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """One result for each row; with no `axis`, for the whole array. "var" is the mean squared deviation, and
    "argmax" and "argmin" give the first such item's column as int64."""
    if op not in REDUCTIONS:
        raise _unknown(op, REDUCTIONS)
    return cast(
        Array,
        call("transform_reduce", REDUCTIONS[op], x, axis, offsets, dtype, out, canonical, keepdims=keepdims),
    )


def recurrence(
    a: Array | float,
    b: Array,
    axis: int = -1,
    *,
    reverse: bool = False,
    initial: Array | float | None = None,
    offsets: Array | None = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """h[i] = a[i] h[i - 1] + b[i] along each row. `a` is broadcast to the shape of `b`, and `initial` to
    that of a reduction. Without it a row's first h is its first b. `out` may be `b`."""
    variant = ("reverse_" if reverse else "") + ("recurrence" if initial is None else "seeded_recurrence")
    return cast(
        Array,
        call(
            "tuple_scan",
            variant,
            b,
            axis,
            offsets,
            None,
            out,
            canonical,
            more=(a,) if initial is None else (a, initial),
        ),
    )


def softmax(
    x: Array,
    axis: int = -1,
    *,
    offsets: Array | None = None,
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """As in PyTorch, -inf masks an item, and a row that has nothing else is all NaN."""
    return cast(Array, call("normalize", "softmax", x, axis, offsets, dtype, out, canonical))


def log_softmax(
    x: Array,
    axis: int = -1,
    *,
    offsets: Array | None = None,
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """x - logsumexp(x)"""
    return cast(Array, call("normalize", "log_softmax", x, axis, offsets, dtype, out, canonical))


def rms_norm(
    x: Array,
    axis: int = -1,
    *,
    eps: float = 1e-6,
    offsets: Array | None = None,
    dtype: Any = None,
    out: Array | None = None,
    canonical: bool = False,
) -> Array:
    """x / sqrt(mean(x²) + eps)"""
    return cast(Array, call("normalize", "rms", x, axis, offsets, dtype, out, canonical, eps))
