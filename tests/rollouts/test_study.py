"""One real `ole rollouts --quick`. Its compiled trainer then serves the other tests."""

import contextlib
import io
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import jax
import numpy as np
import pytest
from scipy import stats

from ole.cli import main
from ole.rollouts import run_study, task
from ole.rollouts.design import METHODS, QUICK, VARIANTS

pytest.importorskip("equinox")
pytest.importorskip("optax")
from ole.rollouts import pretraining, training


def ole(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["ole", "rollouts", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return ended.value.code, out.getvalue(), err.getvalue()


# One worker takes the whole file, so that its study runs once.
pytestmark = pytest.mark.xdist_group("rollouts")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    spy = mock.patch.object(
        training.Trainer, "run", autospec=True, side_effect=training.Trainer.run
    )
    with spy as run:
        status, text, errors = ole("--quick", "--json", "--out", out)
    assert (status, errors) == (0, "")
    result = json.loads(text)
    rows = {(row["method"], row["variant"]): row for row in result["rows"]}
    return SimpleNamespace(out=out, result=result, rows=rows, trainer=run.call_args.args[0])


def test_every_arm_is_reported_with_paired_intervals(study):
    assert list(study.rows) == [(method, variant) for method in METHODS for variant in VARIANTS]
    for (method, _), row in study.rows.items():
        assert 0 <= row["low"] <= row["accuracy"] <= row["high"] <= 1
        assert row["accuracy"] == pytest.approx(np.mean(row["accuracies"]))
        for control in ("base", "random"):
            other = study.rows[method, control]["accuracies"]
            if np.ptp(np.subtract(row["accuracies"], other)) > 1e-9:
                expected = stats.ttest_rel(row["accuracies"], other).confidence_interval()
                gain = row[f"versus_{control}"]
                assert (gain["low"], gain["high"]) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("method", ["grpo", "gpg"])
def test_each_variant_drops_what_it_says(study, method):
    base, filtered, late, random, tied = (study.rows[method, variant] for variant in VARIANTS)
    assert base["drops"] == 0
    assert filtered["drops"] == random["drops"] == 12 * QUICK.steps
    assert late["drops"] == 12 * (QUICK.steps - QUICK.warmup_steps)
    assert tied["drops"] == tied["tied_drops"] > 0
    assert filtered["tied_drops"] > random["tied_drops"]


def test_arms_that_keep_the_same_rollouts_end_the_same(study):
    base, tied = study.rows["dapo", "base"], study.rows["dapo", "zero-advantage"]
    assert tied["drops"] == 0 and tied["accuracies"] == base["accuracies"]


def test_dynamic_sampling_fills_the_batch_with_contrasts(study):
    adapters = study.trainer.start(0)
    plain, _ = study.trainer.collect(adapters, "grpo", np.random.default_rng(0))
    dynamic, offered = study.trainer.collect(adapters, "dapo", np.random.default_rng(0))
    assert offered.sum() > plain.has_contrast().sum()
    assert all(0 < right < 4 for right in dynamic.rewards[offered].sum(axis=1))
    assert (dynamic.rewards == task.reward(dynamic.prompts, dynamic.answers)).all()


def test_sampled_log_probabilities_are_causal_and_those_of_the_unadapted_start(study):
    groups, _ = study.trainer.collect(study.trainer.start(0), "gpg", np.random.default_rng(0))
    stored = pretraining.load_or_pretrain(Path(study.result["folder"]) / "start.eqx", QUICK)
    score = jax.jit(lambda *rest: training.answer_log_probabilities(stored, *rest))
    prompts, answers = np.concatenate(groups.prompts), np.concatenate(groups.answers)
    answers[:, 2:] = 0  # the future must not matter to the first two tokens
    expected = np.concatenate(groups.old)[:, :2]
    np.testing.assert_allclose(score(prompts, answers)[:, :2], expected, atol=1e-4)


def test_training_raises_held_out_accuracy(study):
    # Seeds 0 to 7 gain 0.06 to 0.09, so the margin of 0.02 is five standard deviations off.
    start = study.result["start_accuracy"]
    assert 0.4 < start < study.trainer.run("dapo", "base", seed=0, steps=400)["accuracy"] - 0.02


def test_an_interrupted_study_resumes_to_the_same_table(study, tmp_path):
    shutil.copytree(study.out, tmp_path, dirs_exist_ok=True)
    (folder,) = tmp_path.iterdir()
    (folder / "gpg-ole-1.json").unlink()
    (folder / "dapo-random-0.json").write_text('{"format": 1, "acc')
    shutil.copy(folder / "grpo-base-0.json", folder / "grpo-ole-0.json")
    with (
        mock.patch.object(training, "Trainer", return_value=study.trainer),
        mock.patch.object(pretraining, "pretrain", side_effect=AssertionError("it is stored")),
    ):
        again = run_study(tmp_path, quick=True)
    assert again["reused"] == 27
    for old, new in zip(study.result["rows"], again["rows"], strict=True):
        assert (old["accuracies"], old["drops"]) == (new["accuracies"], new["drops"])


@pytest.mark.parametrize("length", [0, 50, 3000])
def test_a_truncated_start_is_trained_again(study, tmp_path, length):
    whole = (Path(study.result["folder"]) / "start.eqx").read_bytes()
    (tmp_path / "start.eqx").write_bytes(whole[:length])
    with mock.patch.object(pretraining, "pretrain", return_value=study.trainer._model):
        pretraining.load_or_pretrain(tmp_path / "start.eqx", QUICK)
    assert (tmp_path / "start.eqx").read_bytes() == whole


def test_the_table_says_what_it_is(study):
    status, text, _ = ole("--quick", "--out", study.out)
    assert status == 0 and "no replication" in text and "30 runs reused" in text
    assert text.count("zero-advantage") == 3


def test_mistakes_exit_2_with_one_message(tmp_path):
    status, text, errors = ole("--seeds", 1, "--out", tmp_path)
    assert (status, text) == (2, "") and "from 2 to 1,000" in errors
    with mock.patch.dict(sys.modules, {"optax": None}):
        status, text, errors = ole("--out", tmp_path)
    assert (status, text) == (2, "") and "pip install '.[rollouts]'" in errors
    assert not any(tmp_path.iterdir())
    (tmp_path / "file").touch()
    status, _, errors = ole("--out", tmp_path / "file")
    assert status == 2 and "file" in errors
