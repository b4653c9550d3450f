"""PyTorch's tensors, and the operator `rowbench::run`, which torch.compile and autograd see."""

from collections.abc import Sequence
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
    wants_gradient = False
    for tensor in (*inputs, *offsets, *out):
        if isinstance(tensor, Tensor):
            wants_gradient |= tensor.requires_grad
        elif tensor is not None:
            raise TypeError(f"one argument is PyTorch's tensor, and another a {type(tensor).__name__}")
    if not (wants_gradient and torch.is_grad_enabled()) and not torch.compiler.is_compiling():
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
    outputs, last = [], inputs[-1]
    if task.primitive == "scan" and not (out and out[0] is not None):
        return [torch.empty_like(last)]  # The commonest call saves a microsecond.
    for index, (shape, dtype) in enumerate(task.outputs(inputs, offsets)):
        given = out[index] if out else None
        if given is not None:
            torch.autograd.graph.increment_version(given)  # A backward pass may have saved its old values.
        elif dtype is not None:
            given = last.new_empty(shape, dtype=getattr(torch, dtype))
        else:
            given = torch.empty_like(last) if shape == last.shape else last.new_empty(shape)  # It is quicker.
        outputs.append(given)
    return outputs


def _lend(tensor: Tensor) -> object:
    return to_dlpack(tensor.resolve_neg() if tensor.is_neg() else tensor)


def _launch(
    task: Task, inputs: list[Tensor], offsets: list[Tensor], out: Sequence[Tensor | None] = ()
) -> list[Tensor]:
    """It asks for the device and the stream as PyTorch's compiler does: the public way takes longer than all
    the rest."""
    first, stream = inputs[0], 0
    if first.is_cuda:
        device = first.get_device()
        if device != torch._C._cuda_getDevice():
            with torch.cuda.device(device):
                return _launch(task, inputs, offsets, out)
        stream = torch._C._cuda_getCurrentRawStream(device)
    outputs = _outputs(task, inputs, offsets, out)
    _native.run(
        *task,
        [*map(_lend, inputs)],
        [*map(to_dlpack, outputs)],
        [*map(_lend, offsets)],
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
