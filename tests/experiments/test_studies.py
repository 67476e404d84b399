"""Experiment files: tables, resuming, changed files, executors and mistakes."""

import json
from pathlib import Path

import polars as pl
import pytest

import ole
from ole.experiments import workers
from ole.experiments.cluster import dask_executor
from ole.experiments.study_file import read_experiment
from theory.errors import InputError

FILE = """
title = "$1 and $^"
horizon = 300
runs = 8
agents = [{ kind = "uniform", name = "_$x^$" }, { kind = "ucb" }]
[[environments]]
kind = "gap"
baseline = 0
sweep = { gap = [0.2, 0.6] }
"""
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def run(folder, text=FILE, **options):
    folder.mkdir(exist_ok=True)
    (folder / "study.toml").write_text(text, encoding="utf-8")
    result = ole.run_experiment(folder / "study.toml", folder, **options)
    return result, pl.read_parquet(folder / "results.parquet")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"))


def test_tables_hold_the_numbers_and_their_provenance(whole):
    result, table = whole
    last = table.filter(pl.col("environment.gap") == 0.6, t=300, agent="ucb").row(0, named=True)
    alone = ole.simulate([0.2, 0.8], "ucb", baseline=0, horizon=300, runs=8)["agents"]["ucb"]
    assert last["mean"] == pytest.approx(alone["regret_mean"])
    assert json.loads(last["environment_settings"]) == {"gap": 0.6, "arms": 2, "baseline": 0}
    assert last["seed"] == 0 and "jax" in json.loads(last["versions"])
    runs = pl.read_parquet(result["files"][1]).filter(cell=last["cell"])
    assert runs["value"].mean() == pytest.approx(last["mean"])
    plots = [Path(file).name for file in result["files"][2:]]
    assert plots == ["regret-over-time.png", "regret-against-gap.png"]


def test_an_interrupted_sweep_resumes_to_the_same_numbers(whole, tmp_path, monkeypatch):
    play, played = workers.play_cell, []

    def interrupted(*cell):
        played.append(cell)
        if len(played) == 4:
            raise KeyboardInterrupt
        return play(*cell)

    monkeypatch.setattr(workers, "play_cell", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path)
    next((tmp_path / "cells").iterdir()).write_text('{"form')
    result, table = run(tmp_path)
    assert (result["reused"], len(played)) == (2, 6)
    assert table.equals(whole[1])


def test_a_changed_file_reuses_only_what_is_unchanged(tmp_path):
    run(tmp_path)
    result, table = run(tmp_path, FILE.replace("0.6", "0.7"))
    assert (result["reused"], set(table["environment.gap"])) == (2, {0.2, 0.7})
    assert run(tmp_path, "seed = 1" + FILE)[0]["reused"] == 0


def test_a_dask_cluster_gives_the_same_numbers(whole, tmp_path):
    with dask_executor("local") as executor:
        assert run(tmp_path, executor=executor)[1].equals(whole[1])


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("horizon", "horizn", "'horizn'.*nearest is 'horizon'"),
        ("baseline", "basline", "'basline'.*nearest is 'baseline'"),
        ("sweep", "swep", "'swep'.*nearest is 'sweep'"),
        ("{ gap", "{ gpa", "'gpa'.*nearest is 'gap'"),
        ('kind = "ucb"', 'knid = "ucb"', "'knid'.*nearest is 'kind'"),
        ('"ucb"', '"ubc"', "'ubc'.*nearest is 'ucb'"),
        ('"ucb"', '"dts"', "picks both arms"),
        ("0.6]", "nan]", "gap = nan"),
        ("0.6]", "0.2]", "repeats"),
        ("[0.2, 0.6]", "[]", "must list values"),
        ("300", "[]", "0 cells"),
        ("300", "", "not valid TOML.*line 3"),
    ],
)
def test_mistakes_are_named_before_anything_runs(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        run(tmp_path, FILE.replace(old, new))
    assert not (tmp_path / "cells").exists()


def test_a_file_saved_on_windows_has_the_same_cells(tmp_path):
    (tmp_path / "plain.toml").write_text(FILE)
    (tmp_path / "notepad.toml").write_text(FILE, encoding="utf-8-sig", newline="\r\n")
    plain, notepad = (read_experiment(tmp_path / n).cells for n in ("plain.toml", "notepad.toml"))
    assert plain == notepad


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("studies/*.toml")), ids=lambda p: p.name)
def test_shipped_studies_are_valid(path):
    cells = read_experiment(path).cells
    assert len({cell.identity for cell in cells}) > 1


def test_a_piped_table_keeps_its_labels(ole_command, tmp_path):
    label = "an-agent-whose-name-is-too-long-for-eighty-columns"
    (tmp_path / "study.toml").write_text(FILE.replace("_$x^$", label), encoding="utf-8")
    status, out, _ = ole_command("run", tmp_path / "study.toml", "--out", tmp_path)
    assert status == 0 and label in out and "…" not in out
