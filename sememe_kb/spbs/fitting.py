"""The training loop that the neural predictors share."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from tqdm import tqdm


@contextmanager
def seeded() -> Iterator[None]:
    """Make a block repeatable, and leave the caller's random state as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        yield


def fit(
    net: torch.nn.Module,
    loss: Callable[[torch.Tensor], torch.Tensor],
    examples: int,
    *,
    epochs: int,
    batch: int,
    rate: float,
    decay: float,
) -> None:
    """Minimise `loss`, which is given the numbers of a batch's examples, with AdamW."""
    steps = epochs * math.ceil(examples / batch)
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=decay, fused=True)
    # A linear rise over the first twentieth of the steps, and a linear fall to zero.
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(20 * (step + 1), steps - step) / steps
    )
    net.train()
    for _ in tqdm(range(epochs), desc="Training", disable=None, delay=2, leave=False):
        for numbers in torch.split(torch.randperm(examples), batch):
            optimiser.zero_grad()
            torch.autograd.backward(loss(numbers))
            optimiser.step()
            schedule.step()
    net.eval().requires_grad_(False)
