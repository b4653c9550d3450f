"""The derivatives of each task. A gradient that will not be differentiated again comes from a fused kernel;
any other is made of calls that have derivatives themselves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from rowbench import fitting
from rowbench.library import Library
from rowbench.task import Task


@dataclass
class Rule:
    library: Library
    task: Task
    shape: Sequence[int]
    """Of the first input."""
    offsets: list[Tensor]
    kept: Sequence[Tensor]

    @staticmethod
    def keeps(inputs: list[Tensor], results: Sequence[Tensor]) -> Sequence[Tensor]:
        return ()

    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor | None]:
        raise NotImplementedError(f"{self.task.primitive}/{self.task.variant} has no gradient")

    def of_result(self, *tangents: Tensor) -> Tensor:
        raise NotImplementedError(f"{self.task.primitive}/{self.task.variant} has no tangent")

    def may_fuse(self) -> bool:
        return not (
            self.task.canonical
            or torch.is_grad_enabled()
            or forward_ad._current_level >= 0
            or torch._C._are_functorch_transforms_active()
        )

    def run(self, primitive: str, variant: str, *inputs: Tensor) -> list[Tensor]:
        """Another task on the same rows."""
        task = Task(primitive, variant, *self.task[2:])
        return self.library.run(task, self.library.name_of(inputs[-1].dtype), [*inputs], self.offsets, ())

    def sums(self, items: Tensor) -> Tensor:
        return self.run("transform_reduce", "sum", items)[0]

    def lengths(self) -> Any:
        if not self.offsets:
            return self.shape[self.task.axis]
        return self.offsets[0].diff().reshape(-1, *[1] * (len(self.shape) - 1))

    def spread(self, of_rows: Tensor) -> Tensor:
        """Gives each item its row's value."""
        if self.offsets:
            return of_rows.repeat_interleave(self.offsets[0].long().diff(), 0, output_size=self.shape[0])
        return of_rows.unsqueeze(self.task.axis).expand(self.shape)

    def directed(self, variant: str, against: bool = False) -> str:
        return "reverse_" * (self.task.variant.startswith("reverse_") != against) + variant


def _divided(values: Tensor, divisors: Any) -> Tensor:
    """16-bit floats could not hold a count."""
    if not isinstance(divisors, Tensor):
        return values if divisors == 1 else values / divisors
    return (values.to(torch.promote_types(values.dtype, torch.float32)) / divisors).to(values.dtype)


class RunningSums(Rule):
    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor]:
        return self.run("scan", self.directed(self.task.variant.removeprefix("reverse_"), True), of_result)

    def of_result(self, *tangents: Tensor) -> Tensor:
        return self.run("scan", self.task.variant, *tangents)[0]


class Steps(Rule):
    """What the scans share whose tangent is a recurrence. They keep their first input and their result."""

    @staticmethod
    def keeps(inputs: list[Tensor], results: Sequence[Tensor]) -> Sequence[Tensor]:
        return inputs[0], results[0], *inputs[2:]

    def recur(self, a: Tensor, b: Tensor, *states: Tensor) -> Tensor:
        return self.run("tuple_scan", self.directed("seeded_" * len(states) + "recurrence"), a, b, *states)[0]

    def go_back(self, a: Tensor, h: Tensor, of_h: Tensor, *states: Tensor) -> list[Tensor]:
        """The gradients of a recurrence's inputs."""
        if self.may_fuse():
            return self.run(
                "tuple_scan",
                self.directed("seeded_" * len(states) + "recurrence_backward"),
                a,
                h,
                of_h,
                *states,
            )
        # The factor that rolls over a row's end lands on the scan's first item, whose factor is unused.
        [of_b] = self.run(
            "tuple_scan", self.directed("recurrence", True), a.roll(-self.step(), self.task.axis), of_h
        )
        of_states = [self.sums(torch.where(self.starts(), a * of_b, 0)) for _ in states]
        return [self.times_earlier(of_b, h, *states), of_b, *of_states]

    def times_earlier(self, factors: Tensor, h: Tensor, *states: Tensor) -> Tensor:
        """Before a row's first h comes its state. Without one, the product is zero there."""
        first: Any = factors * self.spread(states[0]) if states else 0
        return torch.where(
            self.starts(), first, factors * torch.where(self.starts(), 0, h.roll(self.step(), self.task.axis))
        )

    def step(self) -> int:
        return -1 if self.task.variant.startswith("reverse_") else 1

    def starts(self) -> Tensor:
        """Whether an item comes first in its row's scan."""
        length, device = self.shape[self.task.axis], self.kept[0].device
        if self.offsets:
            edges = torch.zeros(length + 1, dtype=torch.bool, device=device).index_fill(
                0, self.offsets[0].long(), True
            )
        else:
            edges = torch.arange(length + 1, device=device) == (length if self.step() < 0 else 0)
        return (edges[1:] if self.step() < 0 else edges[:-1]).reshape(
            length, *[1] * (len(self.shape) - self.task.axis - 1)
        )


class Recurrence(Steps):
    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor]:
        a, h, *states = self.kept
        return self.go_back(a, h, of_result, *states)

    def of_result(self, *tangents: Tensor) -> Tensor:
        (a, h, *states), (of_a, of_b, *of_states) = self.kept, tangents
        return self.recur(a, self.times_earlier(of_a, h, *states) + of_b, *of_states)


class RunningProducts(Steps):
    """A recurrence from a state of 1, in which nothing is divided by a factor that may be zero."""

    def ones(self) -> Tensor:
        return self.kept[0].new_ones(self.task.shape_of_rows(self.shape, self.offsets))

    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor]:
        x, y = self.kept
        return self.go_back(x, y, of_result, self.ones())[:1]

    def of_result(self, *tangents: Tensor) -> Tensor:
        x, y = self.kept
        return self.recur(x, self.times_earlier(tangents[0], y, self.ones()))


class RunningMaxima(Steps):
    """Hard or soft. A result follows its own item by some share, and the result before it by the rest."""

    def shares(self) -> Tensor:
        x, y = self.kept
        if self.task.ranks:  # As in PyTorch, the latest of equal items leads.
            return ((x == y) | x.isnan()).to(x.dtype)
        if x.element_size() == 2:  # The results were rounded too coarsely.
            [y] = self.run("scan", self.task.variant, x := x.float())
        return torch.where(x == y, 0, x - y).exp()

    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor]:
        shares = self.shares()
        return [
            (shares * self.go_back(1 - shares, shares, of_result.to(shares.dtype))[1]).to(of_result.dtype)
        ]

    def of_result(self, *tangents: Tensor) -> Tensor:
        shares = self.shares()
        return self.recur(1 - shares, shares * tangents[0]).to(tangents[0].dtype)


class Reduction(Rule):
    """A result moves with each item by that item's weight, over the row's divisor."""

    def weights(self) -> tuple[Tensor | None, Any]:
        return None, self.lengths() if self.task.variant == "mean" else 1

    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor]:
        weights, divisors = self.weights()
        each = self.spread(_divided(of_result, divisors))
        return [each if weights is None else each * weights]

    def of_result(self, *tangents: Tensor) -> Tensor:
        weights, divisors = self.weights()
        wide = tangents[0].to(torch.promote_types(tangents[0].dtype, torch.float32))
        return _divided(self.sums(wide if weights is None else wide * weights), divisors).to(
            tangents[0].dtype
        )


class WeightedReduction(Reduction):
    @staticmethod
    def keeps(inputs: list[Tensor], results: Sequence[Tensor]) -> Sequence[Tensor]:
        return inputs[0], results[0]

    def weights(self) -> tuple[Tensor | None, Any]:
        (x, first_result), variant = self.kept, self.task.variant
        if variant == "sum_squares":
            return x, 0.5
        if variant == "logsumexp":
            return self.run("normalize", "softmax", x)[0], 1
        if variant == "mean_variance":
            means = first_result if self.may_fuse() else self.run("transform_reduce", "mean", x)[0]
            return x - self.spread(means), self.lengths() / 2
        ties = x == self.spread(first_result)  # They share the gradient, as in `amax`.
        return ties, self.library.run(self.task._replace(variant="sum"), "int32", [ties], self.offsets, ())[0]


class Softmax(Rule):
    @staticmethod
    def keeps(inputs: list[Tensor], results: Sequence[Tensor]) -> Sequence[Tensor]:
        return results

    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor]:
        if self.may_fuse():
            return self.run("normalize", f"{self.task.variant}_backward", self.kept[0], of_result)
        if self.task.variant == "log_softmax":
            return [of_result - self.kept[0].exp() * self.spread(self.sums(of_result))]
        return [self.of_result(of_result)]  # The Jacobian is symmetric.

    def of_result(self, *tangents: Tensor) -> Tensor:
        [y], [tangent] = self.kept, tangents
        if self.task.variant == "log_softmax":
            return tangent - self.spread(self.sums(y.exp() * tangent))
        return y * (tangent - self.spread(self.sums(y * tangent)))


class RmsNorm(Softmax):
    @staticmethod
    def keeps(inputs: list[Tensor], results: Sequence[Tensor]) -> Sequence[Tensor]:
        return inputs

    def of_result(self, *tangents: Tensor) -> Tensor:
        x, tangent = (
            each.to(torch.promote_types(each.dtype, torch.float32)) for each in (self.kept[0], *tangents)
        )
        lengths = self.lengths().clamp(min=1) if self.offsets else self.lengths()
        scales = self.spread((self.sums(x * x) / lengths + self.task.epsilon).rsqrt())
        y = x * scales
        return (scales * (tangent - y * self.spread(self.sums(y * tangent) / lengths))).to(tangents[0].dtype)


class SparseSum(Rule):
    @staticmethod
    def keeps(inputs: list[Tensor], results: Sequence[Tensor]) -> Sequence[Tensor]:
        return inputs[::2]

    def of_inputs(self, of_result: Tensor) -> Sequence[Tensor | None]:
        """An entry's place in the sum is the number of distinct entries before it."""
        columns = torch.cat([*self.kept])
        rows = torch.cat(
            [
                fitting.rows_of_entries(self.library, *each)
                for each in zip(self.offsets, self.kept, strict=True)
            ]
        )
        order = fitting.sparse_order(self.library, rows, columns)
        differs = (rows[order].diff() != 0) | (columns[order].diff() != 0)
        of_entries = of_result[torch.zeros_like(order).index_put([order[1:]], differs.cumsum(0))]
        return None, of_entries[: self.shape[0]], None, of_entries[self.shape[0] :]

    def of_result(self, *tangents: Tensor) -> Tensor:
        return self.run("sparse_sum", "add", self.kept[0], tangents[1], self.kept[1], tangents[3])[-1]


RULES: dict[str, type[Rule]] = {
    **dict.fromkeys(["inclusive_sum", "exclusive_sum"], RunningSums),
    **dict.fromkeys(["recurrence", "seeded_recurrence"], Recurrence),
    "inclusive_product": RunningProducts,
    **dict.fromkeys(["inclusive_max", "inclusive_min", "logcumsumexp"], RunningMaxima),
    **dict.fromkeys(["sum", "mean"], Reduction),
    **dict.fromkeys(["sum_squares", "logsumexp", "mean_variance", "max", "min"], WeightedReduction),
    **dict.fromkeys(["softmax", "log_softmax"], Softmax),
    "rms": RmsNorm,
    "add": SparseSum,
}


def rule_for(task: Task) -> type[Rule]:
    return RULES.get(task.variant.removeprefix("reverse_"), Rule)
