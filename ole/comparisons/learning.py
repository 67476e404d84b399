"""Learn the prior of the scores from the file itself, together with the closest Gaussian.

Each slow direction of the comparison graph gets a variance of its own, and all else shares one.
A round asks what the data alone say of each, averages over the variances that could explain it,
and takes the one variance that shrinks a score as much as that average does.
"""

import numpy as np
from scipy import special

from ole.comparisons.energy import Energy
from ole.comparisons.gaussian import Gaussian, bends, closest_gaussian, fixed_offsets
from ole.comparisons.graph import Directions
from ole.comparisons.prior import Prior
from ole.comparisons.tally import Array

MAX_ROUNDS = 15
TOLERANCE = 0.05  # of a variance, relatively
MAX_STRIDE = 20.0

# What is believed before the data: grids of variances, and the logarithms of their weights. The
# shared sd is exponential with mean 2, but unlikely near 0, where it would close the intervals.
# The sd that all slow directions add to a score is about 2.25, with the tails of Student's t in
# its logarithm, so that the links can overrule it.
_SDS, _DEVIATES = np.geomspace(0.01, 30, 4000), np.linspace(-11, 7, 120)
SHARED = _SDS**2, np.log(_SDS) - _SDS / 2 - 0.15 / _SDS
SLOW = (2.25 * np.exp(0.4 * _DEVIATES)) ** 2, -3 * np.log1p(_DEVIATES**2 / 5)
DECAYS = np.array([0.0, 1.0, 2.0, 4.0])  # a direction's part of it falls as this power of its rate


def with_directions(prior: Prior, slow: Directions) -> Prior:
    directions = np.pad(slow.vectors, [(0, len(prior.precision) - len(slow.vectors)), (0, 0)])
    return Prior(prior.precision, directions, 1 / slow.supports)


def learn_prior(energy: Energy, slow: Directions, start: Gaussian) -> tuple[Gaussian, Array]:
    """Revises the energy's prior until it settles.

    Also returns, in independent columns, how far the doubt about the variances moves the mean.
    """
    # A variance needs fewer points than a score does, and fewest where the data are plentiful.
    rows = sum(energy.contrasts.shape)
    pairs = int(np.clip(2**15 // rows, 16, 256)) if rows < 2**18 else 4
    gaussian, last, moved, stride = start, 0.0, 0.0, 1.0
    is_score = np.arange(energy.size) < energy.items
    for _ in range(MAX_ROUNDS):
        gaussian = closest_gaussian(energy, gaussian, pairs)
        offsets, (own, directions, along) = fixed_offsets(gaussian.precision, pairs), energy.prior
        bent = bends(energy, gaussian, offsets)
        shared, doubt = _shared_variance(gaussian, offsets, bent, energy.items)
        variances, shifts = _slow_variances(gaussian, bent, slow)
        # Where nearly all games go one way the steps fall short, so the secant stretches them.
        step = np.log(own[0] * shared)
        if abs(moved) > 2 * TOLERANCE and moved * (last - step) > 0:
            stride = np.clip(moved / (last - step), 0.5, MAX_STRIDE)
        last, moved = step, np.clip(stride * step, -3, 1)
        energy.prior = Prior(own * np.exp(-moved * is_score), directions, 1 / variances)
        if np.abs(np.log(variances * along)).max(initial=abs(moved)) < TOLERANCE:
            break
    pull = own * is_score * (gaussian.mean - directions @ (gaussian.mean @ directions))
    shift = min(doubt * np.sqrt(stride), 1.0) * gaussian.precision.solve(pull[:, None])
    return gaussian, energy.centred(np.hstack([shift, directions @ shifts]))


def _shared_variance(
    gaussian: Gaussian, offsets: Array, bent: Array, items: int
) -> tuple[float, float]:
    """With the sd of its logarithm. The scores count as some number of equally well known ones."""
    mean, precision, _ = gaussian
    own, directions = precision.prior.precision[0], precision.prior.directions[:items]

    def rest(columns: Array) -> Array:
        return columns[:items] - directions @ (directions.T @ columns[:items])

    # The effective number of scores (MacKay, 1992).
    settled = rest(offsets) * (precision.information @ offsets)[:items] - own * rest(bent) ** 2
    informations = precision.information.diagonal()[:items]
    shares = informations / (informations + own)
    share, doubt = (np.average(x, weights=shares) for x in (shares, own / (informations + own)))
    count = max(settled.sum(axis=0).mean(), 1e-9) / share
    information, pull = own * share / doubt, np.sqrt(np.sum(rest(mean) ** 2) / count) * own / doubt
    variances, log_weights = SHARED
    weights = special.softmax(log_weights + count * _log_evidence(variances, information, pull))
    doubt = np.sqrt(np.cov(np.log(variances), aweights=weights, ddof=0))
    return np.average(variances, weights=weights / (1 + variances * information)), float(doubt)


def _slow_variances(gaussian: Gaussian, bent: Array, slow: Directions) -> tuple[Array, Array]:
    """With a square root of the covariance of the means that they could give.

    The axes of the grid are the decay, the total variance and the direction.
    """
    if not len(slow.rates):
        return np.zeros(0), np.zeros((0, 0))
    mean, precision, _ = gaussian
    own, directions, along = precision.prior
    spreads = precision.slow_covariance.diagonal() + np.mean((directions.T @ bent) ** 2, axis=1)
    information, pull = np.maximum(1 / spreads - along, 0), mean @ directions / spreads
    # A small pocket of items, even one cut off, is not presumed to lie far from all the others.
    parts = special.softmax(np.log(slow.shares) - DECAYS[:, None] * np.log(slow.rates), axis=1)
    parts *= slow.supports * min(1.0, 2 * slow.shares.max())
    totals, log_weights = SLOW
    variances = 1 / own[0] + parts[:, None] * totals[:, None]
    weights = special.softmax(log_weights + _log_evidence(variances, information, pull).sum(axis=2))
    gains = 1 + variances * information
    means = pull * variances / gains
    means -= np.average(means, axis=(0, 1), weights=weights)
    root = np.linalg.qr((np.sqrt(weights)[..., None] * means).reshape(-1, len(pull))).R
    return np.average(variances, axis=(0, 1), weights=weights[..., None] / gains), root.T


def _log_evidence(variances: Array, information: Array | float, pull: Array | float) -> Array:
    """Up to a constant, for the likelihood exp(pull·x − information·x²/2) of a normal x."""
    gain = 1 + variances * information
    return (pull**2 * variances / gain - np.log(gain)) / 2
