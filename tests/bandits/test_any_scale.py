"""The default `ole` needs to be told neither the span of the rewards nor the features' units."""

import jax.numpy as jnp
import numpy as np
import pytest
from scipy.special import expit

import ole
from ole.inference import priors

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(8, 3))
MIXINGS = {
    "rescaled": np.diag([100, 1, 0.01]),
    "nearly collinear": 0.01 * np.eye(3) + 1,
    "a column twice": np.eye(3)[:, [0, 1, 2, 2]],
}


def test_only_a_fixed_prior_settles_on_a_worse_arm_among_wide_rewards():
    """About 1 run in 5 does, and under 1 in 100 of the default: false alarms are under 10⁻⁵."""
    preferences = expit(np.subtract.outer(range(5), range(5)))
    world = ole.make_environment("matrix", preferences=preferences, baseline=0)
    agents = ["ole", ole.agent("ole", prior_scale=0.3)]
    found = ole.simulate(world, agents, horizon=3000, runs=256).agents.values()
    learned, fixed = (np.count_nonzero(result.regrets > 1500) for result in found)
    assert learned < 16 < fixed


@pytest.mark.parametrize("mixing", MIXINGS)
def test_white_features_are_the_same_whatever_their_units(mixing):
    white = priors.whitened(np.float32(FEATURES @ MIXINGS[mixing] + 3))
    assert white == pytest.approx(priors.whitened(FEATURES), abs=1e-3)
    assert white.T @ white == pytest.approx(8 / 3 * np.eye(3), abs=1e-5)


@pytest.mark.parametrize("settings", [{}, {"particles": 32}], ids=["posterior", "particles"])
def test_contexts_teach_the_same_whatever_their_units(settings):
    contexts, noises = RANDOM.normal(size=(400, 2, 3)), RANDOM.logistic(size=400)

    def scores(mixing):
        learner = ole.Learner(2, dimension=3, horizon=400, settings=settings)
        for context, noise in zip(contexts, noises, strict=True):
            winner = int((context[1] - context[0]) @ [1, -1, 0.5] > noise)
            learner.tell((0, 1), winner, context @ mixing)
        probes = [learner.scores(np.stack([row, -row]) @ mixing) for row in np.eye(3)]
        return np.array([[r["score"], r["sd"]] for rows in probes for r in rows if r["arm"] == 0]).T

    clean, deviations = scores(np.eye(3))
    for name in ("rescaled", "nearly collinear"):
        mixed, mixed_deviations = scores(MIXINGS[name])
        # Two means of 32 particles differ by a quarter of a deviation: false alarms under 10⁻⁶.
        assert (np.abs(mixed - clean) < 2 * deviations).all() and (mixed_deviations < 0.25).all()


def test_a_learner_narrows_its_prior_to_close_arms():
    """Under a prior held wide, intervals miss among close arms."""
    offsets = jnp.asarray(np.float32(0.2 * RANDOM.choice([-1, 1], size=(10, 32, 1))))
    assert priors.learned_scale(offsets, None, 10, first=2.5) < 0.3
    assert priors.learned_scale(12.5 * offsets, None, 10, first=2.5) == pytest.approx(2.5)
