"""PyTorch's tensors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, empty_like, is_autocast_enabled, is_grad_enabled
from torch._C import (
    _are_functorch_transforms_active,
    _get_tracing_state,
    _is_torch_function_mode_enabled,
    _len_torch_dispatch_stack,
)
from torch.autograd import forward_ad
from torch.autograd.graph import increment_version
from torch.compiler import is_compiling
from torch.utils.dlpack import to_dlpack

from rowbench import fitting, torch_operator
from rowbench.kernels import Choice
from rowbench.library import Library
from rowbench.task import Task

EXPORTER = getattr(Tensor, "__dlpack_c_exchange_api__", to_dlpack)
"""Older releases have only the slower function."""

PLAIN_TYPES = Tensor, torch.nn.Parameter
TYPES = {name: dtype for name, dtype in vars(torch).items() if type(dtype) is torch.dtype}
NAMES = {dtype: str(dtype).removeprefix("torch.") for dtype in TYPES.values()}


def _is_watched() -> Any:
    """Whether anything records or transforms PyTorch's calls, and so must see the operator."""
    return (
        is_compiling()
        or forward_ad._current_level >= 0
        or _len_torch_dispatch_stack()
        or _is_torch_function_mode_enabled()
        or _are_functorch_transforms_active()
        or _get_tracing_state()
    )


def _require_memory(tensor: Tensor) -> None:
    """A sharded model frees its parameters between uses, and even PyTorch's copy would crash on one."""
    if (
        type(tensor) in PLAIN_TYPES
        and torch._C._has_storage(tensor)
        and not (tensor.is_meta or tensor._is_zerotensor())
        and tensor.untyped_storage().nbytes() == 0
        and tensor.numel() > 0
    ):
        raise ValueError(f"a tensor of the shape {list(tensor.shape)} has no memory")


def _is_plain(tensor: Tensor) -> Any:
    """Whether its memory says all there is to say of its values."""
    return (
        type(tensor) in PLAIN_TYPES
        and not tensor.is_neg()
        and tensor.data_ptr() > tensor.storage_offset() * tensor.itemsize
    )


class Torch(Library):
    name = "PyTorch"
    module = torch
    array_type = Tensor
    unsigned_sum = "int64"

    def __init__(self) -> None:
        self.remembered: dict[tuple[Any, ...], tuple[Task, Choice, list[Any] | None]] = {}
        """With the results, unless there is one and it is like the input."""

    def remember(self, key: tuple[Any, ...], array: Any, task: Task, of_type: str) -> None:
        if _is_watched() or not _is_plain(array) or self.sums_in_float32(array):
            return
        own = NAMES[array.dtype]
        wanted, choice = fitting.plan(task, of_type, own, array.is_cuda, (array.shape,), ())
        if (choice.type, choice.first_type, choice.transposes) == (of_type, own, False):
            if len(self.remembered) > 1024:
                self.remembered.clear()
            is_alike = task.primitive != "transform_reduce" and of_type == own
            self.remembered[key, array.dtype, array.shape, array.is_cuda] = (
                task,
                choice,
                None if is_alike else wanted,
            )

    def repeat(self, key: tuple[Any, ...], array: Any) -> Any:
        if _is_watched() or not (_is_plain(array) and array.is_contiguous()):
            return None
        is_cuda = array.is_cuda
        found = self.remembered.get((key, array.dtype, array.shape, is_cuda))
        if found is None or (is_cuda and is_autocast_enabled()):
            return None
        task, choice, wanted = found
        if array.requires_grad and is_grad_enabled():
            return torch_operator.apply_eagerly(task, [array], [])[-1]
        outputs = (
            [self.empty(array, each.shape, each.type) for each in wanted] if wanted else [empty_like(array)]
        )
        self.call(choice, task, [array], outputs, [], False)
        return outputs[-1]

    def run(
        self, task: Task, of_type: str, inputs: list[Any], offsets: list[Any], out: Sequence[Any]
    ) -> list[Any]:
        """The operator costs more than a launch does, so it is used only where it is needed."""
        tensors = *inputs, *offsets, *out
        if not _is_watched() and all(map(_is_plain, tensors)):
            if is_grad_enabled() and any(each.requires_grad for each in tensors):
                return fitting.stored(
                    self,
                    torch_operator.apply_eagerly(
                        task, fitting.converted(self, task, inputs, of_type), offsets
                    ),
                    out,
                )
            for given in out:
                increment_version(given)  # A backward pass may have saved its old values.
            return fitting.launch(self, task, of_type, inputs, offsets, out)
        if not is_compiling():
            for tensor in tensors:
                _require_memory(tensor)
        task.require_shapes(inputs, offsets)
        results = torch_operator.apply(task, fitting.converted(self, task, inputs, of_type), offsets)
        return fitting.stored(self, results, out)

    def name_of(self, dtype: Any) -> str:
        if not isinstance(dtype, torch.dtype):
            raise TypeError(f"the dtype of a tensor must be PyTorch's, not {dtype!r}")
        return NAMES[dtype]

    def common_type(self, one: str, other: str) -> str:
        return NAMES[torch.promote_types(TYPES[one], TYPES[other])]

    def default_float(self) -> str:
        return NAMES[torch.get_default_dtype()]

    def is_on_gpu(self, array: Any) -> bool:
        return bool(array.is_cuda)

    def is_dense(self, array: Any) -> bool:
        return bool(array.is_contiguous())

    def dense(self, array: Any, of_type: str) -> Any:
        if array.dtype is not TYPES[of_type]:
            array = array.to(TYPES[of_type], memory_format=torch.contiguous_format)
        return array.contiguous()

    def empty(self, beside: Any, shape: Sequence[int], of_type: str) -> Any:
        """By the quickest call that can: PyTorch reads sizes sooner as arguments than in a list."""
        if beside.dtype is not TYPES[of_type] or not shape:
            return beside.new_empty(shape, dtype=TYPES[of_type])
        return beside.new_empty(*shape)

    def full(self, beside: Any, shape: Sequence[int], value: float, of_type: str) -> Any:
        return torch.full(shape, value, dtype=TYPES[of_type], device=beside.device)

    def arange(self, beside: Any, count: int) -> Any:
        return torch.arange(count, device=beside.device)

    def argsort(self, array: Any) -> Any:
        return torch.argsort(array, stable=True)

    def sums_in_float32(self, array: Any) -> bool:
        return bool(array.is_cuda and is_autocast_enabled())

    def call(
        self,
        choice: Choice,
        task: Task,
        inputs: list[Any],
        outputs: list[Any],
        offsets: list[Any],
        repeats: bool,
    ) -> bool:
        """It asks for the device and the stream as PyTorch's compiler does: the public way takes longer than
        all the rest."""
        stream = 0
        if inputs[0].is_cuda:
            device = inputs[0].get_device()
            if device != torch._C._cuda_getDevice():
                with torch.cuda.device(device):
                    return self.call(choice, task, inputs, outputs, offsets, repeats)
            stream = torch._C._cuda_getCurrentRawStream(device)
        return choice.kernel.run(
            inputs,
            outputs,
            offsets,
            task.axis,
            task.epsilon,
            choice.in_place,
            repeats,
            stream,
            EXPORTER,
            _scratch_beside,
        )


def _scratch_beside(tensor: Tensor, size: int) -> Tensor:
    return tensor.new_empty(size, dtype=torch.uint8)


LIBRARY = Torch()


torch_operator.implement(LIBRARY, _require_memory)
