from collections.abc import Callable
from typing import Any

def has_kernel(task: tuple[str, str, int, bool], type: str, on_gpu: bool, on_last_axis: bool, /) -> bool: ...
def run(
    task: tuple[str, str, int, bool],
    inputs: list[Any],
    outputs: list[Any],
    offsets: list[Any],
    repeats: bool,
    stream: int,
    exporter: object,
    allocate_beside: Callable[[Any, int], object],
    /,
) -> bool:
    """False if a sparse sum's columns must be sorted, and given again with `repeats`."""
