"""The proved bounds on regret against a fixed baseline, for `ole-proved`, `ucb` and `exp3`."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from theory.errors import require
from theory.exact import exact, exact_rewards
from theory.functions import expand_named, sigmoid, slope
from theory.ole_invariants import DRIFTED_SPREAD, LOGIT_SLOPE, TRACKING

__all__ = ["exp3_regret_bound", "ole_gap_free_bound", "ole_regret_bound", "ucb_regret_bound"]

OLE_OPTIMISM = sp.Rational(19, 10)  # κ₀
OLE_PARTICLES = 16


class OleConstants(NamedTuple):
    """What a kind of noise guarantees of the particles, in units of √(8/n), and the κ₀ it needs."""

    tracking: sp.Expr  # their mean is this near the estimated logit
    floor: sp.Expr  # their root mean square distance from that mean is at least this
    cap: sp.Expr
    optimism: sp.Expr


BALANCED = OleConstants(TRACKING, 1 - DRIFTED_SPREAD, 1 + DRIFTED_SPREAD, OLE_OPTIMISM)
GAUSSIAN = OleConstants(*map(sp.Rational, ("0.73", "0.44", "1.536", "3.6")))


def ucb_exploration(log_horizon: sp.Expr) -> sp.Expr:
    """G, where an arm whose win rate is d below the best expects at most 1 + G/d² pulls."""
    main = sp.Rational(32, 49) * (log_horizon + sp.sqrt(sp.pi * log_horizon) + 1)
    return main + 16 / log_horizon


def exp3_regret(arms: sp.Expr, horizon: sp.Expr, logit_bound: sp.Expr) -> sp.Expr:
    return sp.sqrt(2 * horizon * arms * sp.log(arms)) / slope(logit_bound)


def ole_optimism(
    arms: sp.Expr, horizon: sp.Expr, delta: sp.Expr, noise: OleConstants = BALANCED
) -> sp.Expr:
    """κ of eq. 4.1."""
    return noise.optimism * sp.sqrt(sp.log(2 * arms * horizon / delta))


def ole_bonus(optimism: sp.Expr, particles: sp.Expr, noise: OleConstants = BALANCED) -> sp.Expr:
    """B, where an arm's index is at most B·√(8/n) above its estimated logit."""
    return noise.tracking + noise.cap * optimism * sp.sqrt(particles / (particles - 1))


def gaussian_particles(arms: sp.Expr, horizon: sp.Expr, delta: sp.Expr) -> sp.Expr:
    """With this many, Gaussian noise keeps to the constants GAUSSIAN with probability 1 − δ."""
    return 32 * sp.log(4 * arms * horizon / delta)


def ole_exploration(bonus: sp.Expr, luck: sp.Expr) -> sp.Expr:
    """G, where an arm with the gap Δ has at most 2 + G/Δ² pulls.

    `luck` is 1 for expected pulls, and √ln(K/δ) for pulls with probability 1 − δ.
    """
    return 8 * (bonus + LOGIT_SLOPE / 4 * luck) ** 2


def _ole_exploration(arms: int, horizon: int, delta: float | None, particles: int) -> sp.Expr:
    require(arms >= 1, "there must be at least one arm")
    require(horizon >= 2, f"the horizon must be at least 2, not {horizon}")
    even = particles >= 2 and particles % 2 == 0
    require(even, f"the number of particles must be even and at least 2, not {particles}")
    level = sp.Rational(1, horizon) if delta is None else exact(delta, "delta")
    require(0 < level < 1, f"delta must lie strictly between 0 and 1, not {delta}")
    optimism = ole_optimism(sp.Integer(arms), sp.Integer(horizon), level)
    luck = sp.S.One if delta is None else sp.sqrt(sp.log(arms / level))
    return ole_exploration(ole_bonus(optimism, sp.Integer(particles)), luck)


def _free_pulls(delta: float | None) -> int:
    """Each arm's first pull and, in expectation, Tδ = 1 more for the runs where optimism fails."""
    return 2 if delta is None else 1


def ole_regret_bound(
    rewards: Sequence[float],
    baseline: int,
    horizon: int,
    delta: float | None = None,
    particles: int = OLE_PARTICLES,
) -> float:
    """The gap-dependent bound for `ole-proved`.

    Args:
        rewards: Each arm's, in [0, 1].
        baseline: The arm that is the other of every pair, from 0.
        horizon: The number of rounds, T.
        delta: The agent's δ. With None it is 1/T, and the bound is on expected regret; otherwise
            the bound holds with probability 1 − δ.
        particles: The agent's number of particles.

    Returns:
        2ΣΔ + ΣG/Δ over the gaps Δ, where G is the theorem's constant, of order ln T. The baseline
        is left out of the second sum. With a `delta`, the factor 2 is dropped.

    Example:
        >>> round(ole_regret_bound([0.9, 0.5, 0.1], 1, 10**6))
        2343
    """
    values = exact_rewards(rewards, baseline)
    exploration = _ole_exploration(len(values), horizon, delta, particles)
    gaps = [max(values) - value for value in values]
    hardness = sum(1 / gap for arm, gap in enumerate(gaps) if gap > 0 and arm != baseline)
    return float(_free_pulls(delta) * sum(gaps) + exploration * hardness)


def ole_gap_free_bound(
    arms: int, horizon: int, delta: float | None = None, particles: int = OLE_PARTICLES
) -> float:
    """The gap-free bound for `ole-proved`, for any rewards in [0, 1].

    Args:
        arms: Their number, K.
        horizon: The number of rounds, T.
        delta: The agent's δ. With None it is 1/T, and the bound is on expected regret; otherwise
            the bound holds with probability 1 − δ.
        particles: The agent's number of particles.

    Returns:
        2K + √(G(K − 1)T), where G is the theorem's constant, of order ln T.

    Example:
        >>> round(ole_gap_free_bound(5, 10**6))
        87223
    """
    exploration = _ole_exploration(arms, horizon, delta, particles)
    return float(_free_pulls(delta) * arms + sp.sqrt(exploration * (arms - 1) * horizon))


def ucb_regret_bound(rewards: Sequence[float], baseline: int, horizon: int) -> float:
    """The gap-dependent bound for `ucb`, whose index is p̂ + √(ln T / 2n).

    Args:
        rewards: Each arm's, in [0, 1].
        baseline: The arm that is the other of every pair, from 0.
        horizon: The number of rounds, T.

    Returns:
        A bound on expected regret.

    Example:
        >>> round(ucb_regret_bound([0.9, 0.5, 0.1], 1, 10**6))
        934
    """
    values = exact_rewards(rewards, baseline)
    require(horizon >= 2, f"the horizon must be at least 2, not {horizon}")
    best, reference = max(values), values[baseline]
    leads = {r: sigmoid(best - reference) - sigmoid(r - reference) for r in values}
    exploration = ucb_exploration(sp.log(horizon))
    terms = [(best - r) * (1 + exploration / leads[r] ** 2) for r in values if r < best]
    return float(expand_named(sp.Add(*terms)).evalf(maxn=3000))


def exp3_regret_bound(arms: int, horizon: int) -> float:
    """The gap-free bound for `exp3`, at the learning rate √(2 ln K / TK).

    Args:
        arms: Their number, K.
        horizon: The number of rounds, T.

    Returns:
        A bound on expected regret.

    Example:
        >>> round(exp3_regret_bound(5, 10**6))
        20405
    """
    require(arms >= 1 and horizon >= 1, "there must be at least one arm and one round")
    return float(expand_named(exp3_regret(sp.Integer(arms), sp.Integer(horizon), sp.S.One)))
