"""The priors of a chain. A learned one takes its scale from the comparisons, and its shape from
the features.
"""

from typing import Any, ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.linalg import polar

from ole.core.pytrees import pytree
from ole.inference import ensemble
from ole.inference.chain_settings import ChainSettings
from ole.inference.factors import RESOLUTION, inverse_root
from ole.inference.layout import axis_noise, largest, sum_along, zero_at
from ole.inference.state import Round

LEAST_SCALE, GREATEST_SCALE = 0.2, 5.0  # of a reward about the arms' mean


class Pull(NamedTuple):
    """A Gaussian prior in one round. The gradient of its energy is precision·offsets."""

    offsets: Any
    precision: Any
    scale: Any  # σ₀


@pytree
class ChainPrior:
    """N(0, σ₀²·I), with σ₀ fixed or learned."""

    confine: ClassVar[Any] = None  # a function that brings particles into a bounded support

    settings: ChainSettings

    def first(self, draws: Array) -> Array:
        """The first particles in units of σ₀, from standard normal draws."""
        return draws

    def pull(self, particles: Array, now: Round) -> Pull:
        return self._about(particles, len(particles), now)

    def shown(self, rewards: Array) -> Array:
        return rewards

    def _about(self, offsets: Array, free: int, now: Round) -> Pull:
        scale: Any = self.settings.prior_scale
        if self.settings.prior == "learned":
            scale = learned_scale(offsets, now.active, free, self.settings.first_scale)
        return Pull(offsets, 1 / scale**2, scale)


@pytree
class LastEnsemble(ChainPrior):
    """A Gaussian fitted to the ensemble of the round before, as in Algorithm 1."""

    def pull(self, particles: Array, now: Round) -> Pull:
        mean, variance = ensemble.mean_and_variance(particles, now.active)
        precision = 1 / (variance[:, None] + 1e-12)
        return Pull(particles - mean[:, None], precision, self.settings.prior_scale)


@pytree
class Centred(ChainPrior):
    """On logits against the baseline: the rewards' prior, their common shift integrated out."""

    baseline: Any

    def first(self, draws: Array) -> Array:
        return draws - draws[self.baseline]

    def pull(self, particles: Array, now: Round) -> Pull:
        arms = len(particles)
        return self._about(particles - sum_along(particles, 0) / arms, arms - 1, now)


@pytree
class Box(ChainPrior):
    """Flat on [−1, 1] for each logit against the baseline, as in theorem-5.1/ole."""

    confine = staticmethod(lambda logits: jnp.clip(logits, -1, 1))

    baseline: Any

    def pull(self, particles: Array, now: Round) -> Pull:
        return Pull(0, 0, self.settings.prior_scale)

    def shown(self, rewards: Array) -> Array:
        return zero_at(self.baseline, rewards)


@pytree
class Ridge(ChainPrior):
    """The energy λ‖θ‖²/8 of theorem-5.1/linear, so σ₀ = 2/√λ. No ball confines the particles."""

    confine = staticmethod(lambda particles: particles)

    def first(self, draws: Array) -> Array:
        """Where one step from 0 leads, before any comparison."""
        if self.settings.noise == "axes":
            draws = jnp.broadcast_to(axis_noise(*draws.shape[:2])[..., None], draws.shape)
        return 2**0.5 * draws


def learned_scale(offsets: Array, active: Array | None, free: int, first: float) -> Array:
    """Each run's σ₀, by one step of EM on the particles' offsets from the prior's centre.

    `free` counts the dimensions in which the offsets vary.
    """
    mean = ensemble.mean_of(offsets, active)
    square = sum_along(ensemble.mean_of(offsets**2, active), 0, piece=1)  # nested sums are slow
    weight = 2 + free / 10  # of the first scale, in dimensions
    # A first scale far above the particles' own would hold σ₀ up against any amount of data.
    leaning = jnp.minimum(first**2, jnp.maximum(2.5 * square / free, (2 * LEAST_SCALE) ** 2))
    typical = (weight * leaning + square) / (weight + free)
    # One arm far from many equal ones shows that another may be as far, whatever is typical.
    variance = jnp.maximum(typical, largest(mean**2) / 4)
    return jnp.clip(jnp.sqrt(variance), LEAST_SCALE, GREATEST_SCALE)


def whitened(features: np.ndarray) -> np.ndarray:
    """Uncorrelated columns with the same span, whose rows have mean 0 and mean square length 1."""
    centred = np.subtract(features, features[0], dtype=np.float64)  # a constant becomes exactly 0
    centred -= centred.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    basis, sizes, _ = np.linalg.svd(centred / np.where(lengths, lengths, 1), full_matrices=False)
    rank = int((sizes > RESOLUTION * sizes[0]).sum())
    if not rank:
        return np.zeros((len(features), 1), np.float32)
    # The SVD's choice of basis depends on the machine, and a saved learner's coordinates must not.
    basis, guide = basis[:, :rank], np.random.RandomState(0).normal(size=(len(features), rank))
    return (basis @ polar(basis.T @ guide)[0] * (len(features) / rank) ** 0.5).astype(np.float32)


def rewhitened(whitening: Array, moment: Array, raw_squares: Array, count: Array) -> Array:
    """The W for which differences of features, times W, are white with mean square length 2.

    `moment` sums x·xᵀ over `count` differences under the last W, so float32 resolves what that W
    has already widened. `raw_squares` is the diagonal of the same sum under no W.
    """
    size = len(moment)
    # Few differences span few directions, so at first the columns count as uncorrelated.
    ridge = 4 ** (-count / size) + RESOLUTION**2
    white = 2 * jnp.maximum(count, 1) / size
    diagonal = jnp.where(raw_squares > 0, ridge * raw_squares, white)
    return whitening @ inverse_root((moment + whitening.T * diagonal @ whitening) / white)
