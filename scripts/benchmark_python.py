"""Times the package's calls beside PyTorch, NumPy and SciPy, on shapes drawn from a seed.

    python scripts/benchmark_python.py [--device cuda] [--seed 1] [--draws 2] [--calls REGEX]

It prints each measurement as CSV. `ratio` is our speed over the fastest peer's.
"""

import argparse
import csv
import math
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy
import scipy.sparse
import scipy.special
import torch

import rowbench

Function = Callable[..., Any]
FLOATS = "float32", "bfloat16", "float16", "float64"
ALL = *FLOATS, "int32", "int64"


@dataclass
class Call:
    """Each function takes an array and an axis."""

    ours: Function
    of_torch: Function
    of_numpy: Function | None = None
    types: tuple[str, ...] = FLOATS


def _of(call: Function, op: str) -> Function:
    return lambda x, axis: call(x, op, axis)


def _rms(x: Any, axis: int) -> Any:
    if axis == x.ndim - 1:
        return torch.rms_norm(x, x.shape[-1:], eps=1e-6)
    return x * (x.square().mean(axis, keepdim=True) + 1e-6).rsqrt()


CALLS = {
    "cumsum": Call(rowbench.cumsum, torch.cumsum, numpy.cumsum, (*ALL, "bool")),
    "scan max": Call(
        _of(rowbench.scan, "max"), lambda x, axis: x.cummax(axis)[0], numpy.maximum.accumulate, ALL
    ),
    "scan product": Call(_of(rowbench.scan, "product"), torch.cumprod, numpy.cumprod),
    "scan logsumexp": Call(_of(rowbench.scan, "logsumexp"), torch.logcumsumexp),
    "reduce sum": Call(_of(rowbench.reduce, "sum"), torch.sum, numpy.sum, (*ALL, "bool")),
    "reduce mean": Call(_of(rowbench.reduce, "mean"), torch.mean, numpy.mean),
    "reduce var": Call(_of(rowbench.reduce, "var"), partial(torch.var, correction=0), numpy.var),
    "reduce max": Call(_of(rowbench.reduce, "max"), torch.amax, numpy.max, ALL),
    "reduce argmax": Call(_of(rowbench.reduce, "argmax"), torch.argmax, numpy.argmax, ALL),
    "reduce logsumexp": Call(_of(rowbench.reduce, "logsumexp"), torch.logsumexp),
    "softmax": Call(rowbench.softmax, torch.softmax, scipy.special.softmax),
    "log_softmax": Call(rowbench.log_softmax, torch.log_softmax),
    "rms_norm": Call(rowbench.rms_norm, _rms),
    # No peer has one. This moves as many bytes, forward and backward.
    "recurrence, beside a * b": Call(
        lambda x, axis: rowbench.recurrence(x[0], x[1], axis), lambda x, _: x[0] * x[1]
    ),
}


def seconds(function: Callable[[], object], device: str) -> float:
    """Of a call: the best of several loops, of a few milliseconds each."""
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None

    def loop(count: int) -> float:
        wait()
        start = time.perf_counter()
        for _ in range(count):
            function()
        wait()
        return (time.perf_counter() - start) / count

    function()
    once = loop(1)
    return min([once, *(loop(math.ceil(2e-3 / once)) for _ in range(1 if once > 0.02 else 4))])


def draw_shape(random: numpy.random.Generator, items: int, is_last_axis: bool) -> tuple[int, ...]:
    """The rows are along axis 1. Their length is log-uniform, and so is any inner size."""

    def size(least: int, most: int) -> int:
        return int(least * (max(most, least) / least) ** random.random())

    length = size(8, items // 8)
    inner = [] if is_last_axis else [size(4, min(4096, items // length))]
    return max(items // length // math.prod(inner), 1), length, *inner


def with_backward(function: Function, x: Any) -> Callable[[], object]:
    leaves = [each.detach().requires_grad_() for each in (x if isinstance(x, list) else [x])]
    own = leaves if isinstance(x, list) else leaves[0]
    of_result = torch.rand_like(function(own, 1))
    return lambda: torch.autograd.grad(function(own, 1), leaves, of_result)


def dense_ratios(
    name: str, of_type: str, shape: tuple[int, ...], device: str, is_large: bool
) -> Iterator[tuple[str, float]]:
    call = CALLS[name]

    def draw() -> Any:
        noise = torch.randn(shape, device=device)
        if name == "scan product":
            return (noise / 4096).exp().to(getattr(torch, of_type))
        return (
            noise > 0
            if of_type == "bool"
            else (noise * (1 if of_type in FLOATS else 1000)).to(getattr(torch, of_type))
        )

    x: Any = [draw().sigmoid(), draw()] if name.startswith("recurrence") else draw()
    peers = [partial(call.of_torch, x, 1)]
    ours = [partial(call.ours, x, 1)]
    if (
        call.of_numpy
        and is_large
        and device == "cpu"
        and of_type in ("float32", "float64", "int32", "int64", "bool")
    ):
        # NumPy's allocator asks for huge pages, and so is compared with ours on its own arrays.
        peers.append(partial(call.of_numpy, x.numpy(), 1))
        ours.append(partial(call.ours, x.numpy(), 1))
    yield (
        "forward",
        min(seconds(theirs, device) / seconds(own, device) for theirs, own in zip(peers, ours, strict=True)),
    )
    if of_type in FLOATS and "arg" not in name:
        yield (
            "with backward",
            seconds(with_backward(call.of_torch, x), device) / seconds(with_backward(call.ours, x), device),
        )


def sparse_ratio(of_type: str, shape: tuple[int, ...], device: str) -> float:
    """Beside SciPy on the CPU. A quarter of each matrix's places have entries."""
    rows, columns = max(shape[0] // 4, 1), shape[1] * 4
    a, b = (
        (torch.rand(rows, columns, device=device) - 0.75).relu().to(getattr(torch, of_type)).to_sparse_csr()
        for _ in "ab"
    )
    if device == "cpu":
        a, b = (
            scipy.sparse.csr_array(
                (m.values().numpy(), m.col_indices().int().numpy(), m.crow_indices().int().numpy()), m.shape
            )
            for m in (a, b)
        )
    return seconds(lambda: a + b, device) / seconds(lambda: rowbench.sparse_add(a, b), device)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--draws", type=int, default=1, help="shapes for each type, size and axis")
    parser.add_argument("--calls", default="", help="a regular expression for their names")
    options = parser.parse_args()
    sizes = {"Large": 1 << (26 if options.device == "cuda" else 23), "Small": 1 << 10}
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["call", "type", "shape", "size", "way", "ratio"])
    for number, name in enumerate([*CALLS, "sparse_add"]):
        if not re.search(options.calls, name):
            continue
        random = numpy.random.default_rng([options.seed, number])
        for size, items in sizes.items():
            for of_type in CALLS[name].types if name in CALLS else ("float32", "float64"):
                for is_last_axis in [True, name not in CALLS] * options.draws:
                    shape = draw_shape(random, items, is_last_axis)
                    found = (
                        dense_ratios(name, of_type, shape, options.device, size == "Large")
                        if name in CALLS
                        else [("forward", sparse_ratio(of_type, shape, options.device))]
                    )
                    for way, ratio in found:
                        out.writerow([name, of_type, "x".join(map(str, shape)), size, way, f"{ratio:.2f}"])


if __name__ == "__main__":
    main()
