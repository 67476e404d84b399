"""`ole-check bounds`. Each simulation raises a false alarm with probability below 10⁻³."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ole import agent
from proofs_checks import regret_bounds
from proofs_checks.paper.ledger import CLAIMS
from theory import upper_bounds

FIVE_ARMS = "bounds", "--rewards", "0.9,0.7,0.5,0.3,0.1", "--baseline", 2, "--horizon"
TWO_ARMS = "bounds", "--rewards", "1,0", "--baseline", 0, "--horizon"


def by_claim(result):
    return {row["claim"]: row for row in result["bounds"]}


def test_json_keeps_the_contract(ole_check):
    status, out, _ = ole_check(*FIVE_ARMS, 10**5, "--json")
    result = json.loads(out)
    assert status == 0 and result["simulated"] == {}
    for row in result["bounds"]:
        assert row["claim"] in CLAIMS and row["side"] in ("upper", "lower") and row["agents"]
        assert (row["value"] is None) == ("instances" in row)
    rows = by_claim(result)
    assert rows["theorem-5.1/ole"]["value"] < result["uniform_regret"] == pytest.approx(40_000)
    assert rows["prop-I.2"]["asymptotic"] and not rows["theorem-5.1/ole"]["asymptotic"]
    exp3 = math.sqrt(2e5 * 5 * math.log(5)) * (2 + 2 * math.cosh(1))
    assert rows["theorem-5.1/gap-free"]["value"] == pytest.approx(exp3)


def test_a_bound_above_the_worst_regret_says_nothing(ole_check):
    assert ole_check(*FIVE_ARMS, 100)[1].count("says nothing") == 4


def test_delta_changes_only_the_bounds_that_hold_with_high_probability():
    plain, sure = (by_claim(regret_bounds([0.9, 0.1], 0, 10**4, delta=d)) for d in (None, 1e-6))
    changed = {name for name in plain if plain[name]["value"] != sure[name]["value"]}
    assert changed == {"theorem-5.1/ole", "theorem-5.1/ole-gap-free"}
    assert changed == {name for name in sure if sure[name]["delta"] == 1e-6}


def test_the_table_does_not_import_jax():
    script = "import sys, proofs_checks; proofs_checks.regret_bounds([1, 0], 0, 100); "
    subprocess.run([sys.executable, "-c", script + "assert 'jax' not in sys.modules"], check=True)


def test_a_bound_that_is_too_low_is_contradicted(ole_check, monkeypatch, tmp_path):
    command = *TWO_ARMS, 200, "--agent", "exp3", "--runs", 512
    assert ole_check(*command, "--plot", tmp_path / "bounds.png")[0] == 0
    assert (tmp_path / "bounds.png").stat().st_size
    monkeypatch.setattr(upper_bounds, "exp3_regret_bound", lambda *_: 2.0)
    status, out, _ = ole_check(*command)
    assert status == 1 and "BROKEN" in out


def test_an_agent_with_other_settings_is_not_held_to_the_upper_bound():
    result = regret_bounds([1, 0], 0, 200, agents=[agent("ole-proved", optimism=0)], runs=8)
    assert {row["side"] for row in result["bounds"] if "measured" in row} == {"lower"}


def test_an_own_agent_is_held_to_the_lower_bounds(ole_check, tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "docs/examples/my_agent.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    status, out, _ = ole_check(*TWO_ARMS, 400, "--agent", "my_agent:EpsilonGreedy", "--json")
    result = json.loads(out)
    assert status == 0 and list(result["simulated"]) == ["my_agent:EpsilonGreedy"]
    hardest = by_claim(result)["theorem-5.1/lower-bound"]
    assert hardest["value"] == 5 < hardest["measured"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--rewards 0.5,2 --baseline 0 --horizon 9", "outside [0, 1]"),
        ("--rewards 0.5,1 --baseline 2 --horizon 9", "0 to 1"),
        ("--rewards 0.5,1 --baseline 0 --horizon 1", "horizon"),
        ("--rewards 0.5,1 --baseline 0 --horizon 9 --delta 1", "delta"),
        ("--rewards 0.5,1 --baseline 0 --horizon 9 --delta nan", "delta"),
        ("--rewards 0.5,1 --baseline 0 --horizon 9 --agent dts", "both arms"),
        ("--rewards 0.5,1 --baseline 0 --horizon 9 --simulate --runs 0", "runs"),
        ("--rewards 0.5,1 --baseline 0 --horizon 99999999 --simulate", "horizon"),
        ("--rewards 0.5,1 --baseline 0 --horizon 9 --plot a.txt", "a.txt"),
    ],
)
def test_bad_input_gets_one_message(ole_check, arguments, cause):
    status, out, error = ole_check("bounds", *arguments.split())
    assert (status, out) == (2, "") and cause in error


@pytest.mark.parametrize("rewards", ["0.5", "0.5,0.5", "0,1e-320"])
def test_degenerate_rewards_have_a_table_and_a_plot(ole_check, rewards, tmp_path):
    command = "bounds", "--rewards", rewards, "--baseline", 0, "--horizon", 10**18
    status, out, _ = ole_check(*command, "--json", "--plot", tmp_path / "b.svg")
    assert status == 0 and json.loads(out)["ok"] and (tmp_path / "b.svg").stat().st_size
