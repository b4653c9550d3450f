"""Graph attention: a softmax over each node's incoming edges, and a weighted sum of their sources."""

import torch
from compare import train_both
from torch import Tensor, nn

import rowbench


class GraphAttention(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, features: int, heads: int) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.Linear(features, heads * features), nn.Unflatten(1, (heads, features))
        )
        self.attend = nn.Parameter(torch.randn(2, heads, features) / features)

    def forward(self, plain: bool, x: Tensor, sources: Tensor, targets: Tensor, offsets: Tensor) -> Tensor:
        """The edges are sorted by target, and `offsets` says where each node's begin."""
        h = self.project(x)
        as_source, as_target = (h * self.attend[:, None]).sum(-1)
        scores = nn.functional.leaky_relu(as_source[sources] + as_target[targets])  # [edges, heads]
        if plain:
            powers = (scores - scores.max().detach()).exp()
            weights = powers / torch.zeros_like(as_target).index_add(0, targets, powers)[targets]
            return torch.zeros_like(h).index_add(0, targets, weights[..., None] * h[sources]).mean(1)
        weights = rowbench.softmax(scores, 0, offsets=offsets)
        return rowbench.reduce(weights[..., None] * h[sources], "sum", 0, offsets=offsets).mean(1)


def main() -> None:
    torch.manual_seed(1)
    x, degrees = torch.randn(300, 16), torch.randint(0, 20, (300,))
    targets, offsets = (
        torch.arange(300).repeat_interleave(degrees),
        nn.functional.pad(degrees.cumsum(0), (1, 0)),
    )
    sources = torch.randint_like(targets, 300)
    means = torch.zeros_like(x).index_add(0, targets, x[sources]) / degrees.clamp(min=1)[:, None]
    train_both(GraphAttention(16, 4), [x, sources, targets, offsets], means)


if __name__ == "__main__":
    main()
