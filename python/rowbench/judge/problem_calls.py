"""A problem's kernel, or its reference as a peer, on one case's buffers."""

import importlib
import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from rowbench.judge.answers import gradients_of
from rowbench.judge.buffers import Caller, dtype_named, library_named, require_like, results_in
from rowbench.judge.files import kernel_for, load, problems_of


class ProblemCall(Caller):
    def __init__(self, text: str) -> None:
        self.request = request = json.loads(text)
        self.function, arrays = _function_for(request)
        self.library = library_named(arrays, "gpu" if request["on_gpu"] else "cpu")
        self.returns = request["parameters"] <= len(request["inputs"])
        self.wanted = [(dtype_named(each["dtype"]), each["shape"]) for each in request["outputs"]]
        self._wrap(request["stream"])
        if not request["path"]:
            self.launch(request["stream"])

    def _wrap(self, stream: int) -> None:
        tensors = self.request["inputs"] + ([] if self.returns else self.request["outputs"])
        self.arrays = [self.library.wrap_tensor(each, each["address"], stream) for each in tensors]

    def launch(self, stream: int) -> list[int]:
        """The addresses of the outputs, if the function makes its own."""
        self.results = []
        if not self.library.is_mutable:
            self._wrap(stream)
        with self.library.on(stream):
            returned = self.function(*self.arrays)
            if not self.returns:
                return []
            results = self.library.arrays_in(returned, len(self.wanted), self.request["name"])
            self.library.join(results, stream)
            self.results = [*map(self.library.dense, results)]
        for index, ((result, _), wanted) in enumerate(zip(self.results, self.wanted, strict=True)):
            require_like(index, result, *wanted)
        return [address for _, address in self.results]


def _function_for(request: dict[str, Any]) -> tuple[Callable[..., Any], str]:
    """And the library of its arrays."""
    device, count = "cuda" if request["on_gpu"] else "cpu", request["parameters"]
    place = request["problem_path"], request["problem"]
    if request["path"] and load(request["path"]).kernels:
        kernel = kernel_for(request)
        function, arrays = kernel.function, kernel.arrays
    else:
        problem = problems_of(place[0])[place[1]]
        if request["path"] and problem.adopt:
            return problem.adopt(load(request["path"]).module.ModelNew, device), "torch"
        if request["name"] == "torch_compile":
            sizes = str([(each["dtype"], each["shape"]) for each in request["inputs"]])
            return _compiled(place, device, count if request["is_backward"] else 0, sizes), "torch"
        function, arrays = problem.reference(device, False), problem.arrays
    if count >= len(request["inputs"]):
        return function, arrays
    if arrays != "torch":
        raise TypeError(f"{request['name']} must take the results' gradients too, unless it is PyTorch's")
    return gradients_of(function, count), arrays


@lru_cache(1)
def _compiled(place: tuple[str, str], device: str, differentiated: int, _sizes: str) -> Any:
    """A backward pass is compiled as one with the forward pass, of which it keeps only what it needs."""
    torch = importlib.import_module("torch")
    reference = problems_of(place[0])[place[1]].reference(device, False)

    def backward(*arrays: Any) -> Any:
        inputs = arrays[:differentiated]

        def of_floats(floats: dict[int, Any]) -> list[Any]:
            results = results_in(reference(*(floats.get(index, each) for index, each in enumerate(inputs))))
            return [each for each in results if each.is_floating_point()]

        _, pull_back = torch.func.vjp(
            of_floats, {index: each for index, each in enumerate(inputs) if each.is_floating_point()}
        )
        return [*pull_back([*arrays[differentiated:]])[0].values()]

    torch.compiler.reset()  # After a few shapes it would stop compiling.
    return torch.compile(backward if differentiated else reference, dynamic=False)
