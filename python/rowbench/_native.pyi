from collections.abc import Callable
from typing import Any

def run(
    task: tuple[str, str, int, bool],
    inputs: list[Any],
    outputs: list[Any],
    offsets: list[Any],
    stream: int,
    exporter: object,
    allocate_beside: Callable[[Any, int], object],
    /,
) -> None: ...
