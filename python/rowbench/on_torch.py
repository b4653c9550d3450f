"""PyTorch's tensors, and the operator `rowbench::run`, which torch.compile and autograd see."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.utils.dlpack import to_dlpack

from rowbench import _native, gradients
from rowbench.task import Task


def run(
    task: Task, inputs: list[Tensor], offsets: list[Tensor], out: Sequence[Tensor | None]
) -> list[Tensor]:
    """The operator costs more than a launch does, so it is used only where it is needed."""
    tensors = [*inputs, *offsets, *(given for given in out if given is not None)]
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            raise TypeError(f"one argument is PyTorch's tensor, and another a {type(tensor).__name__}")
    needs_gradient = torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)
    if not (needs_gradient or torch.compiler.is_compiling()):
        return _launch(task, inputs, offsets, out)
    results = operator(inputs, offsets, task.primitive, task.variant, task.axis, task.canonical)
    return [
        result if given is None else _store(result, given) for result, given in zip(results, out, strict=True)
    ]


def _store(result: Tensor, out: Tensor) -> Tensor:
    if out.dtype != result.dtype:
        raise TypeError(f"out has the type {out.dtype}, and must have {result.dtype}")
    if out.shape != result.shape:
        raise ValueError(f"out has the shape {list(out.shape)}, and must have {list(result.shape)}")
    return out.copy_(result)


def _outputs(
    task: Task, inputs: list[Tensor], offsets: list[Tensor], out: Sequence[Tensor | None] = ()
) -> list[Tensor]:
    outputs = []
    for index, (shape, dtype) in enumerate(task.outputs(inputs, offsets)):
        given = out[index] if out else None
        if given is None:
            given = inputs[-1].new_empty(shape, dtype=dtype and getattr(torch, dtype))
        else:
            torch.autograd.graph.increment_version(given)  # A backward pass may have saved its old values.
        outputs.append(given)
    return outputs


def _launch(
    task: Task, inputs: list[Tensor], offsets: list[Tensor], out: Sequence[Tensor | None] = ()
) -> list[Tensor]:
    def lend(tensors: list[Tensor]) -> list[object]:
        return [to_dlpack(tensor.resolve_neg()) for tensor in tensors]

    first, outputs = inputs[0], _outputs(task, inputs, offsets, out)
    with torch.cuda.device(first.device) if first.is_cuda else nullcontext():
        stream = torch.cuda.current_stream().cuda_stream if first.is_cuda else 0
        _native.run(
            task.primitive,
            task.variant,
            task.canonical,
            task.axis,
            lend(inputs),
            [*map(to_dlpack, outputs)],
            lend(offsets),
            stream,
            lambda size: to_dlpack(first.new_empty(size, dtype=torch.uint8)),
        )
    return outputs


@torch.library.custom_op("rowbench::run", mutates_args=(), tags=[torch.Tag.needs_fixed_stride_order])
def operator(
    inputs: list[Tensor], offsets: list[Tensor], primitive: str, variant: str, axis: int, canonical: bool
) -> list[Tensor]:
    return _launch(Task(primitive, variant, axis, canonical), inputs, offsets)


@operator.register_fake
def _(inputs: list[Tensor], offsets: list[Tensor], *task: Any) -> list[Tensor]:
    return _outputs(Task(*task), inputs, offsets)


def _save(ctx: Any, inputs: tuple[Any, ...], output: list[Tensor]) -> None:
    arrays, offsets, *task = inputs
    ctx.task, ctx.offset_count = Task(*task), len(offsets)
    ctx.save_for_backward(*offsets, *((arrays[0], output[1]) if ctx.task.primitive == "tuple_scan" else ()))


def _backward(ctx: Any, of_outputs: list[Tensor]) -> tuple[Any, ...]:
    offsets, saved = ctx.saved_tensors[: ctx.offset_count], ctx.saved_tensors[ctx.offset_count :]
    of_inputs = gradients.of_inputs(operator, ctx.task, list(offsets), of_outputs[-1], saved)
    return of_inputs, [None] * len(offsets), None, None, None, None


operator.register_autograd(_backward, setup_context=_save)
