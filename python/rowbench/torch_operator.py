"""The operator `rowbench::run`, which autograd, torch.compile and the tracers see.

It takes tensors of any strides, and returns contiguous ones.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from rowbench import gradients
from rowbench.task import Task

_REGISTRY = torch.library.Library("rowbench", "DEF")
_REGISTRY.define(
    "run(Tensor[] inputs, Tensor[] offsets, str primitive, str variant, int axis, bool canonical)"
    " -> Tensor[]",
    tags=[torch.Tag.pt2_compliant_tag],
)
_OPERATOR = torch.ops.rowbench.run.default


def apply(task: Task, inputs: list[Tensor], offsets: list[Tensor]) -> list[Tensor]:
    if (
        torch._C._are_functorch_transforms_active()
    ):  # torch.func takes a Function only from outside the dispatcher.
        return [*Differentiable.apply(_Call(task, len(inputs)), *inputs, *offsets)]
    results: list[Tensor] = _OPERATOR(inputs, offsets, *task)
    return results


def implement(launch: Callable[..., list[Tensor]], allocate: Callable[..., list[Tensor]]) -> None:
    for device in "CPU", "CUDA":
        _REGISTRY.impl("run", launch, device)
    torch.library.register_fake(_OPERATOR, allocate, lib=_REGISTRY)
    # `register_autograd` has no forward mode, and would drop a tangent in silence.
    _REGISTRY.impl("run", _with_gradients, "Autograd")


def _with_gradients(inputs: list[Tensor], offsets: list[Tensor], *task: Any) -> list[Tensor]:
    if forward_ad._current_level >= 0 or (
        torch.is_grad_enabled() and any(each.requires_grad for each in inputs)
    ):
        return [*Differentiable.apply(_Call(Task(*task), len(inputs)), *inputs, *offsets)]
    return _without_gradients(inputs, offsets, *task)


def _without_gradients(inputs: list[Tensor], offsets: list[Tensor], *task: Any) -> list[Tensor]:
    with torch._C._AutoDispatchBelowAutograd():
        results: list[Tensor] = _OPERATOR(inputs, offsets, *task)
    return results


class _Call:
    """It is no tuple, which torch.func would take apart."""

    def __init__(self, task: Task, input_count: int) -> None:
        self.task, self.input_count = task, input_count


class Differentiable(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """Its arguments are a call, the inputs, and then the offsets."""

    @staticmethod
    def forward(call: _Call, *tensors: Tensor) -> tuple[Tensor, ...]:
        return (
            *_without_gradients([*tensors[: call.input_count]], [*tensors[call.input_count :]], *call.task),
        )

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
        call, *tensors = inputs
        offsets = tensors[call.input_count :]
        ctx.task, ctx.offset_count = call.task, len(offsets)
        saved = [*offsets, *((tensors[0], output[0]) if call.task.primitive == "tuple_scan" else ())]
        ctx.save_for_backward(*saved)
        ctx.save_for_forward(*saved)
        ctx.mark_non_differentiable(*(each for each in output if not each.is_floating_point()))

    @staticmethod
    def backward(ctx: Any, *of_results: Tensor) -> tuple[Tensor | None, ...]:
        return None, *_derivatives(ctx).of_inputs(of_results[-1]), *[None] * ctx.offset_count

    @staticmethod
    def jvp(ctx: Any, _: None, *tangents: Tensor) -> tuple[Tensor | None]:
        return (None if ctx.task.variant == "argmax" else _derivatives(ctx).of_result(tangents),)


def _derivatives(ctx: Any) -> gradients.Derivatives:
    saved = ctx.saved_tensors
    return gradients.Derivatives(apply, ctx.task, [*saved[: ctx.offset_count]], saved[ctx.offset_count :])
