"""What is asked of the compiled module, whatever the arrays' library."""

from collections.abc import Sequence
from typing import Any, NamedTuple

Result = tuple[Sequence[int], str]
"""A shape, and the name that NumPy and PyTorch share for a type."""


class Task(NamedTuple):
    primitive: str
    variant: str
    axis: int
    canonical: bool

    def results(self, inputs: Sequence[Any], offsets: Sequence[Any], of_type: str) -> list[Result]:
        """`of_type` is the last input's."""
        shape = inputs[0].shape
        if self.primitive == "sparse_sum":
            entries = [shape[0] + inputs[2].shape[0]]
            return [(offsets[0].shape, "int32"), (entries, "int32"), (entries, of_type)]
        if self.primitive != "transform_reduce":
            return [(shape, of_type)]
        rows = (
            [max(offsets[0].shape[0] - 1, 0)] if offsets else [*shape[: self.axis], *shape[self.axis + 1 :]]
        )
        return [(rows, "int64" if self.variant == "argmax" else of_type)]
