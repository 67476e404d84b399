"""Regret under reward − B·KL(π ‖ uniform), against its definition."""

import json

import jax.numpy as jnp
import numpy as np
import polars as pl
import pytest
from scipy.special import logsumexp, softmax, xlogy

import ole
from ole.core.penalty import shortfall, under_penalty
from ole.core.random_keys import run_keys
from ole.experiments import simulator, study_file
from ole.experiments.rehearsal import rehearse
from ole.interfaces import Agent, Environment, Problem
from theory.errors import InputError

REWARDS, POLICY = np.array([0.9, 0.5, 0.1]), [0.25, 0.0, 0.75]


def by_definition(policy, penalty):
    policy = np.asarray(policy, float)
    best = penalty * logsumexp(REWARDS / penalty, b=1 / 3)
    return best - policy @ REWARDS + penalty * xlogy(policy, 3 * policy).sum()


class SecondArm(Agent):
    def init(self, key):
        return jnp.zeros(())

    def select(self, state, key, t, context):
        return self.problem.against_baseline(jnp.int32(1))

    def update(self, state, key, t, context, action, feedback):
        return state


class Mixing(SecondArm):
    def __init__(self, law=POLICY):
        self.law = law

    def policy(self, state, key, t, context):
        return jnp.array(self.law)


def played(agent, penalty=0.5, world=REWARDS):
    given = {"baseline": 0} if world is REWARDS else {}
    return ole.simulate(world, {"it": agent}, horizon=50, runs=2, kl_penalty=penalty, **given)


@pytest.mark.parametrize("penalty", [1e-6, 0.02, 1, 100])
@pytest.mark.parametrize("policy", [POLICY, [1, 0, 0], [0.5, 0.25, 0.25]])
def test_the_shortfall_is_the_loss_in_the_objective(policy, penalty):
    found = shortfall(jnp.float32(policy), jnp.float32(0.9 - REWARDS), penalty)
    assert found == pytest.approx(by_definition(policy, penalty), rel=1e-5, abs=1e-12)


def test_rounding_costs_the_best_policy_nothing_in_ten_million_rounds():
    found = shortfall(jnp.float32(softmax(REWARDS)), jnp.float32(0.9 - REWARDS), 1.0)
    assert abs(10**7 * found) < 1e-5


@pytest.mark.parametrize(
    ("agent", "policy"), [(Mixing, POLICY), (SecondArm, [0, 1, 0]), ("uniform", [1 / 3] * 3)]
)
def test_an_agent_is_judged_exactly_by_its_policy_or_else_by_its_arm(agent, policy):
    regrets = played(agent).agents["it"].regrets
    assert regrets == pytest.approx(50 * by_definition(policy, 0.5), rel=1e-5)


def test_the_arm_that_is_played_is_drawn_from_the_policy():
    """The share is within 6 deviations: the false-alarm rate is below 10⁻⁸."""
    world = ole.make_environment("rewards", rewards=REWARDS, baseline=0)
    agent = ole.agent(Mixing).build(under_penalty(world, 1.0).problem(100), {})
    arms = simulator.trace(*rehearse(agent, world, "it", 1.0), run_keys(0, 40), 100)[1][..., 0]
    assert (arms != 1).all() and (arms == 0).mean() == pytest.approx(
        0.25, abs=6 * 0.433 / 4000**0.5
    )


def test_a_policy_that_is_no_law_is_not_judged():
    assert played(Mixing([0.5, 0.5, 0.5])).agents["it"].diverged == 2
    with pytest.raises(InputError, match="policy must return 3 probabilities"):
        played(Mixing([0.5, 0.5]))


class Blind(Environment):
    def problem(self, horizon):
        return Problem(arms=3, baseline=0, horizon=horizon)

    def step(self, key, context, action):
        return jnp.float32(1), {"regret": jnp.float32(0)}


class Sighted(Blind):
    def arm_gaps(self, context):
        return 0.9 - REWARDS


def test_an_environment_of_your_own_needs_its_gaps():
    found = played(Mixing, world=Sighted()).agents["it"].regret_mean
    assert found == pytest.approx(50 * by_definition(POLICY, 0.5), rel=1e-5)
    with pytest.raises(InputError, match="needs a method arm_gaps"):
        played(Mixing, world=Blind())


def test_the_default_ole_nears_the_best_policy_with_a_free_pair(ole_command):
    """Its last 10,000 rounds cost under a tenth of uniform play's. The margin is over 20 standard
    errors: the false-alarm rate is below 10⁻⁶.
    """
    words = ["--rewards", "0.9,0.5,0.1", "--horizon", 20_000, "--runs", 16, "--kl-penalty", 1]
    result = json.loads(ole_command("simulate", *words, "--json")[1])
    curve = {point["t"]: point["mean"] for point in result["agents"]["ole"]["curve"]}
    assert result["kl_penalty"] == 1 and result["lower_bound"] is None
    assert 0 < curve[20_000] - curve[10_000] < 10_000 * by_definition([1 / 3] * 3, 1) / 10


@pytest.mark.parametrize(
    "words",
    [
        *(f"--rewards 0,1 --kl-penalty {value}" for value in ("-1", "nan", "inf", "1e-9")),
        "--env riverswim --kl-penalty 1",
    ],
)
def test_a_penalty_that_cannot_be_used_exits_2(words, ole_command):
    status, _, errors = ole_command("simulate", *words.split())
    assert status == 2 and "penalty" in errors


STUDY = """
horizon = 50
runs = 2
environments = [{rewards = [0.9, 0.5, 0.1], baseline = 0}, {kind = "linear", baseline = 0}]
"""


def test_an_experiment_file_takes_a_penalty(tmp_path):
    (file := tmp_path / "a.toml").write_text(f'{STUDY}agents = [{{kind = "uniform"}}]')
    plain = {cell.identity for cell in study_file.read_experiment(file).cells}
    file.write_text(f"kl_penalty = 0.5{file.read_text()}")
    cell = ole.run_experiment(file, tmp_path)["cells"][0]
    assert cell["regret_mean"] == pytest.approx(50 * by_definition([1 / 3] * 3, 0.5), rel=1e-5)
    assert cell["cell"] not in plain
    assert set(pl.read_parquet(tmp_path / "results.parquet")["kl_penalty"]) == {0.5}


def test_cells_without_a_penalty_keep_the_keys_that_they_had_before_there_was_one(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(study_file, "versions", dict)
    (file := tmp_path / "a.toml").write_text(
        f'{STUDY}agents = [{{kind = "ole"}}, {{kind = "ole-proved"}}]'
    )
    cells = study_file.read_experiment(file).cells
    assert [cell.identity for cell in cells[:3]] == [
        "e4553cae69f58288f2b0c989",
        "f25f0e5aeadcfd7fdeb1c039",
        "1fdfc2c9095da7bd42bb871d",
    ]
    assert [cell.agent.settings["prior"] for cell in cells[1::2]] == ["box", "ridge"]
