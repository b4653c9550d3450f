"""rowbench run --kernel with_triton.py"""

import torch
import triton
import triton.language as tl

import rowbench


@triton.jit
def scan_rows(x: tl.tensor, out: tl.tensor, columns: tl.tensor, tile: tl.constexpr) -> None:
    """One program for each row, which it takes a tile at a time."""
    row = tl.program_id(0).to(tl.int64) * columns
    carry = 0.0
    for first in range(0, columns, tile):
        column = first + tl.arange(0, tile)
        items = tl.load(x + row + column, column < columns, other=0.0)
        tl.store(out + row + column, carry + tl.cumsum(items, 0), column < columns)
        carry += tl.sum(items, 0)


@rowbench.implements(
    "scan/inclusive_sum", types=["f32"], arrays="torch", device="gpu", shortest_row=1, size_limit=2**31 - 1
)
def triton_scan(x: torch.Tensor, out: torch.Tensor) -> None:
    rows, columns = x.shape
    scan_rows[(rows,)](x, out, columns, min(triton.next_power_of_2(columns), 4096))
