"""rowbench run --kernel with_cupy.py"""

import cupy

import rowbench


@rowbench.implements("scan/inclusive_sum", types=["i32", "f32"], arrays="cupy")
def cupy_cumsum(x: cupy.ndarray, out: cupy.ndarray, axis: int) -> None:
    cupy.cumsum(x, axis, dtype=x.dtype, out=out)


@rowbench.implements("transform_reduce/sum", types=["f32"], arrays="cupy")
def cupy_sum(x: cupy.ndarray, out: cupy.ndarray, axis: int) -> None:
    cupy.sum(x, axis, out=out)
