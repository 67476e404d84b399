"""Finite contexts, `ole-proved` on linear rewards, and `ole-finite`."""

import jax
import numpy as np
import pytest

import ole
from ole import registry
from ole.bandits.hypotheses import unmet_hypothesis
from ole.core.penalty import under_penalty
from ole.core.random_keys import run_keys
from ole.experiments import memory, simulator
from ole.inference.factors import triangular_root
from theory.errors import InputError

OPPOSITES = [[0.9, 0.1], [0.1, 0.9]]
LINE = {"features": [[0.0], [1.0], [2.0]], "baseline": 0}


def game(name, kind, world, kl_penalty=None, horizon=100, **settings):
    environment = under_penalty(ole.make_environment(kind, **world), kl_penalty)
    return registry.make_agent(name, environment.problem(horizon), settings), environment


def test_finite_contexts_are_drawn_evenly_from_the_set_that_agents_are_told():
    """Each of 5 counts is within 6 deviations: the false-alarm rate is below 10⁻⁷."""
    world = ole.make_environment("linear", arms=3, dimension=2, contexts=5)
    drawn, told = jax.vmap(world.reset)(run_keys(0, 2000)), world.problem(1).contexts
    matches = (np.asarray(drawn)[:, None] == np.asarray(told)).all(axis=(2, 3))
    assert (matches.sum(axis=1) == 1).all()
    assert matches.sum(axis=0) == pytest.approx(400, abs=6 * 320**0.5)
    assert np.linalg.norm(told, axis=2) == pytest.approx(1)


def test_with_finite_contexts_the_state_does_not_grow_with_the_horizon():
    agents = (game("ole-proved", "linear", {"contexts": 4}, horizon=t)[0] for t in (10, 10**7))
    assert len({memory.state_bytes(simulator.start, agent) for agent in agents}) == 1


@pytest.mark.parametrize("size", [1, 3, 40])
def test_the_root_is_choleskys_factor_of_the_inverse(size):
    rows = np.random.default_rng(size).normal(size=(2, 3 * size, size))
    matrices = rows.swapaxes(1, 2) @ rows + np.eye(size)
    found = triangular_root(jax.numpy.float32(matrices.T)).transpose(2, 0, 1)
    np.testing.assert_allclose(found, np.linalg.cholesky(np.linalg.inv(matrices)), atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "world", "penalty", "given", "expected"),
    [
        ("linear", {"dimension": 2}, None, {}, ("ridge", "linear", 4, 2, 16, 2)),
        ("linear", {"dimension": 60}, None, {}, ("ridge", "linear", 120, 4, 16, 2)),
        ("features", LINE | {"weights": [0.5]}, None, {}, ("ridge", "linear", 2, 2, 16, 6.4**0.5)),
        ("gap", {"gap": 1, "baseline": 0}, 1.0, {}, ("ridge", "tabular", 4, 2, 8, 2)),
        ("features", LINE | {"rewards": [0, 1, 0]}, None, {}, ("box", "tabular", 16, 1, 0, 0)),
        (
            "features",
            LINE | {"weights": [0.5]},
            None,
            {"model": "tabular"},
            ("box", "tabular", 16, 1, 0, 0),
        ),
    ],
)
def test_ole_proved_takes_the_settings_of_the_theorem_that_applies(
    kind, world, penalty, given, expected
):
    s = game("ole-proved", kind, world, penalty, **given)[0].settings
    assert (s.prior, s.model, s.particles, s.drift_steps, s.ridge, s.pull) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("name", "kind", "world", "settings", "cause"),
    [
        ("ole-proved", "nonlinear", {}, {}, "not known to have linear rewards"),
        ("ole-proved", "linear", {}, {"particles": 16}, "multiple of 10"),
        ("ole-proved", "linear", {}, {"buffer": 99}, "finite set of contexts"),
        ("ole-proved", "linear", {}, {"gradient": "minibatch"}, "exact gradient"),
        ("ole-proved", "linear", {}, {"prior_scale": 1}, "from ridge"),
        (
            "ole-proved",
            "features",
            {"features": [[0], [1], [2]], "rewards": [0, 1, 0]},
            {},
            "linear",
        ),
        ("ole", "linear", {}, {"drift_steps": 2}, "need prior=ridge"),
        ("ole", "linear", {}, {"pull": 2}, "ellipsoid"),
        ("ole", "linear", {"contexts": 10**7}, {}, "at most"),
        ("ole-finite", "gap", {"gap": 1}, {}, "needs the setting functions"),
        ("ole-finite", "gap", {"gap": 1}, {"functions": [[0, 1], [0]]}, "must be a table"),
        ("ole-finite", "gap", {"gap": 1}, {"functions": [[0, 2]]}, r"in \[0, 1\]"),
        ("ole-finite", "gap", {"gap": 1, "arms": 3}, {"functions": OPPOSITES}, "3 rewards"),
        ("ole-finite", "gap", {"gap": 1}, {"functions": OPPOSITES, "particles": 9}, "optimism² "),
        ("ole-finite", "linear", {}, {"functions": OPPOSITES}, "finite set of contexts"),
    ],
)
def test_what_cannot_be_honoured_is_refused(name, kind, world, settings, cause):
    with pytest.raises(InputError, match=cause):
        game(name, kind, world, **settings)


@pytest.mark.parametrize(
    ("name", "kind", "world", "settings", "cause"),
    [
        ("ole-proved", "linear", {}, {}, None),
        ("ole-proved", "features", LINE | {"weights": [0.5]}, {}, None),
        ("ole-proved", "features", LINE | {"weights": [1]}, {}, "the limit is 1"),
        ("ole-proved", "linear", {}, {"ridge": 4}, "ridge is below"),
        ("ole-proved", "linear", {}, {"pull": 1}, "pull is below"),
        ("ole-proved", "nonlinear", {}, {"ridge": 16, "pull": 2}, "not linear"),
        ("ole-finite", "rewards", {"rewards": [0.2, 1]}, {"functions": OPPOSITES}, None),
        ("ole-finite", "rewards", {"rewards": [0.3, 1]}, {"functions": OPPOSITES}, "true one"),
    ],
)
def test_an_unmet_hypothesis_is_named(name, kind, world, settings, cause):
    found = unmet_hypothesis(*game(name, kind, world, **settings))
    assert cause in found if cause else found is None


def test_ole_finite_plays_from_the_command_line_and_warns_of_a_class_without_the_truth(ole_command):
    words = ["simulate", "--agent", "ole-finite", "--set", f"functions={OPPOSITES}", "--runs", 4]
    status, _, errors = ole_command(*words, "--rewards", "0.1,0.8", "--horizon", 50)
    assert status == 0 and "none of the functions is the true one" in errors


def test_ole_finite_finds_the_true_function_in_each_context():
    """The margin is over 10 standard errors: the false-alarm rate is below 10⁻⁶."""
    worlds = [ole.make_environment("linear", arms=3, contexts=4, instance=n) for n in range(8)]
    rewards = [world.rewards(worlds[3].contexts) for world in worlds]
    agent = ole.agent("ole-finite", functions=np.array(rewards))
    result = ole.simulate(worlds[3], agent, horizon=5000, runs=16).agents["ole-finite"]
    gaps = jax.vmap(worlds[3].arm_gaps)(worlds[3].contexts)
    assert result.unmet_hypothesis is None and result.regret_mean < 5000 * gaps.mean() / 10
