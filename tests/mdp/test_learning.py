"""The parts of the agents, each against an independent computation."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.special import expit, log_expit, softmax

import ole
from ole.core.random_keys import run_keys
from ole.mdp import rewards, values
from ole.mdp.peers import draw_transitions
from ole.mdp.problem import Comparison, Trajectories
from ole.registry import make_agent

KEY = run_keys(0, 1)[0]


@pytest.mark.parametrize(("mean", "scale", "won"), [(0, 1, 1), (3, 0.5, 0), (-5, 20, 1), (6, 1, 1)])
def test_the_summary_matches_the_moments_of_the_exact_posterior(mean, scale, won):
    before = rewards.GaussianBelief(np.float32([mean]), np.float32([[scale]]))
    after, _ = jax.jit(rewards.absorb)(before, np.float32([1]), np.float32(won))
    grid = np.linspace(-10, 10, 20_001)
    z = mean + scale * grid
    weights = softmax(log_expit((2 * won - 1) * z) - grid**2 / 2)
    centre = weights @ z
    assert float(after.mean[0]) == pytest.approx(centre, abs=2e-3 * scale)
    assert float(after.root[0, 0]) == pytest.approx((weights @ (z - centre) ** 2) ** 0.5, rel=2e-3)


def test_a_wildly_surprising_comparison_leaves_the_summary_finite():
    before = rewards.GaussianBelief(np.float32([500]), np.float32([[1]]))
    after, _ = jax.jit(rewards.absorb)(before, np.float32([1]), np.float32(0))
    assert after.mean[0] == 499 and 0.8 < after.root[0, 0] <= 1


@pytest.mark.parametrize("comparisons", [3, 300])
def test_the_particles_sample_the_posterior(comparisons):
    """Three wins make a skewed posterior, which the Gaussian summary alone would miss. Each limit
    is at least five standard errors beyond the bias: a false-alarm rate under 10⁻⁵.
    """
    random = np.random.default_rng(0)
    contrasts = np.float32(random.normal(size=(comparisons, 2)) + 2)
    won = np.float32(random.random(comparisons) < expit(contrasts @ [1, -0.5]))
    won[:3] = 1

    @jax.jit
    def sample(keys):
        def learn(state, row):
            return rewards.learn(state, *row, 1.0), None

        state = rewards.new_ensemble(KEY, rewards.prior(2, 1.0), 8192, 8)
        rows = (keys[:comparisons], jnp.arange(comparisons), contrasts, won)
        state = jax.lax.scan(learn, state, rows)[0]
        return jax.lax.scan(lambda s, k: (rewards.move(s, k, 0.5), None), state, keys[-100:])[0]

    particles = np.asarray(sample(run_keys(1, comparisons + 100)).particles)
    grid = np.stack(np.meshgrid(*[np.linspace(-4, 5, 181)] * 2)).reshape(2, -1)
    weights = softmax(log_expit((2 * won - 1) * (contrasts @ grid).T).sum(1) - (grid**2).sum(0) / 2)
    for direction in ([1, 1], [1, -1]):
        exact, drawn = direction @ grid, direction @ particles
        centred = exact - weights @ exact
        deviation = (weights @ centred**2) ** 0.5
        assert drawn.mean() == pytest.approx(weights @ exact, abs=0.25 * deviation)
        assert drawn.std() == pytest.approx(deviation, rel=0.12)
        skew = np.mean((drawn - drawn.mean()) ** 3) / drawn.std() ** 3
        assert skew == pytest.approx(weights @ centred**3 / deviation**3, abs=0.3)


def test_one_hot_features_give_the_tabular_regression():
    random = np.random.default_rng(0)
    moves, noise = np.float32(random.poisson(1, (6, 3))), np.float32(random.normal(size=(6, 4)))
    fits = [
        jax.jit(values.regress)(world.problem(1), moves, 0.5, noise)
        for world in (
            ole.make_environment("riverswim", states=3, features=features)
            for features in (None, np.eye(6).reshape(3, 2, 6))
        )
    ]
    expected = (moves + 0.5 / 3) / (moves.sum(axis=1, keepdims=True) + 0.5)
    for fit in fits:
        np.testing.assert_allclose(fit.weights, expected, atol=1e-4)
        np.testing.assert_allclose(fit.noise, fits[0].noise, atol=1e-4)


def test_transition_draws_are_dirichlet():
    """Limits of over five standard errors: a false-alarm rate under 10⁻⁵."""
    moves = np.tile(np.float32([0, 1, 4]), (50_000, 1))
    draws = np.asarray(jax.jit(draw_transitions)(KEY, moves, 1.0))
    mean = (moves[0] + 1 / 3) / 6
    np.testing.assert_allclose(draws.mean(axis=0), mean, atol=0.005)
    np.testing.assert_allclose(draws.var(axis=0), mean * (1 - mean) / 7, rtol=0.1)


@pytest.mark.parametrize("discount", [None, 0.9])
def test_the_printed_gradient_is_that_of_lines_9_and_10(discount):
    world = ole.make_environment("riverswim", states=2, steps=3, discount=discount)
    agent = make_agent("o-dqle-paper" if discount else "o-tdle-paper", world.problem(1))
    random, stages = np.random.default_rng(0), agent.problem.stages
    q, pseudo = np.float32(random.normal(size=(stages, 2, 2, 5))), np.float32(random.random((2, 2)))
    states, actions = np.array([0, 1, 1, 0]), np.array([1, 1, 1])
    expected = np.zeros_like(q)
    for h, (s, a, following) in enumerate(zip(states, actions, states[1:], strict=False)):
        later = q[(h + 1) % stages, following].mean(axis=1).max() if discount or h < 2 else 0
        target = pseudo[s, a] + (discount or 1) * later
        expected[h % stages, s, a] += (q[h % stages, s, a] - target) * stages / 3
    told = Comparison(Trajectories(np.stack([states, 0 * states]), np.stack([actions] * 2)), 1.0)
    gradient = jax.jit(agent.td_gradient)(q.reshape(-1, 5), pseudo.ravel(), told)
    np.testing.assert_allclose(gradient, expected.reshape(-1, 5), atol=1e-5)
