"""PyTorch's tensors, and the operator `rowbench::run`, which torch.compile and autograd see."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, is_grad_enabled
from torch.autograd.graph import increment_version
from torch.compiler import is_compiling
from torch.utils.dlpack import to_dlpack

from rowbench import _native, gradients
from rowbench.task import Task

EXPORTER = getattr(Tensor, "__dlpack_c_exchange_api__", to_dlpack)
"""Older releases have only the slower function."""


def run(task: Task, inputs: list[Tensor], offsets: list[Tensor], out: Sequence[Tensor]) -> list[Tensor]:
    """The operator costs more than a launch does, so it is used only where it is needed: to compile, for a
    gradient, or for a lazily negated view, which DLPack cannot describe."""
    needs_operator = is_compiling()
    for tensor in (*inputs, *offsets, *out):
        if not isinstance(tensor, Tensor):
            raise TypeError(f"one argument is PyTorch's tensor, and another a {type(tensor).__name__}")
        needs_operator = needs_operator or tensor.is_neg() or (tensor.requires_grad and is_grad_enabled())
    if not needs_operator:
        return _launch(task, inputs, offsets, out)
    results: list[Tensor] = operator(inputs, offsets, *task)
    for index in range(-len(out), 0):
        results[index] = _store(results[index], out[index])
    return results


def _store(result: Tensor, out: Tensor) -> Tensor:
    if out.dtype != result.dtype:
        raise TypeError(f"out has the type {out.dtype}, and must have {result.dtype}")
    if out.shape != result.shape:
        raise ValueError(f"out has the shape {list(out.shape)}, and must have {list(result.shape)}")
    return out.copy_(result)


def _outputs(
    task: Task, inputs: list[Tensor], offsets: list[Tensor], out: Sequence[Tensor] = ()
) -> list[Tensor]:
    """Each is made by the quickest call that can: PyTorch reads sizes sooner as arguments than in a list."""
    outputs, last = [], inputs[-1]
    for shape, dtype in task.outputs(inputs, offsets)[: -len(out) or None]:
        if shape is None:
            outputs.append(torch.empty_like(last))
        elif shape and dtype is None:
            outputs.append(last.new_empty(*shape))
        else:
            outputs.append(last.new_empty(shape, dtype=dtype and getattr(torch, dtype)))
    for given in out:
        increment_version(given)  # A backward pass may have saved its old values.
        outputs.append(given)
    return outputs


def _launch(
    task: Task, inputs: list[Tensor], offsets: list[Tensor], out: Sequence[Tensor] = ()
) -> list[Tensor]:
    """It asks for the device and the stream as PyTorch's compiler does: the public way takes longer than all
    the rest."""
    stream = 0
    if inputs[0].is_cuda:
        device = inputs[0].get_device()
        if device != torch._C._cuda_getDevice():
            with torch.cuda.device(device):
                return _launch(task, inputs, offsets, out)
        stream = torch._C._cuda_getCurrentRawStream(device)
    outputs = _outputs(task, inputs, offsets, out)
    _native.run(task, inputs, outputs, offsets, stream, EXPORTER, _scratch_beside)
    return outputs


def _scratch_beside(tensor: Tensor, size: int) -> Tensor:
    return tensor.new_empty(size, dtype=torch.uint8)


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
