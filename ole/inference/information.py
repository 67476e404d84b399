"""Choose the pairs whose outcomes would say most about the best item, or about the order.

To second order, an outcome is a Gaussian reading of the logit x·θ with precision w = σ'(x·θ).
With Σ the ensemble's covariance, it carries ½·xᵀMx·w/(1 + w·xᵀΣx) nats about a target, where M is
the covariance of θ's mean given that target. So every pair is scored at once from two matrices.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ole.inference import gaussian
from theory.errors import InputError

Array = NDArray[np.float64]
SETTLED = 0.99


def check_goal(goal: str) -> None:
    if goal not in ("best", "ranking"):
        raise InputError(f"the goal is best or ranking, not {goal!r}")


def choose_pairs(
    draws: Array, count: int, goal: str, allowed: np.ndarray | None = None, repeats: bool = False
) -> list[tuple[int, int, float]]:
    """Pick greedily, each pair allowing for what the pairs before it will have revealed."""
    check_goal(goal)
    mean, covariance = draws.mean(axis=0), np.cov(draws.T)
    gaps, variances = mean[:, None] - mean, pair_variances(covariance)
    if goal == "best":
        explained, scale = _explained_by_best(draws), 1.0
    else:
        explained, scale = _explained_by_order(gaps, covariance)
    precision = gaussian.expected_curvature(gaps, variances)
    available = np.triu(np.ones_like(gaps, dtype=bool) if allowed is None else allowed, 1)

    chosen = []
    for _ in range(count if repeats else min(count, int(available.sum()))):
        weight = precision / (1 + precision * pair_variances(covariance))
        gains = np.where(available, weight * pair_variances(explained) / 2, -np.inf)
        first, second = divmod(int(gains.argmax()), len(mean))
        available[first, second] = repeats
        leader, other = (first, second) if gaps[first, second] >= 0 else (second, first)
        chosen.append((leader, other, float(scale * gains[first, second])))
        along = covariance[first] - covariance[second]
        kalman_gain = weight[first, second] * along
        covariance -= np.outer(kalman_gain, along)
        explained -= np.outer(kalman_gain, explained[first] - explained[second])
        explained -= np.outer(explained[:, first] - explained[:, second], kalman_gain)
    return chosen


def pair_variances(covariance: Array) -> Array:
    """Of the difference of every two coordinates."""
    diagonal = np.diag(covariance)
    return np.maximum(diagonal[:, None] + diagonal - 2 * covariance, 0)


def share_of_leader(draws: Array) -> float:
    return np.bincount(draws.argmax(axis=1)).max() / len(draws)


def _explained_by_best(draws: Array) -> Array:
    mean = draws.mean(axis=0)
    offsets = widened = draws - mean
    # With no rival among the draws every gain would be 0, so widen them until rivals appear.
    while share_of_leader(mean + widened) > SETTLED:
        widened = 1.5 * widened
    best = (mean + widened).argmax(axis=1)
    candidates, counts = np.unique(best, return_counts=True)
    shifts = np.array([offsets[best == item].mean(axis=0) for item in candidates])
    return (shifts.T * counts) @ shifts / len(draws)


def _explained_by_order(gaps: Array, covariance: Array) -> tuple[Array, float]:
    """Summed over the questions "is a above b?", as a matrix and a factor that may underflow."""
    variances = pair_variances(covariance) + np.eye(len(gaps))
    z = gaps / np.sqrt(variances)
    log_weights = -(z**2) - special.log_ndtr(z) - special.log_ndtr(-z)
    log_weights -= np.log(2 * np.pi * variances)
    np.fill_diagonal(log_weights, -np.inf)
    weights = np.exp(log_weights - log_weights.max())
    laplacian = np.diag(weights.sum(axis=1)) - weights
    return covariance @ laplacian @ covariance, float(np.exp(log_weights.max()))
