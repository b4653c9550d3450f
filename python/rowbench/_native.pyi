from collections.abc import Callable

def run(
    primitive: str,
    variant: str,
    canonical: bool,
    axis: int,
    inputs: list[object],
    outputs: list[object],
    offsets: list[object],
    stream: int,
    allocate: Callable[[int], object],
    /,
) -> None: ...
