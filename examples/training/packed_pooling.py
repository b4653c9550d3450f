"""The mean and the maximum of each of a batch's sequences, which are packed with no padding."""

import torch
from compare import train_both
from torch import Tensor, nn

import rowbench


class Pooling(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, features: int) -> None:
        super().__init__()
        self.embed, self.head = nn.Linear(features, 32), nn.Linear(64, features)

    def forward(self, plain: bool, tokens: Tensor, offsets: Tensor) -> Tensor:
        h = self.embed(tokens)
        if plain:
            pooled = torch.stack(
                [torch.cat([each.mean(0), each.amax(0)]) for each in h.split(offsets.diff().tolist())]
            )
        else:
            means = rowbench.reduce(h, "mean", 0, offsets=offsets)
            pooled = torch.cat([means, rowbench.reduce(h, "max", 0, offsets=offsets)], 1)
        result: Tensor = self.head(pooled)
        return result


def main() -> None:
    torch.manual_seed(1)
    lengths = torch.randint(1, 60, (64,))
    topics = torch.randn(64, 8)
    tokens = topics.repeat_interleave(lengths, 0) + torch.randn(int(lengths.sum()), 8) / 2
    train_both(Pooling(8), [tokens, nn.functional.pad(lengths.cumsum(0), (1, 0))], topics)


if __name__ == "__main__":
    main()
