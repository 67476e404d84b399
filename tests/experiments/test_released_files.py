"""What was stored with 6468bb7 or 2b0a177 still opens. Each folder's `make.py` wrote its files."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import ole
from ole.experiments import sweep
from ole.io.store import Store
from ole.rollouts import RolloutFilter, finished
from ole.rollouts.design import QUICK
from theory.errors import InputError

RELEASED = Path(__file__).with_name("released")
LATER = RELEASED.with_name("released-2b0a177")
OTHERS = json.loads((LATER / "others.json").read_text())
SEQUELS = {
    folder / f"{name}.npz": sequel
    for folder in (RELEASED, LATER)
    for name, sequel in json.loads((folder / "sequels.json").read_text()).items()
}


@pytest.mark.parametrize("file", SEQUELS, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_learner_goes_on_as_it_would_have_even_if_saved_again(file, tmp_path):
    learner = ole.Learner.load(file)
    for number, (pair, winner, context) in enumerate(SEQUELS[file]["rounds"]):
        assert list(learner.ask(context)) == pair
        learner.tell(pair, winner, context)
        if number == 10:
            learner.save(tmp_path / "again.npz")
            learner = ole.Learner.load(tmp_path / "again.npz")
    if scores := SEQUELS[file]["scores"]:
        for now, then in zip(learner.scores(context), scores, strict=True):
            assert {key: now[key] for key in then} == pytest.approx(then, abs=1e-3)


@pytest.mark.parametrize("name", ["model-rank-0", "model-rank-1"])
def test_a_reward_model_says_what_it_said_even_if_saved_again(name, tmp_path):
    ole.RewardModel.load(LATER / f"{name}.npz").save(tmp_path / "again.npz")
    model, pairs = ole.RewardModel.load(tmp_path / "again.npz"), OTHERS["pairs"]
    found = model.predict(pairs)._asdict() | model.score(pairs["chosen"])._asdict()
    for key, then in OTHERS[name].items():
        assert found[key] == pytest.approx(then, abs=1e-5)
    assert sorted(model.next(pairs, 4)) == [0, 1, 2, 3]
    with pytest.raises(InputError, match="fit it again"):
        ole.Learner(start=model)


def test_a_filter_goes_on_as_it_would_have():
    select = RolloutFilter(0.5, particles=8)
    select.restore(LATER / "filter.npz")
    for batch, scores in OTHERS["filter"]:
        assert select(*batch).score == pytest.approx(scores)


@pytest.mark.parametrize("folder", [RELEASED, LATER], ids=lambda folder: folder.name)
def test_a_study_keeps_its_old_cells_and_does_not_mix_them_in(folder, tmp_path):
    shutil.copytree(folder / "study", tmp_path, dirs_exist_ok=True)
    (old,) = pl.read_parquet(tmp_path / "results.parquet")["cell"].unique()
    earlier = pl.read_parquet(tmp_path / "results.parquet")
    assert ole.run_experiment(tmp_path / "study.toml", tmp_path)["reused"] == 0
    record = Store(tmp_path / "cells", sweep.FORMAT, "cell").load(old)
    assert record["summary"]["regret_mean"] == earlier["mean"][-1]
    later = pl.read_parquet(tmp_path / "results.parquet")
    assert later.schema == earlier.schema and old not in later["cell"]


def test_the_rollout_study_finds_its_finished_runs(tmp_path, monkeypatch):
    design = (RELEASED / "rollouts" / "design.json").read_bytes()
    monkeypatch.setattr(finished, "version", json.loads(design)["versions"].get)
    store = finished.store_for(tmp_path, QUICK)
    assert (store.folder / "design.json").read_bytes() == design
    run = Path(shutil.copy(RELEASED / "rollouts" / "grpo-ole-0.json", store.folder))
    stored = json.loads(run.read_text())
    assert finished.finished_run(store, run.stem) == {key: stored[key] for key in finished.MEASURES}
