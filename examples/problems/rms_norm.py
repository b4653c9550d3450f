"""rowbench check --kernel rms_norm.py"""

import torch
import triton
import triton.language as tl
from torch import Tensor

import rowbench


@rowbench.problem(x="rows columns", weight="columns", types=["f32", "bf16"], shapes=["8192x4096"])
def rms_norm(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    return x * (x.square().mean(-1, keepdim=True) + eps).rsqrt() * weight


@triton.jit
def normalize_row(x: tl.tensor, weight: tl.tensor, out: tl.tensor, columns: int, tile: tl.constexpr) -> None:
    column = tl.arange(0, tile)
    inside, place = column < columns, tl.program_id(0).to(tl.int64) * columns + column
    row = tl.load(x + place, inside, other=0.0).to(tl.float32)
    scale = tl.rsqrt(tl.sum(row * row, 0) / columns + 1e-6)
    tl.store(out + place, row * scale * tl.load(weight + column, inside).to(tl.float32), inside)


@rowbench.implements("rms_norm", types=["f32", "bf16"], arrays="torch")
def mine(x: Tensor, weight: Tensor) -> Tensor:
    out, (rows, columns) = torch.empty_like(x), x.shape
    normalize_row[(rows,)](x, weight, out, columns, max(triton.next_power_of_2(columns), 1024), num_warps=8)
    return out
