"""OLE's particles against BlackJAX's NUTS on the same posterior, with the settings that ship.

The limits are over four standard errors from the values seen: false alarms are under 10⁻⁴.
"""

import functools

import blackjax
import jax
import jax.numpy as jnp
import numpy as np
import pytest

from ole.core.problem import Problem
from ole.core.random_keys import run_keys, substream
from ole.inference import priors
from ole.registry import make_agent

ROUNDS, ARMS, RUNS = 1000, 6, 512
RANDOM = np.random.default_rng(0)
FEATURES = (RANDOM.normal(size=(ARMS, 3)) @ [[1, 0.6, 0], [0, 0.5, 0.2], [0, 0, 0.7]]) / 1.5
PAIRS = RANDOM.integers(ARMS, size=(ROUNDS, 2))
WON = RANDOM.logistic(size=ROUNDS) < -np.diff(FEATURES[PAIRS] @ [0.5, -0.4, 0.2])[:, 0]
jit = functools.partial(jax.jit, compiler_options={"xla_backend_optimization_level": 3})


@jit
def nuts_draws(features, scale):
    differences = features[PAIRS[:, 0]] - features[PAIRS[:, 1]]

    def log_posterior(theta):
        logits = differences @ theta
        return jnp.sum(WON * logits - jax.nn.softplus(logits)) - theta @ theta / (2 * scale**2)

    nuts = blackjax.nuts(log_posterior, 0.025, jnp.ones(3))

    def step(state, key):
        state, _ = nuts.step(key, state)
        return state, state.position

    keys = jax.random.split(jax.random.key(0), 10_500)
    return jax.lax.scan(step, nuts.init(jnp.zeros(3)), keys)[1][500:]


@pytest.mark.parametrize("settings", [{}, {"gradient": "minibatch"}], ids=str)
def test_particles_match_nuts(settings):
    problem = Problem(ARMS, 3, False, None, ROUNDS, jnp.asarray(FEATURES))
    agent, keys = make_agent("ole", problem, settings), run_keys(0, RUNS)

    def step(state, round_):
        t, pair, outcome = round_
        observed = jnp.tile(pair, (RUNS, 1)), jnp.full(RUNS, outcome)
        return agent.update(state, substream(keys, t), t, None, *observed), None

    rounds = (jnp.arange(1, ROUNDS + 1), PAIRS, np.float32(WON))
    state, _ = jit(lambda: jax.lax.scan(step, agent.init(keys), rounds))()
    scale = priors.learned_scale(state.particles, None, 3, agent.settings.first_scale)
    draws = np.asarray(nuts_draws(agent.chain.loss.problem.features, scale.mean()))
    particles = np.asarray(state.particles).reshape(3, -1).T
    scores = (particles - draws.mean(0)) @ np.linalg.inv(np.linalg.cholesky(np.cov(draws.T))).T
    assert np.abs(scores.mean(0)).max() < 0.3  # the chain trails the newest data slightly
    assert np.linalg.eigvalsh(np.cov(scores.T)) == pytest.approx(1, abs=0.2)
