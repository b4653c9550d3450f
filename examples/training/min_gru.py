"""A minGRU under autocast, whose gates depend on the input alone: h[t] = (1 - z[t]) h[t - 1] + z[t] c[t]."""

import torch
from compare import train_both
from torch import Tensor, nn

import rowbench


class MinGru(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, features: int) -> None:
        super().__init__()
        self.gates, self.head = nn.Linear(features, 64), nn.Linear(32, features)
        self.initial = nn.Parameter(torch.randn(32))

    def forward(self, plain: bool, x: Tensor) -> Tensor:
        """`x` is [batch, time, features]."""
        with torch.autocast(x.device.type, torch.bfloat16):
            z, candidates = self.gates(x).chunk(2, -1)
            a, b, initial = (-z).sigmoid(), z.sigmoid() * candidates, self.initial.bfloat16()
            if plain:
                states = [initial.float()]
                for t in range(x.shape[1]):
                    states.append(a[:, t] * states[-1] + b[:, t])
                h = torch.stack(states[1:], 1)
            else:
                h = rowbench.recurrence(a, b, 1, initial=initial)
            result: Tensor = self.head(h).float()
            return result


def main() -> None:
    torch.manual_seed(1)
    x = torch.randn(16, 100, 4)
    train_both(MinGru(4), [x], rowbench.recurrence(0.8, x * 0.6, 1), tolerance=2e-2)


if __name__ == "__main__":
    main()
