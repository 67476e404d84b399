"""What the rollout filter sees of a language model's rollouts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor


@torch.no_grad()
def pooled_hidden_states(model: Any, batch: Mapping[str, Tensor], at_once: int) -> Tensor:
    """The mean over each completion's tokens of the last hidden state."""
    ids = torch.cat([batch["prompt_ids"], batch["completion_ids"]], dim=1)
    attended = torch.cat([batch["prompt_mask"], batch["completion_mask"]], dim=1)
    last: list[Tensor] = []
    pooled = []
    # A hook, since asking the model for its hidden states would keep those of every layer.
    with model.get_decoder().register_forward_hook(lambda _, __, output: last.append(output[0])):
        model.eval()  # Dropout would blur them, and draw from the trainer's random numbers.
        try:
            for rows in torch.arange(len(ids)).split(at_once):
                model(ids[rows], attention_mask=attended[rows], logits_to_keep=1, use_cache=False)
                mask = batch["completion_mask"][rows]
                states = last.pop()[:, -mask.shape[1] :].float() * mask[..., None]
                pooled.append(states.sum(1) / mask.sum(1, keepdim=True).clamp(min=1))
        finally:
            model.train()
    return torch.cat(pooled)


def digests(batch: Mapping[str, Tensor]) -> Tensor:
    """A number for each completion, the same for the same tokens however they are padded."""
    tokens = (batch["completion_ids"] + 1) * batch["completion_mask"]
    weights = np.random.RandomState(0).randint(2**31, size=tokens.shape[1], dtype=np.int64)
    return (tokens * torch.as_tensor(weights, device=tokens.device)).sum(dim=1)


def comparable(states: np.ndarray, texts: np.ndarray, groups: np.ndarray, most: int) -> np.ndarray:
    """At most `most` features, equal where two rollouts of a group have the same text.

    Their states are not: in bfloat16, padding alone moves one by about a hundredth of its length.
    """
    _, firsts, kinds = np.unique(
        np.c_[groups, texts], axis=0, return_index=True, return_inverse=True
    )
    states = states[firsts[kinds]]
    states = states / np.maximum(np.linalg.norm(states, axis=1, keepdims=True), 1e-30)
    offsets = states - states[np.searchsorted(groups, groups)]
    if states.shape[1] <= most:
        return offsets
    # The legacy generator's stream is frozen, so a checkpoint keeps its meaning.
    return offsets @ np.random.RandomState(0).standard_normal((states.shape[1], most))
