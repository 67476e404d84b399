"""`ole simulate`, and the simulator beneath it."""

import json
import subprocess
import sys

import numpy as np
import pytest

import ole
from ole import registry
from ole.cli import main
from ole.experiments import simulator

SMALL = "--rewards 0,1,0.2 --baseline 2 --horizon 3000 --runs 16"


@pytest.fixture
def command(monkeypatch, capsys):
    def run(text):
        monkeypatch.setattr(sys, "argv", ["ole", "simulate", *text.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_json_and_plot(command, tmp_path):
    status, out, err = command(
        f"{SMALL} --agent ole --agent thompson --json --plot {tmp_path}/r.svg"
    )
    assert (status, err) == (0, "")
    for summary in json.loads(out)["agents"].values():
        curve = summary["curve"]
        assert curve[-1] == {"t": 3000, "mean": summary["regret_mean"], "se": summary["regret_se"]}
        assert (np.diff([point["mean"] for point in curve]) >= 0).all()
        assert 0 < summary["regret_mean"] < 300
        assert summary["rounds_per_second"] > 0 and summary["compile_seconds"] > 0
    assert "Lai–Robbins" in (tmp_path / "r.svg").read_text()


@pytest.mark.parametrize("step_size", [2.1, 1000])
def test_a_diverged_chain_is_reported_and_left_out(command, step_size):
    status, out, err = command(f"{SMALL} --set step_size={step_size} --json")
    summary = json.loads(out)["agents"]["ole"]
    assert (status, summary["diverged"], summary["regret_mean"]) == (0, 16, None)
    assert "16 of 16 runs of ole diverged" in err


def test_a_setting_for_one_agent_wins(command):
    texts = ("--set ole.optimism=0 --set optimism=9", "--set optimism=0", "--set optimism=9")
    results = [json.loads(command(f"{SMALL} --json {text}")[1])["agents"]["ole"] for text in texts]
    assert results[0]["curve"] == results[1]["curve"] != results[2]["curve"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "give --rewards"),
        ("--rewards 0.5,nan", "rewards.1"),
        ("--rewards 0.5,,1", "rewards.1"),
        ("--rewards 0.5,1.5", "less than or equal to 1"),
        ("--rewards 0.5,1 --baseline -1", "0 to 1, not -1"),
        ("--rewards 0.5,1 --horizon 0", "horizon"),
        ("--rewards 0.5,1 --runs 99999999", "runs"),
        ("--rewards 0.5,1 --agent thomson", "the nearest is 'thompson'"),
        ("--rewards 0.5,1 --agent thompson", "needs a fixed baseline"),
        ("--rewards 0.5,1 --agent dts --baseline 0", "picks both arms"),
        ("--rewards 0.5,1 --set partciles=4", "the nearest is 'particles'"),
        ("--rewards 0.5,1 --set particles=1", "particles"),
        ("--rewards 0.5,1 --set particles", "KEY=VALUE"),
        ("--rewards 0.5,1 --set model=mlp", "needs an environment with features"),
        ("--rewards 0.5,1 --plot regret.docx", ".png"),
        ("--env linear --env-set dimension=1000 --horizon 10000000 --set buffer=10000000", "GiB"),
        ("--env matrix --env-set preferences=[[0.5,0.6],[0.6,0.5]]", "must add to 1"),
        ("--env matrix --env-set preferences=[[0.5,0.6],[0.4]]", "row 1"),
    ],
)
def test_mistakes_get_one_message(command, text, cause):
    status, out, err = command(text)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_one_arm_one_run_and_one_round():
    summary = ole.simulate([0.4], "dts", horizon=1, runs=1)["agents"]["dts"]
    assert (summary["regret_mean"], summary["regret_se"]) == (0, None)


def test_a_run_depends_on_its_seed_and_not_on_the_split():
    world = ole.make_environment("rewards", rewards=[0, 1, 0.2], baseline=2)
    agent = registry.make_agent("ole", world.problem(500))

    def regrets(runs, workers, seed=0):
        return simulator.play(agent, world, 500, runs, seed, workers=workers).costs["regret"]

    assert (regrets(16, 2)[:, :9] == regrets(9, 3)).all()
    assert (regrets(16, 2) != regrets(16, 2, seed=1)).any()


def test_runs_spread_over_devices_and_import_is_light():
    script = """
import sys, ole, ole.cli
assert "jax" not in sys.modules
import jax
jax.config.update("jax_num_cpu_devices", 3)
print(ole.simulate([0, 1], "uniform", horizon=100, runs=7)["agents"]["uniform"]["regret_mean"])
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    here = ole.simulate([0, 1], "uniform", horizon=100, runs=7)["agents"]["uniform"]
    assert float(printed) == here["regret_mean"]
