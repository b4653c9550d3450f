"""Trains a model, and at each step holds its results and gradients to those of plain PyTorch."""

import torch
from torch import Tensor, nn


def train_both(model: nn.Module, inputs: list[Tensor], wanted: Tensor, tolerance: float = 1e-4) -> None:
    """`model(plain, *inputs)` uses PyTorch alone if `plain`. It runs on a GPU if there is one."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model, wanted, inputs = model.to(device), wanted.to(device), [each.to(device) for each in inputs]
    optimizer, losses = torch.optim.Adam(model.parameters(), 0.02), []
    for _ in range(40):
        outcomes = []
        for plain in True, False:
            optimizer.zero_grad()
            loss = nn.functional.mse_loss(result := model(plain, *inputs), wanted)
            loss.backward()
            outcomes.append([result, *(each.grad for each in model.parameters())])
        torch.testing.assert_close(*outcomes, rtol=tolerance, atol=tolerance / 10)
        optimizer.step()
        losses.append(loss.item())
    print(f"On {device}, the loss fell from {losses[0]:.3f} to {losses[-1]:.3f}, with PyTorch's gradients.")
