"""rowbench run --kernel with_torch.py: on the GPU if PyTorch finds one, and else on the CPU."""

import torch

import rowbench


@rowbench.implements("scan/inclusive_sum", types=["i32", "f32"], arrays="torch", pitched=True)
def torch_cumsum(x: torch.Tensor, out: torch.Tensor, axis: int) -> None:
    torch.cumsum(x, axis, dtype=x.dtype, out=out)


@rowbench.implements("transform_reduce/sum", types=["f32", "bf16"], arrays="torch", pitched=True)
def torch_sum(x: torch.Tensor, axis: int) -> torch.Tensor:
    return x.sum(axis, dtype=torch.float32).to(x.dtype)


@rowbench.implements("normalize/softmax", types=["f32", "bf16"], arrays="torch")
def torch_softmax(x: torch.Tensor, axis: int) -> torch.Tensor:
    return x.softmax(axis)
