"""Fitting a `ScaleMixture` by expectation propagation (Minka, 2001), under all scales at once.

Each win is replaced by the Gaussian factor that moves the posterior as the win itself would. The
means follow those factors exactly. For the covariances, a factor's precision counts as the row's
weight times the scale's strength, so that one eigendecomposition serves every scale.

Arrays have a column for each scale.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from ole.inference import gaussian
from ole.inference.spectral import Spectral, principal_axes
from ole.rewards.posterior import ScaleMixture, regridded

Progress = Callable[[int, int], None]
MOST_PASSES, MOST_STEPS = 4, 40
NEGLIGIBLE = 9  # nats of evidence below the best scale's
# With this many rows in all and for each axis, none has much leverage, and the average will do.
MANY_ROWS, MANY_ROWS_AN_AXIS = 8_192, 16


def propagate(
    prior: ScaleMixture, wins: np.ndarray, counts: np.ndarray, progress: Progress | None = None
) -> ScaleMixture:
    """A row of `wins` is a winner's features less the loser's, and was seen `counts` times.

    Each pass narrows the grid to the scales that matter, and finds the axes anew.
    """
    fit = _Fit(prior, wins, counts[:, None])
    for number in range(MOST_PASSES):
        weights = fit.row_weights()
        posterior = fit.settle(weights, tolerance=0.01 if number else 0.3)
        now = fit.row_weights()
        moved = np.average(np.abs(np.log(now / weights)), weights=(now + weights) * fit.masses)
        if (number and moved < 0.15) or number == MOST_PASSES - 1:
            break
        fit.regrid(prior.on(_scales_that_matter(posterior, prior.scales)))
        if progress is not None:
            progress(number + 1, MOST_PASSES)
    return posterior


def _scales_that_matter(posterior: ScaleMixture, widest: np.ndarray) -> np.ndarray:
    """They span a factor of 3 or more, which leaves room for labels to come."""
    scales = posterior.scales
    kept = np.flatnonzero(posterior.evidence > posterior.evidence.max() - NEGLIGIBLE)
    low, high = scales[max(kept[0] - 1, 0)], scales[min(kept[-1] + 1, len(scales) - 1)]
    room = max(3 * low / high, 1) ** 0.5
    return np.geomspace(max(low / room, widest[0]), min(high * room, widest[-1]), len(scales))


class _Fit:
    """The prior's axes count as further rows, whose factors are known."""

    def __init__(self, prior: ScaleMixture, wins: np.ndarray, counts: np.ndarray) -> None:
        self._prior, self._wins, self._counts = prior, wins, counts
        self._rows = np.concatenate([wins, prior.axes.T]) if prior.axes.size else wins
        self._lengths = np.einsum("ij,ij->i", self._rows, self._rows)[:, None]
        self._all_counts = np.concatenate([counts, np.ones((prior.axes.shape[1], 1))])
        self.masses = (self._all_counts * self._lengths)[:, 0]
        self._means, self._scale_weights = prior.means, prior.weights
        logits = wins @ prior.means.astype(np.float32)
        unlearnt = min(wins.shape[1] / counts.sum(), 1)
        variances = unlearnt * self._lengths[: len(wins)] * prior.scales**2
        self._precisions = gaussian.expected_curvature(logits, variances) + 1e-9
        self._slopes = np.zeros_like(self._precisions)

    def row_weights(self) -> np.ndarray:
        precisions = self._all_precisions()
        return precisions / precisions[: len(self._wins)].mean(axis=0) @ self._scale_weights + 1e-4

    def regrid(self, prior: ScaleMixture) -> None:
        moving = self._means, self._precisions, self._slopes, self._scale_weights
        moved = (regridded(each, self._prior.scales, prior.scales) for each in moving)
        self._means, self._precisions, self._slopes, weights = moved
        self._prior, self._scale_weights = prior, weights / weights.sum()

    def settle(self, row_weights: np.ndarray, tolerance: float) -> ScaleMixture:
        """Renew the factors and move the means in turn, until little evidence is left to gain."""
        values, axes = principal_axes(self._rows, row_weights * self._all_counts[:, 0])
        is_average = len(self._wins) > max(MANY_ROWS, MANY_ROWS_AN_AXIS * len(values))
        squares = self._lengths if is_average else (self._rows @ axes) ** 2
        scales, weights, counts = self._prior.scales, row_weights[:, None], self._all_counts
        strengths = self.masses @ self._all_precisions() / (self.masses @ weights)
        logits, last = self._wins @ self._means.astype(np.float32), None
        pace, last_change = np.ones_like(scales), np.zeros_like(scales)

        for _ in range(MOST_STEPS):
            along = 1 / (values[:, None] * strengths + scales**-2)
            shares = (values @ along)[None] / values.sum() if is_average else along
            variances = squares @ shares.astype(np.float32)
            evidence = self._renew(logits, variances, weights * strengths)
            evidence += np.log(along / scales**2).sum(axis=0) / 2

            gradient = self._wins.T @ (self._counts * self._slopes).astype(np.float32)
            gradient = gradient - self._prior_pull(self._means - self._prior.means)
            direction = newton = Spectral(axes, along, scales**2).times(gradient)
            gain = (newton * gradient).sum(axis=0)
            if last is not None:  # conjugate directions, after Polak and Ribière
                turn = (gain - (newton * last[0]).sum(axis=0)) / (last[1] + 1e-30)
                direction = newton + turn.clip(0, 1) * last[2]
            last, logits = (gradient, gain, direction), logits + self._move(direction, gradient)

            leverages = counts * variances
            wanted = (leverages * self._all_precisions()).sum(0) / (leverages * weights).sum(0)
            change = np.log(wanted / strengths)
            # Many votes on one pair make the strength swing, so each reversal halves its pace.
            pace = np.where(change * last_change < 0, pace / 2, np.minimum(1.3 * pace, 1))
            strengths, last_change = strengths * np.exp(pace * change.clip(-1, 1)), change
            # A scale may look negligible only because its strength is still far off.
            allowed = np.where(evidence + gain > evidence.max() - NEGLIGIBLE, tolerance, np.inf)
            if (gain < allowed).all() and (np.abs(change) < np.minimum(allowed, 0.5)).all():
                break

        self._scale_weights = special.softmax(evidence)
        precisions = values[:, None] * strengths
        if not is_average:  # each axis has its true curvature, where weights and strengths fit ill
            precisions = squares.T @ (counts * self._all_precisions())
        return ScaleMixture.of(scales, evidence, self._means, axes, precisions)

    def _renew(self, logits: np.ndarray, variances: np.ndarray, assumed: np.ndarray) -> np.ndarray:
        """Fit each factor to the posterior without it. The evidence, but for the determinant."""
        prior, counts = self._prior, self._counts
        (variances, of_axes), (assumed, for_axes) = (
            np.split(each, [len(logits)]) for each in (variances, assumed)
        )
        share = np.minimum(counts, 1)  # a tie is half a win of each side
        variances = variances / np.maximum(1 - share * assumed * variances, 1e-3)
        means = logits - share * variances * self._slopes
        win = gaussian.win(means, variances)
        self._precisions, shifts = win.factor(means, variances)
        self._precisions += 1e-9
        self._slopes = shifts - self._precisions * logits

        lag = logits - means - share * variances * win.slope  # 0 once settled
        terms = win.log_chance + share * variances * win.slope**2 / 2
        terms += (win.slope - self._precisions * lag / 2) * lag
        terms += np.log1p(share * assumed * variances) / (2 * share)
        offsets = self._means - prior.means
        of_prior = np.log1p(prior.precisions * prior.scales**2)
        of_prior -= np.log(np.maximum(1 + (prior.precisions - for_axes) * of_axes, 1e-3))
        of_prior = of_prior.sum(axis=0) - (offsets * self._prior_pull(offsets)).sum(axis=0)
        return prior.evidence + counts[:, 0] @ terms + of_prior / 2

    def _move(self, direction: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        """Take the means as far along it as suits the factors. The change of the logits."""
        change = self._wins @ direction.astype(np.float32)
        bend = self._counts[:, 0] @ (self._precisions * change**2)
        bend += (direction * self._prior_pull(direction)).sum(axis=0)
        length = (direction * gradient).sum(axis=0) / (bend + 1e-30)
        self._means = self._means + length * direction
        self._slopes -= self._precisions * change * length
        return length * change

    def _prior_pull(self, offsets: np.ndarray) -> np.ndarray:
        """The prior's precision times these."""
        prior, own = self._prior, self._prior.scales**-2
        return Spectral(prior.axes, prior.precisions + own, own).times(offsets)

    def _all_precisions(self) -> np.ndarray:
        return np.concatenate([self._precisions, self._prior.precisions])
