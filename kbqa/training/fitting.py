"""The losses, and the loop that minimises them."""

import inspect
import random
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from tqdm import tqdm

from kbqa.ranker.ranker import RELATION_OUTPUTS
from kbqa.ranker.vocabulary import Slot
from kbqa.training.batches import HEADS, IGNORE, Encoded, batches, stacked_vectors
from kbqa.training.ranker_net import RankerNet, RelationNet, Scores
from kbqa.training.tagger_net import TaggerNet

Report = Callable[[str], None]

_LEARNING_RATE = 3e-3
_TYPICAL_BATCH = 48  # Losses are summed and divided by this, so a short batch counts for less.


def input_names(module: nn.Module) -> list[str]:
    return list(inspect.signature(module.forward).parameters)


def call(module: nn.Module, tensors: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
    outputs: tuple[Tensor, ...] = module(*(tensors[name] for name in input_names(module)))
    return outputs


def tagger_loss(net: TaggerNet, batch: Sequence[Encoded]) -> Tensor:
    logits, readable, languages = net(stacked_vectors(batch))
    kinds = torch.from_numpy(np.stack([sample.spans for sample in batch]))
    is_readable = torch.tensor([float(len(sample.hops) > 0) for sample in batch])
    spans = cross_entropy(logits.flatten(0, 2), kinds.flatten(), reduction="sum")
    spoken = torch.tensor([sample.language for sample in batch])
    spans = spans + cross_entropy(languages, spoken, reduction="sum")
    return spans + binary_cross_entropy_with_logits(readable, is_readable, reduction="sum")


def ranker_loss(relations: RelationNet, ranker: RankerNet, batch: Mapping[str, Tensor]) -> Tensor:
    """The negative log-likelihood of the gold branches."""
    encoded = dict(zip(RELATION_OUTPUTS, call(relations, batch), strict=True))
    scores = Scores(*call(ranker, {**batch, **encoded}))
    hops, gold = scores.hops + batch["correction"], batch["gold_hops"]

    absent = torch.arange(scores.links.shape[1]) > batch["link_counts"][:, None]
    first = scores.fit + hops[:, None, Slot.FIRST]
    by_item = scores.links.masked_fill(absent, -1e4) + first.logsumexp(dim=-1)
    of_gold_item = first[torch.arange(len(first)), batch["gold_links"]]
    pairs = [
        (by_item, batch["gold_links"]),
        (of_gold_item, gold[:, Slot.FIRST]),
        (hops[:, 1:].flatten(0, 1), gold[:, 1:].flatten()),
        *((getattr(scores, head), batch["gold_heads"][:, n]) for n, head in enumerate(HEADS)),
    ]
    losses = [cross_entropy(*pair, ignore_index=IGNORE, reduction="sum") for pair in pairs]
    return torch.stack(losses).sum()


def fit(
    title: str,
    net: nn.Module,
    loss: Callable[[Sequence[Encoded]], Tensor],
    epochs: Sequence[Sequence[Encoded]],
    held_out: Sequence[Encoded],
    rng: random.Random,
    report: Report,
) -> None:
    schedule = [batches(samples, rng) for samples in epochs]
    optimiser = torch.optim.AdamW(
        net.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        _LEARNING_RATE,
        total_steps=max(sum(map(len, schedule)), 20),
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for number, epoch in enumerate(schedule, start=1):
        name, losses = f"{title}, epoch {number} of {len(schedule)}", []
        net.train()
        for batch in tqdm(epoch, name, leave=False, disable=None):
            value = loss(batch) / _TYPICAL_BATCH
            optimiser.zero_grad()
            value.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(net.parameters(), 5.0, foreach=True)
            optimiser.step()
            rates.step()
            losses.append(value.item())
        net.eval()
        with torch.no_grad():
            total = sum(loss(batch).item() for batch in batches(held_out, rng))
        report(f"{name}: loss {fmean(losses):.3f}, held out {total / max(len(held_out), 1):.3f}")
