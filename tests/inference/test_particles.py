"""The random numbers, the Langevin step, ensemble statistics and schedules."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from ole.core.random_keys import normal, run_keys, substream
from ole.inference import ensemble, langevin, layout, schedules
from ole.inference.beta import beta
from theory.schedules import doubling_sum, logarithmic_sum, step_sum

ALPHA = 1e-6  # the false-alarm rate of each statistical assertion in this file


def test_streams_are_uniform_and_independent_across_rounds_runs_and_entries():
    def draws(t):
        return jax.vmap(lambda key: jax.random.uniform(key, (8,)))(substream(run_keys(0, 256), t))

    u = np.asarray(jax.jit(jax.vmap(draws))(jnp.arange(512)), float)
    assert stats.kstest(u.ravel(), "uniform").pvalue > ALPHA
    for axis in range(3):
        for scale in (16, 2**20):  # the high bits, then the low bits
            digits = np.moveaxis((u * scale).astype(int) % 16, axis, 0)
            pairs = np.bincount((16 * digits[::2] + digits[1::2]).ravel(), minlength=256)
            assert stats.chisquare(pairs).pvalue > ALPHA


def test_normal_draws():
    draws = jax.jit(normal, static_argnums=1)(run_keys(1, 1)[0], (200_000,))
    assert stats.kstest(np.asarray(draws), "norm").pvalue > ALPHA


@pytest.mark.parametrize("wins, losses", [(0, 0), (0, 7), (3, 1), (40, 55), (6e6, 4e6)])
def test_beta_draws_are_exact(wins, losses):
    counts = jnp.full(100_000, float(wins)), jnp.full(100_000, float(losses))
    draws = np.asarray(jax.jit(beta)(run_keys(2, 1)[0], *counts), float)
    assert stats.kstest(draws, stats.beta(1 + wins, 1 + losses).cdf).pvalue > ALPHA


@pytest.mark.parametrize("particles", [5, 70])
def test_sign_noise_is_white(particles):
    noise = layout.unpack_noise(
        layout.draw_noise(run_keys(3, 4096), 3, particles, "sign"), particles
    )
    assert noise.shape == (3, particles, 4096)
    flat = np.asarray(noise).reshape(3 * particles, -1)
    assert np.abs(flat @ flat.T / 4096 - np.eye(len(flat))).max() < 7.5 / 64


@pytest.mark.parametrize(
    "integrator, variance", [("euler", 1 / (1 - 0.5 / 2)), ("leimkuhler-matthews", 1.0)]
)
def test_stationary_variance_on_a_gaussian(integrator, variance):
    def step(carry, key):
        particles, last = carry
        noise = layout.unpack_noise(layout.draw_noise(key, 100, 1000, "sign"), 1000)
        used, plain = langevin.integrated(integrator, noise, last), langevin.Diagonal(1)
        return (langevin.langevin_step(particles, particles, 0.5, used, plain), noise), None

    (particles, _), _ = jax.lax.scan(step, (jnp.zeros((100, 1000)),) * 2, run_keys(4, 40))
    assert particles.var() == pytest.approx(variance, rel=0.03)


def test_projection_moves_only_what_is_outside():
    projected, _ = layout.project(jnp.array([[3.0, 0.3, 0.0], [4.0, 0.4, 0.0]]), 1.0)
    np.testing.assert_allclose(projected, [[0.6, 0.3, 0], [0.8, 0.4, 0]], rtol=1e-6)


def test_statistics_and_growth_use_active_particles_only():
    values = np.random.default_rng(0).normal(size=(3, 8, 2)).astype(np.float32)
    mean, variance = ensemble.mean_and_variance(values, 5)
    np.testing.assert_allclose(mean, values[:, :5].mean(1), atol=1e-6)
    np.testing.assert_allclose(variance, values[:, :5].var(1, ddof=1), rtol=1e-5)
    grown = np.asarray(ensemble.resample_spares(run_keys(0, 2), values, 5))
    assert (grown[:, :5] == values[:, :5]).all()
    assert (grown[:, 5:, None] == values[:, None, :5]).all(axis=0).any(axis=1).all()


def test_schedules_match_their_symbolic_twins():
    t = jnp.arange(1, 501)
    for kind, power in (("constant", 0), ("inverse-sqrt", 0.5), ("inverse", 1)):
        assert schedules.decay(kind, t).sum() == pytest.approx(step_sum(1, power, 500), rel=1e-5)
    for kind, twin in (("log", logarithmic_sum), ("doubling", doubling_sum)):
        sizes = schedules.size(kind, 4, 10**6, 1, t)
        assert (1 / sizes).sum() == pytest.approx(twin(4, 500), rel=1e-5)
        assert schedules.size(kind, 4, 20, 1, jnp.int32(10**7)) == 20
