from collections.abc import Callable
from typing import Any

class Kernel:
    has_axis: bool
    has_vectors: bool

    def run(
        self,
        inputs: list[Any],
        outputs: list[Any],
        offsets: list[Any],
        axis: int,
        epsilon: float,
        in_place: int,
        repeats: bool,
        stream: int,
        exporter: object,
        allocate_beside: Callable[[Any, int], object],
        /,
    ) -> bool:
        """False if a sparse sum's columns must be sorted, and given again with `repeats`."""

def find(name: str, type: str, on_gpu: bool, is_canonical: bool, first_type: str, /) -> Kernel | None: ...
