from collections.abc import Callable

def run(
    primitive: str,
    variant: str,
    axis: int,
    canonical: bool,
    inputs: list[object],
    outputs: list[object],
    offsets: list[object],
    stream: int,
    allocate: Callable[[int], object],
    /,
) -> None: ...
