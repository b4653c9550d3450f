"""What is asked of the compiled module, whatever the arrays' library."""

from collections.abc import Sequence
from typing import Any, NamedTuple

Output = tuple[Sequence[int] | None, str | None]
"""A shape and the name of a type. None stands for the last input's."""


class Task(NamedTuple):
    primitive: str
    variant: str
    axis: int
    canonical: bool

    def outputs(self, inputs: Sequence[Any], offsets: Sequence[Any]) -> Sequence[Output]:
        if self.primitive == "scan":
            return ((None, None),)
        if self.primitive == "tuple_scan":
            return (None, None), (None, None)
        shape = [*inputs[0].shape]
        if self.primitive == "sparse_sum":
            entries = [shape[0] + inputs[2].shape[0]]
            return (offsets[0].shape, "int32"), (entries, "int32"), (entries, None)
        if offsets:
            shape = [max(offsets[0].shape[0] - 1, 0)]
        else:
            del shape[self.axis]
        return ((shape, "int64" if self.variant == "argmax" else None),)
