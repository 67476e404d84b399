"""TRL's `GRPOTrainer` with the rollout filter, and with its random control. Needs the extra `trl`.

They override private methods of TRL, which is why the extra pins one minor version of it.
"""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import broadcast
from torch import Tensor
from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR
from trl import GRPOTrainer

from ole.rollouts.filter import RolloutFilter, check_threshold, kept_count
from ole.rollouts.hidden_states import comparable, digests, pooled_hidden_states
from theory.errors import require, require_whole

__all__ = ["OleGRPOTrainer", "RandomDropGRPOTrainer"]

Inputs = dict[str, Any]
STATE_NAME = "rollout_filter.npz"
# These divide by the tokens of the whole batch. The other losses are means within a micro-batch.
BY_ALL_TOKENS = ("dapo", "cispo", "vespo")


class _DroppingTrainer(GRPOTrainer):
    """Advantages come from whole groups. Only the kept rollouts then go through the model."""

    def _choose(self, batch: Inputs) -> np.ndarray:
        """Which rollouts to keep, of all processes in their order. Each process is asked."""
        raise NotImplementedError

    def _ranked(self, batch: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """Which rollouts have tokens and a sibling with tokens, and the groups of those.

        TRL masks truncated completions if asked. They stay in the batch, as in its own trainer.
        """
        is_live = self._gathered(batch["completion_mask"].sum(dim=1)) > 0
        groups = np.arange(len(is_live)) // self.num_generations
        is_ranked = is_live & (np.bincount(groups, is_live)[groups] > 1)
        return is_ranked, groups[is_ranked]

    def _gathered(self, values: Tensor) -> np.ndarray:
        return self.accelerator.gather(values).cpu().numpy()

    def _generate_and_score_completions(self, inputs: Any) -> Inputs:
        batch = super()._generate_and_score_completions(inputs)
        if not self.model.training:
            return batch
        require("pixel_values" not in batch, "rollouts can be dropped only from text, not images")
        device, here = self.accelerator.device, len(batch["advantages"])
        everywhere = broadcast(torch.as_tensor(self._choose(batch), device=device).long())
        keep = everywhere.view(-1, here)[self.accelerator.process_index]
        tokens = batch["completion_mask"] * batch.get("tool_mask", 1) * keep[:, None]
        self._metrics["train"]["rollouts/dropped"].append(int((1 - everywhere).sum()))
        return batch | {
            "keep": keep,
            "share_kept": everywhere.float().mean(),
            "num_items_in_batch": self.accelerator.gather(tokens.sum()).sum(),
        }

    def _compute_loss(self, model: Any, inputs: Inputs) -> Tensor:
        if "keep" not in inputs:
            return super()._compute_loss(model, inputs)
        # Processes exchange gradients, and statistics row by row. So each passes as many rows as
        # the fullest, and at least one; a dropped rollout that fills a row has no tokens.
        rows = max(int(self.accelerator.gather(inputs["keep"].sum()).max()), 1)
        order = inputs["keep"].argsort(descending=True, stable=True)[:rows]
        kept = {name: value[order] if value.ndim else value for name, value in inputs.items()}
        kept["completion_mask"] = kept["completion_mask"] * kept["keep"][:, None]
        loss = super()._compute_loss(model, kept)
        if self.loss_type in BY_ALL_TOKENS:
            return loss
        counted = kept["keep"].sum() if self.loss_type == "bnpo" else rows
        return loss * (counted / (len(inputs["keep"]) * inputs["share_kept"]))


class OleGRPOTrainer(_DroppingTrainer):
    """`GRPOTrainer`, in which `rollout_filter` picks the rollouts that are trained on.

    The filter sees the policy's mean last hidden state over each completion, projected at random
    to `filter_features` if it is wider. Its state is saved with each checkpoint.
    """

    def __init__(
        self,
        *args: Any,
        rollout_filter: RolloutFilter | None = None,
        filter_features: int = 64,
        **kwargs: Any,
    ) -> None:
        require(filter_features >= 1, f"filter_features must be positive, not {filter_features}")
        super().__init__(*args, **kwargs)
        self.rollout_filter = rollout_filter or RolloutFilter(seed=self.args.seed)
        self.filter_features = filter_features

    def _choose(self, batch: Inputs) -> np.ndarray:
        is_ranked, groups = self._ranked(batch)
        keep = ~is_ranked
        if not is_ranked.any():
            return keep
        with self.accelerator.autocast():
            states = pooled_hidden_states(self.model, batch, self.args.per_device_train_batch_size)
        # A group may be split across processes, so the filter sees the rollouts of all.
        states, texts, advantages = (
            self._gathered(each)[is_ranked]
            for each in (states, digests(batch), batch["advantages"].float())
        )
        features = comparable(states, texts, groups, self.filter_features)
        keep[is_ranked] = self.rollout_filter(features, advantages, groups).keep
        return keep

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        if self.args.should_save:
            name = f"{PREFIX_CHECKPOINT_DIR}-{self.state.global_step}"
            folder = Path(self._get_output_dir(trial=trial), name)
            folder.mkdir(parents=True, exist_ok=True)
            self.rollout_filter.save(folder / STATE_NAME)
        super()._save_checkpoint(model, trial)

    def _load_optimizer_and_scheduler(self, checkpoint: str | None) -> None:
        super()._load_optimizer_and_scheduler(checkpoint)
        if checkpoint is not None and Path(checkpoint, STATE_NAME).exists():
            self.rollout_filter.restore(Path(checkpoint, STATE_NAME))
        elif checkpoint is not None:
            warnings.warn(f"{checkpoint} has no {STATE_NAME}; the filter starts anew", stacklevel=2)


class RandomDropGRPOTrainer(_DroppingTrainer):
    """The control: it drops as many rollouts of each batch as the filter would, at random."""

    def __init__(
        self, *args: Any, threshold: float = 0.8, warmup_steps: int = 0, **kwargs: Any
    ) -> None:
        require_whole("warmup_steps", warmup_steps, 0, 2**63)
        self.threshold, self.warmup_steps = check_threshold(threshold), warmup_steps
        super().__init__(*args, **kwargs)

    def _choose(self, batch: Inputs) -> np.ndarray:
        is_ranked, groups = self._ranked(batch)
        # Like the filter's, its warm-up counts batches of rollouts.
        passes = self.state.global_step * self.args.gradient_accumulation_steps
        is_warm = passes >= self.warmup_steps * self.args.steps_per_generation * self.num_iterations
        ranks = np.random.default_rng([self.args.seed, self._step]).permutation(len(groups))
        keep = ~is_ranked
        keep[is_ranked] = ranks < kept_count(len(groups), self.threshold if is_warm else 1)
        return keep
