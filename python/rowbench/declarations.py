"""How a file says which of its functions are kernels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rowbench.problems import Function, names_in


@dataclass(frozen=True)
class Declaration:
    function: Callable[..., Any]
    variant: str
    types: list[str]
    arrays: str
    device: str | None
    promises: list[str]
    limits: dict[str, int]
    pitched: bool


declared: list[Declaration] = []
"""Those of the file that is being loaded."""


def implements(
    variant: str,
    *,
    types: Sequence[str],
    arrays: Literal["numpy", "torch", "cupy", "jax"],
    device: Literal["cpu", "gpu"] | None = None,
    promises: Sequence[str] = (),
    shortest_row: int = 0,
    longest_row: int = 0,
    row_multiple: int = 0,
    size_limit: int = 0,
    pitched: bool = False,
) -> Callable[[Function], Function]:
    """Offers a function, under its name, as `variant` for each of `types`: "scan/inclusive_sum", a problem's
    name, or that and "/backward".

    It takes the variant's inputs, as arrays of the library that `arrays` names, and either takes its outputs
    after them or returns them. A limit of 0 is none.
    """
    if not isinstance(variant, str) or variant.count("/") > 1:
        raise ValueError(f'implements takes a "PRIMITIVE/VARIANT" or a problem\'s name, not {variant!r}')
    if "/" not in variant:
        variant += "/forward"
    limits = {
        "shortest_row": shortest_row,
        "longest_row": longest_row,
        "row_multiple": row_multiple,
        "size_limit": size_limit,
    }
    for name, limit in limits.items():
        if not isinstance(limit, int) or not 0 <= limit < 2**63:
            raise ValueError(f"{name} must be a count, not {limit!r}")
    type_names, promise_names = names_in("types", types), names_in("promises", promises)
    if not type_names:
        raise ValueError("types is empty")

    def declare(function: Function) -> Function:
        declared.append(
            Declaration(function, variant, type_names, arrays, device, promise_names, limits, bool(pitched))
        )
        return function

    return declare
