"""rowbench check --problem cross_entropy.py --kernel cross_entropy_by_blocks.cu"""

from torch import Tensor, nn

import rowbench


@rowbench.problem(
    logits=rowbench.Input("rows classes", finite=True),
    labels=rowbench.Input("rows", type="i64", high="classes"),
    types=["f32"],
    shapes=["4096x32000"],
)
def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return nn.functional.cross_entropy(logits, labels, reduction="none")
