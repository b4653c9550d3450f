"""The process of a problem's reference. It answers each `Question` of definition.hpp with a line."""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache
from math import prod
from typing import Any

from rowbench.judge.answers import Arrays, Trial, are_close, gradients_of, is_float
from rowbench.judge.buffers import dtype_named, dtype_of, library_named, mapped, results_in, type_of, width_of
from rowbench.judge.files import explain, problems_of
from rowbench.problems import FLOATS, Input

Tensor = dict[str, Any]

LARGE = 2**27
"""So many items of an input are enough at a time, where the reference can take them so."""


class Mistake(Exception):
    """One that no other shape would avoid."""


class Workload:
    def __init__(self, path: str, problem: str, is_backward: bool, tensors: list[Tensor], gpu: int) -> None:
        self.problem = problems_of(path)[problem]
        self.device = "cpu" if gpu < 0 else f"cuda:{gpu}"
        self.arrays = Arrays(self.problem.arrays, self.device)
        self.library = library_named(self.problem.arrays, "cpu" if gpu < 0 else "gpu")
        if gpu >= 0:
            self.arrays.module.cuda.set_device(gpu)
        self.is_backward, self.inputs = False, tensors

        samples = self.samples()
        results = self.call(samples, False)
        names = ["result"] if len(results) == 1 else [f"result {index}" for index in range(len(results))]
        if is_backward:
            moved = [(name, each) for name, each in zip(names, results, strict=True) if is_float(each)]
            self.inputs = tensors + [_tensor(f"gradient of {name}", each) for name, each in moved]
            names = [f"gradient of {each['name']}" for each in tensors if each["dtype"] in FLOATS]
            self.is_backward, samples = True, [*samples, *(each for _, each in moved)]
            results = self.call(samples, False)
        self.outputs = [_tensor(name, each) for name, each in zip(names, results, strict=True)]
        if not results or any(0 in each.shape for each in results):
            raise ValueError("it gives an empty result")
        narrow = "bf16" if self.arrays.is_torch else "f32"
        self.bounds = [each | {"dtype": "f64" if each["dtype"] == "f64" else narrow} for each in self.outputs]
        self.step = self.independent_step(samples, results)
        # KernelBench states no ranges, and one logarithm of a negative item would leave a whole loss out.
        is_probed = self.problem.own_inputs and not _has_nan(results)
        del results
        self.never_negative = [
            place for place, each in enumerate(samples) if is_probed and self.refuses_negated(each, samples)
        ]

    def samples(self) -> list[Any]:
        """Any inputs that the reference takes."""
        if self.problem.own_inputs:
            with self.arrays.module.device(self.device):
                return [each.to(self.device) for each in self.problem.own_inputs()]
        return [self.sample(*pair) for pair in zip(self.inputs, self.problem.inputs.values(), strict=True)]

    def sample(self, tensor: Tensor, limits: Input) -> Any:
        high = limits.high if isinstance(limits.high, int | float) else None
        low = limits.low if limits.low is not None else 0 if high is None else min(0, high - 1)
        span = 0 if tensor["dtype"] not in FLOATS else 1 if high is None else high - low
        return self.arrays.cast(
            self.arrays.uniform(tensor["shape"], low, low + span), dtype_named(tensor["dtype"])
        )

    def call(self, inputs: list[Any], is_wide: bool) -> list[Any]:
        function, xp = self.problem.reference(self.device, is_wide), self.arrays.module
        if self.is_backward:
            function = gradients_of(function, len(self.problem.inputs))
        with ExitStack() as stack:
            if self.arrays.is_torch and is_wide:  # For the constants that it makes.
                stack.callback(xp.set_default_dtype, xp.get_default_dtype())
                xp.set_default_dtype(xp.float64)
            results = results_in(function(*inputs))
        if not all(map(self.library.is_array, results)):
            kinds = ", ".join(type(each).__name__ for each in results)
            raise Mistake(f"it must return {self.problem.arrays}'s arrays, and returned {kinds}")
        return [each.detach() if self.arrays.is_torch else xp.asarray(each) for each in results]

    def independent_step(self, samples: list[Any], results: list[Any]) -> int:
        """How much of a large first axis to take at a time, or 0 if its parts are not independent."""
        largest = max((each.shape for each in samples), key=prod)
        if prod(largest) <= 2 * LARGE or any(each.shape[:1] != largest[:1] for each in results):
            return 0
        self.length, step = largest[0], largest[0] * LARGE // prod(largest) or 1
        try:
            for part in slice(step), slice(-step, None):
                pairs = zip(self.call(self.cut(samples, part), False), self.cut(results, part), strict=True)
                if not all(are_close(self.arrays, *pair, 2**-18) for pair in pairs):
                    return 0
        except (RuntimeError, ValueError, IndexError):  # Another axis is as long.
            return 0
        return int(step)

    def refuses_negated(self, one: Any, samples: list[Any]) -> bool:
        """Whether the sign of a single item, of an input with no negative ones, makes a result NaN."""
        if not is_float(one) or one.min() < 0:
            return False
        negated = self.arrays.cast(one, dtype_of(one))
        negated.view(-1)[0] *= -1
        return _has_nan(self.call([negated if each is one else each for each in samples], False))

    def cut(self, arrays: list[Any], part: slice) -> list[Any]:
        return [each[part] if each.shape[:1] == (self.length,) else each for each in arrays]

    def evaluate(self, inputs: list[Any], is_wide: bool) -> list[Any]:
        results = self.call(inputs, is_wide)
        known = int(self.step > 0)
        if [[*each.shape][known:] for each in results] != [each["shape"][known:] for each in self.outputs]:
            raise Mistake("the shapes of its results depend on the values")
        return results

    def wrap(self, stack: ExitStack, name: str, tensors: list[Tensor], alignment: int) -> list[Any]:
        address, arrays = stack.enter_context(mapped(name, self.library.on_gpu)), []
        for tensor in tensors:
            arrays.append(self.library.wrap_tensor(tensor, address))
            address += (prod(tensor["shape"]) * width_of(tensor["dtype"]) // alignment + 1) * alignment
        return arrays

    def trials(self, inputs: list[Any], answers: list[Any]) -> Iterator[Trial]:
        count = len(self.outputs)
        groups = inputs, answers[:count], answers[count:]
        if not self.step:
            yield Trial(self.arrays, self.evaluate, *groups)
        for first in range(0, self.length, self.step) if self.step else ():
            yield Trial(
                self.arrays,
                self.evaluate,
                *(self.cut(each, slice(first, first + self.step)) for each in groups),
            )

    def reply(self, question: dict[str, Any], stack: ExitStack) -> dict[str, Any]:
        asks = question["asks"]
        if asks == "signature":
            arrays = {"inputs": self.inputs, "outputs": self.outputs, "bounds": self.bounds}
            return {"signature": arrays | {"never_negative": self.never_negative}}
        self.arrays.seed(question["seed"])
        inputs = self.wrap(stack, question["inputs"], self.inputs, question["alignment"])
        if asks == "own_inputs":
            for array, values in zip(inputs, self.samples(), strict=True):
                array[...] = values
            return {}
        answers = self.wrap(stack, question["answers"], self.outputs + self.bounds, question["alignment"])
        left_out = 0
        for trial in self.trials(inputs, answers):
            if asks == "answers":
                trial.answer(question["holds_special_values"])
                if question["repeats"] and not trial.is_repeatable():
                    raise Mistake(
                        "it is not deterministic: two calls on the same inputs gave different results"
                    )
            elif asks == "probes":
                trial.probe(question["probes"])
            elif asks == "drift":
                trial.drift(question["growth"])
            else:
                trial.truncate()
            left_out += trial.left_out()
        return {"left_out": left_out}


def _has_nan(tensors: list[Any]) -> bool:
    return any(each.isnan().any() for each in tensors)


def _tensor(name: str, array: Any) -> Tensor:
    return {"name": name, "dtype": type_of(array), "shape": [*array.shape]}


@lru_cache(1)
def _workload(described: str) -> Workload:
    return Workload(*json.loads(described))


def _reply(question: dict[str, Any]) -> dict[str, Any]:
    workload = _workload(
        json.dumps([question[key] for key in ("path", "problem", "is_backward", "tensors", "gpu")])
    )
    with ExitStack() as stack:
        reply = workload.reply(question, stack)
    if workload.library.on_gpu and workload.arrays.module.cuda.memory_reserved() > 2**30:
        workload.library.release()
    return reply


def serve() -> None:
    warnings.simplefilter("ignore")  # Of the overflows and NaNs that the values are meant to bring.
    with suppress(Exception):  # The first question gets it as its reply.
        problems_of(sys.argv[1])
    with suppress(ConnectionError), open(0, "w", closefd=False) as replies:
        for line in sys.stdin:
            try:
                reply = _reply(json.loads(line))
            except Exception as error:
                reply = {
                    "error": str(error) if isinstance(error, Mistake) else explain(error),
                    "is_mistake": isinstance(error, Mistake),
                    "is_out_of_memory": type(error).__name__.endswith("MemoryError"),
                }
            print(json.dumps(reply), file=replies, flush=True)
