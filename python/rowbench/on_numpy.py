"""NumPy's arrays, and CuPy's, which follow them."""

import weakref
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy

from rowbench import fitting
from rowbench.kernels import Choice
from rowbench.library import Library, T
from rowbench.task import Task


@cache
def _name_of(dtype: Any) -> str:
    return str(numpy.dtype(dtype).name)  # NumPy works it out anew each time, in 2 µs.


class NumPy(Library):
    name = "NumPy"
    unsigned_sum = "uint64"

    def __init__(self, module: Any = numpy) -> None:
        self.module, self.array_type = module, module.ndarray

    def run(
        self, task: Task, of_type: str, inputs: list[Any], offsets: list[Any], out: Sequence[Any]
    ) -> list[Any]:
        return fitting.launch(self, task, of_type, inputs, offsets, out)

    def require_own(self, arrays: Sequence[Any]) -> None:
        super().require_own(arrays)
        if any(hasattr(array, "_mask") for array in arrays):
            raise TypeError("only the x of a call with no out may be masked; fill the array first")

    def name_of(self, dtype: Any) -> str:
        return _name_of(dtype)

    def common_type(self, one: str, other: str) -> str:
        return _name_of(numpy.promote_types(one, other))

    def default_float(self) -> str:
        return "float64"

    def is_on_gpu(self, array: Any) -> bool:
        return False

    def is_dense(self, array: Any) -> bool:
        flags = array.flags
        return bool(flags.c_contiguous and flags.aligned and array.dtype.isnative)

    def dense(self, array: Any, of_type: str) -> Any:
        if self.is_dense(array) and _name_of(array.dtype) == of_type:
            return array
        return self.module.array(array, of_type, order="C")

    def empty(self, beside: Any, shape: Sequence[int], of_type: str) -> Any:
        return self.module.empty(shape, of_type)

    def full(self, beside: Any, shape: Sequence[int], value: float, of_type: str) -> Any:
        return self.module.full(shape, value, of_type)

    def arange(self, beside: Any, count: int) -> Any:
        return self.module.arange(count)

    def argsort(self, array: Any) -> Any:
        return self.module.argsort(array, kind="stable")

    def call(
        self,
        choice: Choice,
        task: Task,
        inputs: list[Any],
        outputs: list[Any],
        offsets: list[Any],
        repeats: bool,
    ) -> bool:
        return choice.kernel.run(
            inputs,
            outputs,
            offsets,
            task.axis,
            task.epsilon,
            choice.in_place,
            repeats,
            *self.stream(),
            self.scratch,
        )

    def stream(self) -> tuple[int, Callable[[Any], Any] | None]:
        """The current one, and any function that must export arrays for it."""
        return 0, None

    def scratch(self, _: Any, size: int) -> Any:
        return self.module.empty(size, "uint8")


class CuPy(NumPy):
    name = "CuPy"

    def beside(self, array: Any, work: Callable[..., T], *arguments: Any) -> T:
        cuda = self.module.cuda
        with array.device:
            stream = cuda.get_current_stream()
            if not (stream.ptr and stream.is_capturing()):
                return work(*arguments)

            # Each replay of the graph uses this call's temporaries, so the pool must not lend them again
            # while its result is in use.
            held, allocate = [], cuda.get_allocator()

            def hold(size: int) -> Any:
                held.append(allocate(size))
                return held[-1]

            with cuda.using_allocator(hold):
                results = work(*arguments)
            last: Any = results[-1] if isinstance(results, list) else results
            weakref.finalize(last if last.base is None else last.base, held.clear)
            return results

    def is_on_gpu(self, array: Any) -> bool:
        return True

    def is_dense(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    def stream(self) -> tuple[int, Callable[[Any], Any] | None]:
        """Told of no stream, CuPy makes the legacy one wait, which ends a graph's capture."""
        return self.module.cuda.get_current_stream().ptr, lambda array: array.__dlpack__(stream=-1)
