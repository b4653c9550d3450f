"""The gradient of a running sum or a recurrence is the same operation, from the rows' other end."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from rowbench.task import Task

Operator = Callable[..., list[Tensor]]


def of_inputs(
    operator: Operator, task: Task, offsets: list[Tensor], of_result: Tensor, saved: Sequence[Tensor]
) -> list[Tensor]:
    """`saved` has a recurrence's factors and results."""
    if task.primitive == "scan" and task.variant.endswith("_sum"):
        return [_from_other_end(operator, task, [of_result], offsets)]
    if task.primitive != "tuple_scan":
        raise NotImplementedError(
            f"{task.primitive}/{task.variant} has no gradient; cumsum and recurrence do"
        )
    a, h = saved
    step = -1 if _is_reverse(task) else 1
    # The factor that rolls over a row's end lands on the item that starts the scan, whose factor is unused.
    of_b = _from_other_end(operator, task, [a.roll(-step, task.axis), of_result], offsets)
    return [torch.where(_starts_scan(task, h, offsets), 0, of_b * h.roll(step, task.axis)), of_b]


def _is_reverse(task: Task) -> bool:
    return task.variant.startswith("reverse_")


def _from_other_end(operator: Operator, task: Task, inputs: list[Tensor], offsets: list[Tensor]) -> Tensor:
    """Only the forward variants have every device, type and order, so this uses those."""
    variant = task.variant.replace("reverse_affine", "inclusive_affine").removeprefix("reverse_")

    def mirrored(tensor: Tensor) -> Tensor:
        return tensor if _is_reverse(task) else tensor.flip(task.axis)

    if not _is_reverse(task):
        offsets = [inputs[0].shape[0] - each.flip(0) for each in offsets]
    arrays = [mirrored(each).contiguous() for each in inputs]
    return mirrored(operator(arrays, offsets, task.primitive, variant, task.axis, task.canonical)[-1])


def _starts_scan(task: Task, items: Tensor, offsets: list[Tensor]) -> Tensor:
    """A mask, which broadcasts over the items, of those that come first in their row's scan."""
    length = items.shape[task.axis]
    boundaries = torch.zeros(length + 1, dtype=torch.bool, device=items.device)
    if offsets:
        boundaries.index_fill_(0, offsets[0].long(), True)
    else:
        boundaries[0] = boundaries[-1] = True
    mask = boundaries[1:] if _is_reverse(task) else boundaries[:-1]
    return mask.reshape(length, *[1] * (items.ndim - task.axis - 1))
