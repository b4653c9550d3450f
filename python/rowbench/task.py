"""What is asked of the compiled module, whatever the arrays' library."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Result(NamedTuple):
    shape: Sequence[int]
    type: str
    """By the name that NumPy and PyTorch share."""
    is_per_row: bool = False


class Task(NamedTuple):
    primitive: str
    variant: str
    axis: int
    canonical: bool
    epsilon: float = 0.0

    @property
    def has_states(self) -> bool:
        """Whether the last input has one element for each row."""
        return "seeded" in self.variant

    @property
    def ranks(self) -> bool:
        return self.variant.endswith(("max", "min")) and self.primitive != "normalize"

    @property
    def input_count(self) -> int | None:
        """None for the suite's variants that Python has no call for."""
        if self.primitive == "sparse_sum":
            return 4
        own = 1 + ("backward" in self.variant) + ("recurrence" in self.variant) + self.has_states
        return None if self.variant.endswith(("dot", "soa", "aos")) or self.primitive == "transform" else own

    def on(self, of_type: str) -> "Task":
        """Integers give the same results in any order."""
        return self._replace(canonical=False) if self.canonical and "float" not in of_type else self

    def shape_of_rows(self, shape: Sequence[int], offsets: Sequence[Any]) -> Sequence[int]:
        rows = [offsets[0].shape[0] - 1] if offsets else []
        return (*shape[: self.axis], *rows, *shape[self.axis + 1 :])

    def results(
        self, inputs: Sequence[Any], offsets: Sequence[Any], of_type: str, of_columns: str
    ) -> list[Result]:
        """`of_columns` matters only to a sparse sum."""
        shape = inputs[0].shape
        if self.primitive == "sparse_sum":
            entries = (shape[0] + inputs[2].shape[0],)
            return [
                Result(offsets[0].shape, of_columns),
                Result(entries, of_columns),
                Result(entries, of_type),
            ]
        if self.primitive == "transform_reduce":
            of_rows = Result(
                self.shape_of_rows(shape, offsets),
                "int64" if self.variant.startswith("arg") else of_type,
                True,
            )
            return [of_rows] * (2 if self.variant == "mean_variance" else 1)
        if not self.variant.endswith("recurrence_backward"):
            return [Result(shape, of_type)]
        return [Result(shape, of_type)] * 2 + [Result(inputs[-1].shape, of_type, True)] * self.has_states

    def require_shapes(self, inputs: Sequence[Any], offsets: Sequence[Any]) -> None:
        """The kernels rely on these."""
        shape = inputs[0].shape
        for each in offsets:
            if len(each.shape) != 1 or each.shape[0] == 0:
                raise ValueError(
                    f"offsets has the shape {list(each.shape)}, "
                    "and must have one element for each row and one more"
                )
            if each.shape != offsets[0].shape:
                raise ValueError(f"the operands have {offsets[0].shape[0] - 1} and {each.shape[0] - 1} rows")
        if offsets and self.axis != 0:
            raise ValueError(
                f"with offsets the rows run along the first axis: give axis=0 for the shape {list(shape)}"
            )
        if offsets and offsets[0].shape[0] == 1 and shape[0] > 0:
            raise ValueError(f"offsets has no row, and must run from 0 to {shape[0]}")
        wanted = [shape] * len(inputs)
        if self.primitive == "sparse_sum":
            wanted = [inputs[i].shape[:1] for i in (0, 0, 2, 2)]
        elif self.has_states:
            wanted[-1] = self.shape_of_rows(shape, offsets)
        for each, own in zip(inputs, wanted, strict=True):
            if each.shape != own:
                raise ValueError(f"an input has the shape {list(each.shape)}, and must have {list(own)}")
