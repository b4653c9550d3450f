"""The operator `rowbench::run`, which autograd, torch.compile and the tracers see.

It takes tensors of any strides, and returns contiguous ones.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from rowbench import fitting, gradients
from rowbench.library import Library
from rowbench.task import Task

_REGISTRY = torch.library.Library("rowbench", "DEF")
_REGISTRY.define(
    "run(Tensor[] inputs, Tensor[] offsets, str primitive, str variant, int axis, bool canonical,"
    " float epsilon=0.) -> Tensor[]",
    tags=[torch.Tag.pt2_compliant_tag],
)
_OPERATOR = torch.ops.rowbench.run.default
_library: Library


def apply(task: Task, inputs: list[Tensor], offsets: list[Tensor]) -> list[Tensor]:
    # torch.func takes a Function only from outside the dispatcher.
    if torch._C._are_functorch_transforms_active():
        return [*Differentiable.apply(_Call(task, len(inputs)), *inputs, *offsets)]
    results: list[Tensor] = _OPERATOR(inputs, offsets, *task)
    return results


def apply_eagerly(task: Task, inputs: list[Tensor], offsets: list[Tensor]) -> list[Tensor]:
    """For plain tensors that only autograd watches."""
    return [*_apply_eager(_Call(task, len(inputs)), *inputs, *offsets)]


def implement(library: Library, require_memory: Callable[[Tensor], None]) -> None:
    global _library
    _library = library

    def launch(inputs: list[Tensor], offsets: list[Tensor], *task: Any) -> list[Tensor]:
        for tensor in (*inputs, *offsets):
            require_memory(tensor)
        own = Task(*task)
        if own.input_count != len(inputs) or (len(offsets) == 2) != (own.primitive == "sparse_sum"):
            raise ValueError(
                f"rowbench::run has no such {own.primitive}/{own.variant}; export the graph again"
            )
        return _launch(own, inputs, offsets)

    for device in "CPU", "CUDA":
        _REGISTRY.impl("run", launch, device)
    torch.library.register_fake(_OPERATOR, _allocate, lib=_REGISTRY)
    # `register_autograd` has no forward mode, and would drop a tangent in silence.
    _REGISTRY.impl("run", _with_gradients, "Autograd")
    torch.library.register_vmap(_OPERATOR, _batched_operator, lib=_REGISTRY)


def _launch(task: Task, inputs: list[Tensor], offsets: list[Tensor]) -> list[Tensor]:
    return fitting.launch(_library, task, _library.name_of(inputs[-1].dtype), inputs, offsets, ())


def _allocate(inputs: list[Tensor], offsets: list[Tensor], *task: Any) -> list[Tensor]:
    results = Task(*task).results(inputs, offsets, *(_library.name_of(inputs[i].dtype) for i in (-1, 0)))
    return [_library.empty(inputs[0], each.shape, each.type) for each in results]


def _with_gradients(inputs: list[Tensor], offsets: list[Tensor], *task: Any) -> list[Tensor]:
    if forward_ad._current_level >= 0 or (
        torch.is_grad_enabled() and any(each.requires_grad for each in inputs)
    ):
        return [*Differentiable.apply(_Call(Task(*task), len(inputs)), *inputs, *offsets)]
    return _without_gradients(Task(*task), inputs, offsets)


def _without_gradients(task: Task, inputs: list[Tensor], offsets: list[Tensor]) -> list[Tensor]:
    with torch._C._AutoDispatchBelowAutograd():
        results: list[Tensor] = _OPERATOR(inputs, offsets, *task)
    return results


class _Call:
    """It is no tuple, which torch.func would take apart."""

    def __init__(self, task: Task, input_count: int) -> None:
        self.task, self.input_count = task, input_count

    def split(self, tensors: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        return [*tensors[: self.input_count]], [*tensors[self.input_count :]]


def _batched(
    run: Callable[..., list[Tensor]],
    size: int,
    call: _Call,
    tensors: Sequence[Tensor],
    dims: Sequence[int | None],
) -> tuple[list[Tensor], list[int]]:
    """A batch is one more axis: the first, or for ragged rows the last."""
    task, pairs = call.task, [*zip(tensors, dims, strict=True)]
    inputs, offsets = call.split(pairs)
    if task.primitive == "sparse_sum" or any(dim is not None for _, dim in offsets):
        each = [
            run(task, *call.split([x if dim is None else x.select(dim, i) for x, dim in pairs]))
            for i in range(size)
        ]
        return [*map(torch.stack, zip(*each, strict=True))], [0] * len(each[0])
    stacked = [x.expand(size, *x.shape) if dim is None else x.movedim(dim, 0) for x, dim in inputs]
    if offsets:
        results = run(task, [x.movedim(0, -1) for x in stacked], [offsets[0][0]])
        return results, [each.ndim - 1 for each in results]
    results = run(task._replace(axis=task.axis + 1), stacked, [])
    return results, [0] * len(results)


def _batched_operator(
    info: Any, dims: Any, inputs: list[Tensor], offsets: list[Tensor], *task: Any
) -> tuple[list[Tensor], list[int]]:
    def run(own: Task, *tensors: list[Tensor]) -> Any:
        return _OPERATOR(*tensors, *own)

    return _batched(
        run,
        info.batch_size,
        _Call(Task(*task), len(inputs)),
        [*inputs, *offsets],
        [*dims[0], *(dims[1] or ())],
    )


def _keep(ctx: Any, call: _Call, tensors: Sequence[Tensor], results: Sequence[Tensor]) -> list[Tensor]:
    inputs, offsets = call.split(tensors)
    ctx.task, ctx.offset_count, ctx.shape = call.task, len(offsets), inputs[0].shape
    kept = [*offsets, *gradients.rule_for(call.task).keeps(inputs, results)]
    ctx.save_for_backward(*kept)
    # Only the last result has a derivative, and none of integers.
    if len(results) > 1 or not results[0].is_floating_point():
        ctx.mark_non_differentiable(*(results[:-1] if results[-1].is_floating_point() else results))
    return kept


def _rule(ctx: Any) -> gradients.Rule:
    saved = ctx.saved_tensors
    return gradients.rule_for(ctx.task)(
        _library, ctx.task, ctx.shape, [*saved[: ctx.offset_count]], saved[ctx.offset_count :]
    )


def _backward(ctx: Any, *of_results: Tensor) -> tuple[Tensor | None, ...]:
    return None, *_rule(ctx).of_inputs(of_results[-1]), *[None] * ctx.offset_count


class Eager(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """As `Differentiable`, whose separate `setup_context` costs more than a small kernel does."""

    @staticmethod
    def forward(ctx: Any, call: _Call, *tensors: Tensor) -> tuple[Tensor, ...]:
        results = _launch(call.task, *call.split(tensors))
        _keep(ctx, call, tensors, results)
        return (*results,)

    backward = staticmethod(_backward)


_apply_eager = super(torch.autograd.Function, Eager).apply
"""What `Eager.apply` does first is for torch.func alone."""


class Differentiable(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """Its arguments are a call, the inputs, and then the offsets."""

    @staticmethod
    def forward(call: _Call, *tensors: Tensor) -> tuple[Tensor, ...]:
        return (*_without_gradients(call.task, *call.split(tensors)),)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
        ctx.save_for_forward(*_keep(ctx, inputs[0], inputs[1:], output))
        ctx.result_count, ctx.gives_floats = len(output), output[-1].is_floating_point()

    backward = staticmethod(_backward)

    @staticmethod
    def jvp(ctx: Any, _: None, *tangents: Tensor) -> tuple[Tensor | None, ...]:
        own = tangents[: len(tangents) - ctx.offset_count]
        return *[None] * (ctx.result_count - 1), _rule(ctx).of_result(*own) if ctx.gives_floats else None

    @staticmethod
    def vmap(info: Any, dims: Any, call: _Call, *tensors: Tensor) -> tuple[tuple[Any, ...], ...]:
        return (*map(tuple, _batched(apply, info.batch_size, call, tensors, dims[1:])),)
