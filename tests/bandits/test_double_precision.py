"""With JAX_ENABLE_X64=1, states keep their types, so every loop still compiles."""

import jax
import numpy as np
import pytest

import ole
from ole import registry
from ole.core.random_keys import run_keys
from ole.experiments import simulator
from theory.errors import InputError

WORLDS = {
    "baseline": ("rewards", {"rewards": [0.1, 0.9, 0.5], "baseline": 0}),
    "pair": ("rewards", {"rewards": [0.1, 0.9, 0.5]}),
    "features": ("features", {"features": np.eye(4, 2), "weights": [1, 0], "baseline": 0}),
    "contexts": ("linear", {}),
    "wide contexts": ("linear", {"dimension": 40}),
    "episodes": ("random-mdp", {"dimension": 4}),
    "discounted": ("riverswim", {"discount": 0.5}),
}
VARIANTS = [
    {"update": "online"},
    {"model": "mlp"},
    {"preconditioner": "bound", "gradient": "minibatch", "loss": "mean"},
    {"gradient": "minibatch", "batch_schedule": "log", "particle_schedule": "log"},
    {"index": "reward", "step_schedule": "inverse", "loss": "mean", "optimism_schedule": "union"},
]


@pytest.fixture(autouse=True)
def double_precision():
    jax.config.update("jax_enable_x64", True)
    yield
    jax.config.update("jax_enable_x64", False)


@pytest.mark.parametrize("name", WORLDS)
def test_every_agent_that_can_play_keeps_its_types(name):
    world, traced = ole.make_environment(WORLDS[name][0], **WORLDS[name][1]), 0
    for agent, settings in [(a, {}) for a in registry.AGENTS] + [("ole", s) for s in VARIANTS]:
        try:
            player = registry.make_agent(agent, world.problem(10), settings)
        except InputError:
            continue
        traced += bool(simulator.trace.trace(player, world, run_keys(0, 2), 2))
    assert traced > 5


@pytest.mark.parametrize("name", ["features", "contexts"])
def test_the_default_agent_learns(name):
    world = ole.make_environment(WORLDS[name][0], **WORLDS[name][1])
    ours, uniform = ole.simulate(world, ["ole", "uniform"], horizon=2000, runs=4).agents.values()
    assert ours.regret_mean < uniform.regret_mean / 3


def test_a_learner_goes_on_in_either_precision(tmp_path):
    learner = ole.Learner(3, features=np.eye(3, 1), settings={"particles": 8})
    learner.tell(learner.ask(), None)
    learner.save(tmp_path / "state")
    before = learner.scores()[0]
    jax.config.update("jax_enable_x64", False)
    assert ole.Learner.load(tmp_path / "state").scores()[0] == pytest.approx(before)
