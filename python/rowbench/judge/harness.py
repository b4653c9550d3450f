"""What the program's workers call. Text goes both ways as JSON."""

import inspect
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from rowbench.declarations import Declaration
from rowbench.judge.buffers import Buffer, Caller, library_named, require_like
from rowbench.judge.files import explain, kernel_for, load, problems_of
from rowbench.judge.problem_calls import ProblemCall
from rowbench.problems import Problem

__all__ = ["Call", "ProblemCall", "describe", "explain", "load"]

LAYOUT_PARAMETERS = ("offsets", "axis", "flags", "keys")


def describe(path: str) -> str:
    file = load(path)
    functions = [*map(_description, file.kernels)]
    if not functions and hasattr(file.module, "ModelNew"):
        limits = dict.fromkeys(["shortest_row", "longest_row", "row_multiple", "size_limit"], 0)
        model = Declaration(describe, "", [], "torch", None, [], limits, False)
        functions = [_description(model) | {"name": Path(path).stem}]
    return json.dumps({"functions": functions, "problems": [*map(_definition, problems_of(path).values())]})


def _definition(problem: Problem) -> dict[str, Any]:
    """A `Definition` of definition.hpp."""
    inputs = [
        {
            "name": name,
            "dtype": each.type or "",
            "axes": each.axes.split(),
            "low": -sys.float_info.max if each.low is None else each.low,
            "high": each.high if isinstance(each.high, int | float) else sys.float_info.max,
            "high_axis": each.high if isinstance(each.high, str) else "",
            "finite": bool(each.finite),
        }
        for name, each in problem.inputs.items()
    ]
    return {name: getattr(problem, name) for name in ("name", "axes", "shapes", "types", "backward")} | {
        "inputs": inputs,
        "has_own_inputs": problem.own_inputs is not None,
        "is_for_numpy": problem.arrays == "numpy",
    }


def _description(declaration: Declaration) -> dict[str, Any]:
    function = declaration.function
    if not hasattr(function, "__name__"):
        raise TypeError(f"implements takes a function, which has a name, not {function!r}")
    library = library_named(declaration.arrays, declaration.device)
    for type_name in declaration.types:
        library.require(type_name)
    if declaration.pitched and not library.is_mutable:
        raise ValueError(f"{library.name} arrays cannot have pitched rows")

    parameters = inspect.signature(function).parameters.values()
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return {
        "name": function.__name__,
        "variant": declaration.variant,
        "types": declaration.types,
        "on_gpu": library.on_gpu,
        "can_write": library.is_mutable,
        "promises": declaration.promises,
        "limits": declaration.limits,
        "pitched": declaration.pitched,
        "arrays": sum(p.default is p.empty and p.name not in LAYOUT_PARAMETERS for p in positional),
        "parameters": sum(p.default is p.empty for p in positional),
        "layouts": [p.name for p in parameters if p.name in LAYOUT_PARAMETERS],
        "needed_layouts": [
            p.name for p in parameters if p.name in LAYOUT_PARAMETERS and p.default is p.empty
        ],
    }


class Call(Caller):
    """One of a file's functions, on one case's buffers."""

    def __init__(self, text: str) -> None:
        request = json.loads(text)
        kernel = kernel_for(request)
        self.function = kernel.function
        self.library = library_named(kernel.arrays, "gpu" if request["on_gpu"] else "cpu")
        self.request = request
        self.outputs = [Buffer(**output) for output in request["outputs"]]
        self._wrap(request["stream"])

    def _wrap(self, stream: int) -> None:
        request = self.request

        def wrap(buffers: list[dict[str, Any]]) -> list[Any]:
            return [self.library.wrap(Buffer(**buffer), stream) for buffer in buffers]

        self.arrays = wrap(request["inputs"] + ([] if request["returns"] else request["outputs"]))
        self.keywords = {"axis": request["axis"]} if "axis" in request else {}
        for name, buffers in request["marks"].items():
            self.keywords[name] = wrap(buffers)[0] if len(buffers) == 1 else tuple(wrap(buffers))

    def launch(self, stream: int) -> None:
        self.results = []
        if not self.library.is_mutable:
            self._wrap(stream)  # The values have changed, which such an array's never do.
        with self.library.on(stream):
            returned = self.function(*self.arrays, **self.keywords)
        if self.request["returns"]:
            self.results = self.library.arrays_in(returned, len(self.outputs), self.function.__name__)
            self.library.join(self.results, stream)

    def finish(self, stream: int) -> None:
        """Copies what was returned into the outputs. It neither converts nor broadcasts."""
        for index, (result, output) in enumerate(zip(self.results, self.outputs, strict=True)):
            shape = list(result.shape)
            if index in self.request["partly_used"] and len(shape) == 1 and shape < output.shape:
                output = replace(output, shape=shape)
            require_like(index, result, output.dtype, output.shape)
            with self.library.on(stream):
                self.library.store(result, output, stream)
