"""rowbench run --suite fused --kernel torch_norms.py: PyTorch's normalisations, eager and compiled."""

from collections.abc import Callable

import torch
from torch import Tensor

import rowbench

torch.compiler.config.recompile_limit = 64  # Each shape gets code of its own.


def softmax(x: Tensor) -> Tensor:
    return x.softmax(-1)


def log_softmax(x: Tensor) -> Tensor:
    return x.log_softmax(-1)


def rms(x: Tensor) -> Tensor:
    return torch.rms_norm(x, x.shape[-1:], eps=1e-6)


def softmax_backward(y: Tensor, g: Tensor) -> Tensor:
    return torch._softmax_backward_data(g, y, -1, y.dtype)


def offer(function: Callable[..., Tensor]) -> None:
    implements = rowbench.implements(f"normalize/{function.__name__}", types=["f32", "bf16"], arrays="torch")
    compiled = torch.compile(function, dynamic=False)
    function.__name__, compiled.__name__ = "torch_eager", "torch_compile"
    implements(function)
    implements(compiled)


for each in softmax, log_softmax, rms, softmax_backward:
    offer(each)
