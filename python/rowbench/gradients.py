"""The tangent of a running sum or a recurrence is the same operation, and its gradient is that from the rows'
other end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from rowbench.task import Task

MIRRORS = {
    "inclusive_sum": "reverse_inclusive_sum",
    "exclusive_sum": "reverse_exclusive_sum",
    "inclusive_affine_soa": "reverse_affine_soa",
}
MIRRORS |= {reverse: forward for forward, reverse in MIRRORS.items()}


@dataclass
class Derivatives:
    apply: Callable[[Task, list[Tensor], list[Tensor]], list[Tensor]]
    task: Task
    offsets: list[Tensor]
    saved: Sequence[Tensor]
    """A recurrence's factors and results; nothing for a sum."""

    def __post_init__(self) -> None:
        if self.task.variant not in MIRRORS:
            raise NotImplementedError(
                f"{self.task.primitive}/{self.task.variant} has no gradient; cumsum and recurrence do"
            )

    def of_result(self, tangents: Sequence[Tensor]) -> Tensor:
        if not self.saved:
            return self.apply(self.task, [tangents[0]], self.offsets)[0]
        of_terms = self._times_earlier_state(tangents[0]) + tangents[1]
        return self.apply(self.task, [self.saved[0], of_terms], self.offsets)[0]

    def of_inputs(self, of_result: Tensor) -> list[Tensor]:
        mirror = self.task._replace(variant=MIRRORS[self.task.variant])
        if not self.saved:
            return self.apply(mirror, [of_result], self.offsets)
        # The factor that rolls over a row's end lands on the scan's first item, whose factor is unused.
        of_b = self.apply(
            mirror, [self.saved[0].roll(-self._step(), self.task.axis), of_result], self.offsets
        )[0]
        return [self._times_earlier_state(of_b), of_b]

    def _step(self) -> int:
        return -1 if self.task.variant.startswith("reverse_") else 1

    def _times_earlier_state(self, factors: Tensor) -> Tensor:
        """Zero for the items that come first in their row's scan."""
        h, axis = self.saved[1], self.task.axis
        length = h.shape[axis]
        boundaries = torch.zeros(length + 1, dtype=torch.bool, device=h.device)
        if self.offsets:
            boundaries.index_fill_(0, self.offsets[0].long(), True)
        else:
            boundaries[:1].fill_(True)
            boundaries[-1:].fill_(True)
        starts = (boundaries[1:] if self._step() < 0 else boundaries[:-1]).reshape(
            length, *[1] * (h.ndim - axis - 1)
        )
        return torch.where(starts, 0, factors * h.roll(self._step(), axis))
