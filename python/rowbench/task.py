"""What is asked of the compiled module, whatever the arrays' library."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Task(NamedTuple):
    primitive: str
    variant: str
    axis: int
    canonical: bool

    def outputs(
        self, inputs: Sequence[Any], offsets: Sequence[Any]
    ) -> list[tuple[Sequence[int], str | None]]:
        """The shape of each, and its type where that is not the last input's."""
        shape = inputs[0].shape
        if self.primitive == "scan":
            return [(shape, None)]
        if self.primitive == "tuple_scan":
            return [(shape, None), (shape, None)]
        if self.primitive == "sparse_sum":
            entries = (shape[0] + inputs[2].shape[0],)
            return [(offsets[0].shape, "int32"), (entries, "int32"), (entries, None)]
        rows = (
            (max(offsets[0].shape[0] - 1, 0),) if offsets else (*shape[: self.axis], *shape[self.axis + 1 :])
        )
        return [(rows, "int64" if self.variant == "argmax" else None)]
