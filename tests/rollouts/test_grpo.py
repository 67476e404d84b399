"""The filter in TRL's trainer, against TRL's own."""

import subprocess
import sys

import numpy as np
import pytest
import torch
import trl

from ole.rollouts import RolloutFilter
from ole.rollouts.grpo import OleGRPOTrainer, RandomDropGRPOTrainer
from ole.rollouts.hidden_states import comparable, digests, pooled_hidden_states

from . import tiny_grpo
from .tiny_grpo import Recording, trainer, weights

pytestmark = pytest.mark.xdist_group("torch")


def trained(*arguments, **settings):
    run = trainer(*arguments, **settings)
    before = weights(run)
    run.train()
    assert (weights(run) - before).abs().max() > 1e-3
    return run


@pytest.mark.parametrize(
    "settings",
    [
        {"loss_type": "dapo"},
        {"loss_type": "grpo", "beta": 0.04, "num_iterations": 2},
        {"loss_type": "bnpo", "gradient_checkpointing": True},
    ],
    ids=str,
)
def test_threshold_1_takes_the_steps_of_trl(settings, tmp_path):
    own = {"rollout_filter": RolloutFilter(1)}
    ours = trained(OleGRPOTrainer, tmp_path, 4, own=own, **settings)
    assert torch.equal(weights(ours), weights(trained(trl.GRPOTrainer, tmp_path, 4, **settings)))


KEEP = np.array([1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1], dtype=bool)


class Fixed(RandomDropGRPOTrainer):
    def _choose(self, batch):
        return KEEP


class OnKeptRows(trl.GRPOTrainer):
    """TRL's own loss, in one piece, on a batch that never held the others."""

    def _prepare_inputs(self, inputs):
        batch = self._generate_and_score_completions(inputs)
        batch = {name: value[KEEP] for name, value in batch.items() if value.ndim}
        return batch | {"num_items_in_batch": batch["completion_mask"].sum()}


@pytest.mark.parametrize("loss_type", ["grpo", "dapo", "dr_grpo", "luspo", "cispo"])
def test_the_loss_is_normalised_over_what_is_kept(loss_type, tmp_path):
    settings = {"loss_type": loss_type, "max_steps": 1}
    expected = weights(trained(OnKeptRows, tmp_path, **settings))
    for rows in (1, 4):
        assert torch.allclose(
            weights(trained(Fixed, tmp_path, rows, **settings)), expected, atol=1e-6
        )


@pytest.mark.parametrize("kind", [OleGRPOTrainer, RandomDropGRPOTrainer])
def test_dropped_rollouts_leave_the_backward_pass(kind, tmp_path):
    run, rows = trainer(kind, tmp_path), []

    def note(_, __, output):
        rows.extend([len(output[0])] * output[0].requires_grad)

    run.model.get_decoder().register_forward_hook(note)
    run.train()
    assert rows == [10, 10, 10]
    assert [entry["rollouts/dropped"] for entry in run.state.log_history[:3]] == [2, 2, 2]


def test_evaluation_drops_nothing(tmp_path):
    select = Recording()
    run = trainer(OleGRPOTrainer, tmp_path, own={"rollout_filter": select})
    assert "eval_reward" in run.evaluate(run.train_dataset.select(range(2)))
    assert select.kept == []


def test_a_resumed_run_makes_the_same_selections(tmp_path):
    def run(resume=None):
        select = Recording(0.5, warmup_steps=1)
        saving = {"max_steps": 5, "save_strategy": "steps", "save_steps": 2}
        each = trainer(OleGRPOTrainer, tmp_path, 4, own={"rollout_filter": select}, **saving)
        each.train(resume)
        return select.kept, weights(each)

    (kept, whole), checkpoint = run(), tmp_path / "checkpoint-2"
    later, resumed = run(str(checkpoint))
    assert later == kept[2:] and torch.equal(resumed, whole)
    (checkpoint / "rollout_filter.npz").unlink()
    with pytest.warns(UserWarning, match="starts anew"):
        assert run(str(checkpoint))[0] != later


def test_two_processes_that_share_a_group_train_as_one(tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    launch += ["--local-addr=127.0.0.1", tiny_grpo.__file__, tmp_path]
    subprocess.run(launch, check=True, timeout=300)
    for loss_type in ("grpo", "dapo"):
        kept, expected = tiny_grpo.scripted_run(tmp_path, loss_type, processes=1)
        for rank in (0, 1):
            selections, found = torch.load(tmp_path / f"{rank}.pt")[loss_type]
            assert selections == kept and torch.allclose(found, expected, atol=1e-5)


def test_pooling_ignores_the_padding():
    model, _ = tiny_grpo.model_and_tokenizer()
    ids = {
        "prompt": torch.tensor([[0, 3], [4, 4]]),
        "completion": torch.tensor([[5, 1, 0], [6, 6, 1]]),
    }
    batch = {f"{part}_ids": each for part, each in ids.items()}
    batch |= {f"{part}_mask": (each > 0).long() for part, each in ids.items()}
    alone = model.model(torch.tensor([[3, 5, 1]])).last_hidden_state[0, 1:].mean(0)
    assert torch.allclose(pooled_hidden_states(model, batch, 1)[0], alone, atol=1e-5)


def test_wide_states_are_projected_and_one_text_has_one_state():
    ids = torch.tensor([[5, 1, 0], [6, 1, 0], [6, 1, 7], [6, 1, 0], [1, 6, 0]])
    texts = digests({"completion_ids": ids, "completion_mask": torch.tensor([1, 1, 0])}).numpy()
    states = np.random.default_rng(0).standard_normal((5, 2048))
    features = comparable(states, texts, np.array([0, 0, 0, 1, 1]), 64)
    assert features.shape == (5, 64) and np.array_equal(features[1], features[2])
    assert not np.allclose(features[0], features[1]) and not np.allclose(features[3], features[4])


@pytest.mark.parametrize("kind", [OleGRPOTrainer, RandomDropGRPOTrainer])
@pytest.mark.parametrize(("live", "dropped"), [([0, 1, 2, 4, 5, 6, 8], 3), ([3], 0), ([], 0)])
def test_truncated_completions_are_left_out_of_the_ranking(kind, live, dropped, tmp_path):
    class Truncating(kind):
        def _generate_single_turn(self, prompt_ids, *_, **__):
            return [[3] * (n % 4) + [4, 1 if n in live else 5] for n in range(12)], None, None

        def _choose(self, batch):
            self.keep = super()._choose(batch)
            return self.keep

    own = {"rollout_filter": RolloutFilter(0.5)} if kind is OleGRPOTrainer else {"threshold": 0.5}
    run = trainer(Truncating, tmp_path, own=own, mask_truncated_completions=True, max_steps=1)
    run.train()
    assert (~run.keep).sum() == (~run.keep[live]).sum() == dropped
    assert weights(run).isfinite().all()
