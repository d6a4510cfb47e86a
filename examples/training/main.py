"""Trains a small model with a fused operator, and compares it with the same model in PyTorch."""

import kernels
import torch

from oxidec.runtime import Context, torch_operator

swiglu = torch_operator(
    "example::swiglu", kernels.swiglu, outputs={"y": "gate"}, backward=kernels.swiglu_backward
)


def swiglu_in_torch(gate, value):
    return torch.nn.functional.silu(gate) * value


class Model(torch.nn.Module):
    def __init__(self, activation):
        super().__init__()
        self.activation = activation
        self.up, self.down = torch.nn.Linear(8, 64), torch.nn.Linear(32, 1)

    def forward(self, x):
        return self.down(self.activation(*self.up(x).chunk(2, dim=-1)))


def train(activation, device, wrap=lambda model: model):
    torch.manual_seed(0)
    x = torch.randn(256, 8, device=device)
    target = x[:, :1] * x[:, 1:2] + x[:, 2:3].sin()
    model = wrap(Model(activation).to(device))
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    losses = []
    for _ in range(100):
        optimiser.zero_grad()
        loss = torch.nn.functional.mse_loss(model(x), target)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return torch.tensor(losses)


device = Context().device
# On the CPU, PyTorch's default back end needs a C++ compiler.
backend = "aot_eager" if device == "cpu" else "inductor"

expected = train(swiglu_in_torch, device)
eager = train(swiglu, device)
compiled = train(swiglu, device, lambda m: torch.compile(m, fullgraph=True, backend=backend))
for losses in (eager, compiled):
    torch.testing.assert_close(losses, expected, rtol=1e-3, atol=1e-5)
print(f"PASSED: on {device} the loss fell from {eager[0]:.3f} to {eager[-1]:.3f}, as in PyTorch")
