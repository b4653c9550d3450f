"""A KernelBench file as a problem."""

import importlib
import inspect
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from rowbench.judge.buffers import type_of
from rowbench.problems import FLOATS, Input, Problem


def problems_in(file: ModuleType) -> list[Problem]:
    """One, or none if it is no such file."""
    if not all(hasattr(file, name) for name in ("Model", "get_inputs", "get_init_inputs")):
        return []
    torch = importlib.import_module("torch")
    with torch.device("meta"):
        arguments = [*file.get_inputs()]
    parameters = [*inspect.signature(file.Model.forward).parameters][1:]
    places = [place for place, each in enumerate(arguments) if isinstance(each, torch.Tensor)]
    largest = max((arguments[place] for place in places), key=torch.numel, default=torch.empty(()))
    if largest.ndim == 0:
        raise ValueError("get_inputs gives no tensor with an axis")
    axes = [f"axis{index}" for index in range(largest.ndim)]
    inputs = {
        parameters[place] if len(parameters) >= len(arguments) else f"input {place}": Input(
            " ".join(axes if each is largest else map(str, each.shape)), type_of(each)
        )
        for place in places
        for each in [arguments[place]]
    }
    main_type = next((each.type for each in inputs.values() if each.type in FLOATS), None) or type_of(largest)

    def built(model_type: Any) -> Any:
        torch.manual_seed(0)
        return model_type(*file.get_init_inputs())

    def as_function(model: Any) -> Callable[..., Any]:
        def forward(*tensors: Any) -> Any:
            given = dict(zip(places, tensors, strict=True))
            with torch.no_grad():
                return model(*(given.get(place, each) for place, each in enumerate(arguments)))

        return forward

    @cache
    def reference(device: str, is_wide: bool) -> Callable[..., Any]:
        return as_function(built(file.Model).to(device, torch.float64 if is_wide else None))

    @cache
    def adopt(model_type: Any, device: str) -> Callable[..., Any]:
        """Parameters are equal by name, and where the names differ by having been drawn from one seed."""
        model, state = built(model_type), built(file.Model).state_dict()
        own = model.state_dict()
        shared = {name: each for name, each in state.items() if name in own and own[name].shape == each.shape}
        model.load_state_dict(shared, strict=False)
        return as_function(model.to(device))

    def own_inputs() -> list[Any]:
        return [each for each in file.get_inputs() if isinstance(each, torch.Tensor)]

    name = re.sub(r"\W", "_", Path(str(file.__file__)).stem, flags=re.ASCII)
    shape = "x".join(map(str, largest.shape))
    return [Problem(name, inputs, axes, [main_type], [shape], "torch", False, reference, own_inputs, adopt)]
