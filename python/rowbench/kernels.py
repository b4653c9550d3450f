"""Chooses the compiled kernel for a task."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from rowbench import _native
from rowbench.library import INTEGERS
from rowbench.task import Task

WIDER = {
    **dict.fromkeys(["int8", "uint8", "int16", "uint16"], "int32"),
    **dict.fromkeys(["bool", "int32", "uint32", "uint64"], "int64"),
    **dict.fromkeys(["float16", "bfloat16"], "float32"),
}
TYPES = *sorted(INTEGERS), "bfloat16", "float16", "float32", "float64"

Layout = Literal["adjacent", "axis", "vectors"]


class Choice(NamedTuple):
    kernel: _native.Kernel
    type: str
    first_type: str
    """Of the first input, which a kernel may widen itself."""
    transposes: bool
    """Whether the rows must first be made adjacent."""
    in_place: int
    """The input that the last output may be, or -1."""
    writes_products: bool
    """Whether it needs a first output, for the running products of a recurrence's factors."""


def _candidates(task: Task, of_type: str | None) -> Iterator[str]:
    if of_type == "bool" and task.variant == "min":
        of_type = "uint8"  # An empty row gives 255.
    while of_type is not None:
        yield of_type
        # Sums and products wrap alike in both kinds of integer, but the order differs.
        of_type = None if of_type == "uint64" and task.ranks else WIDER.get(of_type)


def _variant_of(task: Task) -> str:
    steps = {"recurrence": "inclusive_affine_soa", "reverse_recurrence": "reverse_affine_soa"}
    return steps.get(task.variant, task.variant) if task.canonical else task.variant


def _find(task: Task, of_type: str, first_type: str, on_gpu: bool) -> _native.Kernel | None:
    own, first = (
        name.replace("bool", "u8").replace("uint", "u").replace("int", "i").replace("float", "f")
        for name in (of_type, first_type)
    )
    return _native.find(f"{task.primitive}/{_variant_of(task)}", own, on_gpu, task.canonical, first)


@cache
def choose(task: Task, first_type: str, of_type: str, on_gpu: bool, layout: Layout) -> Choice:
    """A conversion is quicker than a transposition, and so comes first."""
    is_sparse = task.primitive == "sparse_sum"
    for transposes in False, True:
        for candidate in _candidates(task, of_type):
            for first in (first_type,) if is_sparse else (first_type, candidate):
                kernel = _find(task, candidate, first, on_gpu)
                if kernel is None or (first != candidate != of_type and not is_sparse):
                    continue
                if (
                    transposes
                    or {"adjacent": True, "axis": kernel.has_axis, "vectors": kernel.has_vectors}[layout]
                ):
                    in_place = (
                        -1
                        if "backward" in task.variant
                        else {"scan": 0, "normalize": 0, "tuple_scan": 1}.get(task.primitive, -1)
                    )
                    return Choice(
                        kernel, candidate, first, transposes, in_place, _variant_of(task) != task.variant
                    )

    kind = "canonical " * task.canonical + ("GPU" if on_gpu else "CPU")
    lack = f"{task.primitive}/{task.variant} has no {kind} kernel"
    others = [name for name in TYPES if _find(task, name, first_type if is_sparse else name, on_gpu)]
    if others:
        raise TypeError(f"{lack} for {of_type}; it has {', '.join(others)}")
    raise NotImplementedError(lack)
