"""A problem's answers, and how far each may be missed. docs/kernels.md states the method."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from rowbench.judge.buffers import dtype_of, results_in

# In place of a bound, as in compare.hpp.
LEFT_OUT, ANY_SPECIAL_VALUE = -1, -2
ROUNDOFF = {"float16": 2.0**-11, "bfloat16": 2.0**-8, "float32": 2.0**-24, "float64": 2.0**-53}


def roundings_in(dtype: str) -> float:
    """How many are allowed for. Sums of 16-bit floats are kept in f32, so those types have few."""
    return 3 if dtype.endswith("16") else 32


def is_float(array: Any) -> bool:
    return dtype_of(array) in ROUNDOFF


def gradients_of(function: Callable[..., Any], count: int) -> Callable[..., Any]:
    """From `count` inputs, and a gradient for each float result, to one for each float input."""
    torch = importlib.import_module("torch")

    def backward(*arrays: Any) -> Any:
        inputs = [each.detach().requires_grad_(is_float(each)) for each in arrays[:count]]
        with torch.enable_grad():
            results = filter(is_float, results_in(function(*inputs)))
        pairs = [pair for pair in zip(results, arrays[count:], strict=True) if pair[0].requires_grad]
        if not pairs:
            raise TypeError("autograd has no gradient of its results")
        moved, of_moved = zip(*pairs, strict=True)
        return torch.autograd.grad(moved, [*filter(is_float, inputs)], of_moved, materialize_grads=True)

    return backward


class Arrays:
    """What NumPy and PyTorch spell differently."""

    def __init__(self, name: str, device: str) -> None:
        self.module, self.device, self.is_torch = importlib.import_module(name), device, name == "torch"
        self.seed(0)

    def seed(self, seed: int) -> None:
        if self.is_torch:
            self.module.manual_seed(seed)
        else:
            self.generator = self.module.random.default_rng(seed)

    def uniform(self, shape: Sequence[int], low: float, high: float) -> Any:
        if self.is_torch:
            return self.module.empty(shape, dtype=self.module.float64, device=self.device).uniform_(low, high)
        return self.module.array(self.generator.uniform(low, high, shape))

    def cast(self, array: Any, dtype: str = "float64") -> Any:
        """Always a copy, in C order."""
        if self.is_torch:
            return array.to(
                getattr(self.module, dtype), memory_format=self.module.contiguous_format, copy=True
            )
        return self.module.array(array, dtype, order="C")

    def typical(self, sizes: Any) -> Any:
        """About the median of each row."""
        sample = self.module.nan_to_num(sizes[:, :: sizes.shape[1] // 16 or 1], posinf=0)
        ordered = sample.sort().values if self.is_torch else self.module.sort(sample)
        return ordered[:, sample.shape[1] // 2, None]

    def largest(self, array: Any) -> float:
        """The largest finite number of the array's type."""
        return float(self.module.finfo(array.dtype).max)


def blocks(*arrays: Any) -> Iterator[tuple[Any, ...]]:
    """The same rows of arrays of one shape, so few at a time that temporaries stay small."""
    columns = arrays[0].shape[-1] if arrays[0].ndim else 1
    rows, step = [each.reshape(-1, columns) for each in arrays], 2**24 // columns or 1
    for first in range(0, len(rows[0]), step):
        yield tuple(each[first : first + step] for each in rows)


@dataclass
class Trial:
    arrays: Arrays
    evaluate: Callable[[list[Any], bool], list[Any]]
    """The reference, on inputs of their own types or of f64."""
    inputs: list[Any]
    expected: list[Any]
    bounds: list[Any]

    def copies(
        self, originals: list[Any], is_wide: bool, shake: Callable[[str], float] | None = None
    ) -> list[Any]:
        """Each float is moved at random by up to the share that `shake` gives for its type."""
        copies = [
            self.arrays.cast(each, "float64" if is_wide and is_float(each) else dtype_of(each))
            for each in originals
        ]
        for original, copy in zip(originals, copies, strict=True):
            if shake and is_float(original):
                share = shake(dtype_of(original))
                for (block,) in blocks(copy):
                    block[...] = block * self.arrays.uniform(block.shape, 1 - share, 1 + share)
        return copies

    def run(self, is_wide: bool) -> list[Any]:
        return self.evaluate(self.copies(self.inputs, is_wide), is_wide)

    def answer(self, holds_special_values: bool) -> None:
        for expected, result in zip(self.expected, self.run(True), strict=True):
            expected[...] = result
        del result
        xp = self.arrays.module
        outputs = zip(self.run(False), self.expected, self.bounds, strict=True)
        for own, expected, bounds in (block for arrays in outputs for block in blocks(*arrays)):
            if not is_float(expected):
                bounds[...] = xp.where(own == expected, 0, LEFT_OUT)
                continue
            dtype, answer = dtype_of(expected), self.arrays.cast(expected)
            size, error = abs(answer), abs(own - answer)
            underflow = 2.0**-1000 if dtype == "float64" else 2.0**-110
            bound = (
                xp.maximum(_own_weight(dtype) * error, roundings_in(dtype) * ROUNDOFF[dtype] * size)
                + underflow
            )
            is_sound = error <= xp.maximum(size, self.arrays.typical(size)) / 2 + underflow
            bound = xp.where(is_sound & (size + bound < self.arrays.largest(expected)), bound, LEFT_OUT)
            if holds_special_values:
                bound = xp.where(xp.isfinite(answer) | xp.isfinite(own), bound, ANY_SPECIAL_VALUE)
            bounds[...] = bound

    def truncate(self) -> None:
        """As `Question::Asks::truncated` says."""
        for answer, expected, kinds in zip(self.run(True), self.expected, self.bounds, strict=True):
            expected[...], kinds[...] = answer, 0
            if is_float(expected) and dtype_of(expected).endswith("16"):
                gain = abs(self.arrays.cast(expected)) - abs(answer)
                kinds[...] = 1 * (gain < 0) + 2 * (gain > 0)
                expected.view(self.arrays.module.int16)[...] -= self.arrays.cast(gain > 0, "int16")

    def is_repeatable(self) -> bool:
        """Sums by atomic operations may differ in their last digits."""
        return all(
            are_close(
                self.arrays,
                self.arrays.cast(again, dtype_of(first)),
                first,
                2**-16 + 2 * ROUNDOFF.get(dtype_of(first), 0),
            )
            for again, first in zip(self.run(True), self.expected, strict=True)
        )

    def probe(self, count: int) -> None:
        coarsest = max(map(dtype_of, self.inputs), key=lambda dtype: ROUNDOFF.get(dtype, 0))
        roundings = 4 if coarsest == "float64" else 1  # Less would move no f64.
        for _ in range(count):
            moved = self.evaluate(
                self.copies(self.inputs, True, lambda dtype: roundings * ROUNDOFF[dtype]), True
            )
            self.widen(moved, self.expected, roundings_in(coarsest) / roundings)
            del moved
            # The reference's own error may have been small by luck, so it is also taken on inputs nearby.
            nearby = self.copies(self.inputs, False, lambda dtype: min(1024 * ROUNDOFF[dtype], 2**-5))
            answers = self.evaluate(self.copies(nearby, True), True)
            self.widen(self.evaluate(nearby, False), answers, _own_weight(coarsest))
            del nearby, answers

    def widen(self, ones: list[Any], others: list[Any], weight: float) -> None:
        """To so many times the distance between two sets of results."""
        xp = self.arrays.module
        for arrays in zip(ones, others, self.bounds, strict=True):
            for one, other, bounds in blocks(*arrays):
                if is_float(one):
                    wider = xp.maximum(weight * abs(one - self.arrays.cast(other)), bounds)
                    bounds[...] = xp.where(bounds < 0, bounds, xp.where(wider < inf, wider, LEFT_OUT))
                else:
                    bounds[...] = xp.where(one == other, bounds, LEFT_OUT)

    def drift(self, growth: float) -> None:
        """Each result may also be off by what its row's are, as the difference of larger terms would be."""
        for expected, all_bounds in zip(self.expected, self.bounds, strict=True):
            if not is_float(expected):
                continue
            dtype = dtype_of(expected)
            of_sums = 32 * min(ROUNDOFF[dtype], ROUNDOFF["float32"])
            factor = 1 + growth * of_sums / (roundings_in(dtype) * ROUNDOFF[dtype])
            for (bounds,) in blocks(all_bounds):
                wider = factor * bounds + self.arrays.typical(bounds).clip(min=0)
                bounds[...] = self.arrays.module.where(bounds < 0, bounds, wider)

    def left_out(self) -> int:
        return sum(int((block == LEFT_OUT).sum()) for each in self.bounds for (block,) in blocks(each))


def _own_weight(dtype: str) -> float:
    return 1.5 if dtype.endswith("16") else 4


def are_close(arrays: Arrays, one: Any, other: Any, share: float) -> bool:
    """Each finite element, within a share of itself and of a typical one of its row."""
    if one.shape != other.shape:
        return False
    for first, second in blocks(one, other):
        size = abs(arrays.cast(first))
        if (abs(arrays.cast(first) - arrays.cast(second)) > share * (size + arrays.typical(size))).any():
            return False
    return True
