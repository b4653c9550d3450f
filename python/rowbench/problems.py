"""How a file defines an operation of its own, by a reference. See docs/kernels.md."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

FLOATS = "f16", "bf16", "f32", "f64"
TYPES = *FLOATS, "bool", *(f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64))


@dataclass(frozen=True)
class Input:
    """One with a type or a range of its own. Integers stay under `high`, which may name an axis."""

    axes: str
    type: str | None = None
    low: float | None = None
    high: float | str | None = None
    finite: bool = False
    """It has no NaNs or infinities, as is so of any with a range."""

    def __post_init__(self) -> None:
        if not isinstance(self.axes, str) or not all(
            axis.isidentifier() or (axis.isdecimal() and 0 < int(axis) < 2**50) for axis in self.axes.split()
        ):
            raise ValueError(f'axes are names or sizes, as in "rows 3", not {self.axes!r}')
        if self.type is not None and self.type not in TYPES:
            raise ValueError(f"unknown type {self.type!r}; the choices are {', '.join(TYPES)}")
        numbers = [
            each for each in (self.low, None if isinstance(self.high, str) else self.high) if each is not None
        ]
        if not all(isinstance(each, int | float) and abs(each) < 1e308 for each in numbers) or (
            len(numbers) == 2 and numbers[0] >= numbers[1]
        ):
            raise ValueError(f"from {self.low!r} to {self.high!r} is no range")


@dataclass(frozen=True)
class Problem:
    name: str
    inputs: dict[str, Input]
    """In the order in which a kernel takes them."""
    axes: list[str]
    types: list[str]
    shapes: list[str]
    arrays: str
    backward: bool
    reference: Callable[[str, bool], Callable[..., Any]]
    """The function of the inputs on a device, in their own types or in f64."""
    own_inputs: Callable[[], Sequence[Any]] | None = None
    adopt: Callable[[Any, str], Callable[..., Any]] | None = None
    """For KernelBench: the function of the inputs that a `ModelNew` is, on a device."""


defined: list[Problem] = []
"""Those of the file that is being loaded."""


def problem(
    *,
    types: Sequence[str],
    shapes: Sequence[str],
    arrays: Literal["torch", "numpy"] = "torch",
    backward: bool = False,
    **inputs: str | Input,
) -> Callable[[Function], Function]:
    """Makes a function the reference of a problem of its name. Each input is given with its axes, and a
    shape has their sizes in order of first appearance. `backward` adds its gradients, by autograd."""
    described = {name: each if isinstance(each, Input) else Input(each) for name, each in inputs.items()}
    axes = [
        *dict.fromkeys(
            axis for each in described.values() for axis in each.axes.split() if axis.isidentifier()
        )
    ]
    type_names, shape_names = names_in("types", types), names_in("shapes", shapes)
    if not (axes and type_names and shape_names):
        raise ValueError("a problem needs an input with a named axis, a type and a shape")
    if arrays not in ("torch", "numpy"):
        raise ValueError(f'the arrays of a problem are "torch" or "numpy", not {arrays!r}')
    if arrays == "numpy" and (
        backward or "bf16" in [*type_names, *(each.type for each in described.values())]
    ):
        raise ValueError(f'{"backward" if backward else "bf16"} needs arrays="torch"')
    for name, each in described.items():
        if isinstance(each.high, str) and each.high not in axes:
            raise ValueError(f"{name} goes up to {each.high!r}, which is no axis")

    def define(function: Function) -> Function:
        parameters = inspect.signature(function).parameters
        names = [name for name, each in parameters.items() if name in described or each.default is each.empty]
        if sorted(names) != sorted(described):
            raise TypeError(
                f"{function.__name__} takes {', '.join(names)}, but its inputs are {', '.join(described)}"
            )

        def reference(*values: Any) -> Any:
            return function(**dict(zip(names, values, strict=True)))

        ordered = {name: described[name] for name in names}
        defined.append(
            Problem(
                function.__name__,
                ordered,
                axes,
                type_names,
                shape_names,
                arrays,
                bool(backward),
                lambda *_: reference,
            )
        )
        return function

    return define


def names_in(option: str, values: Sequence[str]) -> list[str]:
    if isinstance(values, str) or not all(isinstance(value, str) for value in values):
        raise TypeError(f"{option} must be a list of names, not {values!r}")
    return list(values)
