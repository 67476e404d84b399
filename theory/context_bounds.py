"""The proved bounds on regret with contexts: `ole-proved` on linear rewards, and `ole-finite`."""

import itertools

import sympy as sp

from theory.errors import representable, require
from theory.exact import exact
from theory.ole_invariants import CONTRACTION

__all__ = [
    "finite_bayesian_bound",
    "finite_penalised_bound",
    "linear_gap_bound",
    "linear_gap_free_bound",
    "linear_penalised_bound",
    "penalised_lower_bound",
]

LINEAR_OPTIMISM = sp.Rational(39, 100)  # κ = this·E·√((N − 1)/N)
LINEAR_BONUS = sp.Rational(221, 100)  # B = this·E
WIDTHS = sp.Rational(5, 4)  # Q = this·P
DRIFT = sp.Rational(1, 4)  # before its noise, a particle is this near one that never gets any


def drift_steps(dimension: int) -> int:
    """The least k with 0.214ᵏ·(2 + 13√d) ≤ 1."""
    return next(
        k for k in itertools.count(1) if CONTRACTION**k * (2 + 13 * sp.sqrt(dimension)) <= 1
    )


def potential(dimension: sp.Expr, horizon: sp.Expr) -> sp.Expr:
    """P, which bounds the growth of ln det V."""
    return dimension * sp.log(1 + horizon / (4 * dimension))


def noise_radius(dimension: sp.Expr, horizon: sp.Expr, delta: sp.Expr) -> sp.Expr:
    """β, which bounds the outcomes' noise in the norm of V⁻¹, with probability 1 − δ."""
    return sp.sqrt(potential(dimension, horizon) / 4 + sp.log(1 / delta) / 2)


def linear_radius(dimension: sp.Expr, horizon: sp.Expr, delta: sp.Expr, pull: sp.Expr) -> sp.Expr:
    """E, where the particles' mean logit is within E widths of the true one."""
    return sp.Rational(4, 3) * (4 * noise_radius(dimension, horizon, delta) + pull) + DRIFT


def _linear_parts(
    dimension: int, horizon: int, pull: float, delta: float | None
) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """B, Q and δT."""
    require(dimension >= 1, f"the dimension must be at least 1, not {dimension}")
    require(horizon >= 2, f"the horizon must be at least 2, not {horizon}")
    require(pull >= 0, f"the pull must not be negative, not {pull}")
    level = sp.Rational(1, horizon) if delta is None else exact(delta, "delta")
    require(0 < level < 1, f"delta must lie strictly between 0 and 1, not {delta}")
    sizes = sp.Integer(dimension), sp.Integer(horizon)
    radius = linear_radius(*sizes, level, exact(pull, "the pull"))
    return LINEAR_BONUS * radius, WIDTHS * potential(*sizes), level * horizon


def _eta(kl_penalty: float) -> sp.Expr:
    require(kl_penalty > 0, f"the KL penalty must be positive, not {kl_penalty}")
    return 1 / exact(kl_penalty, "the KL penalty")


def _value(bound: sp.Expr) -> float:
    return representable(float(bound), "the bound")


def linear_gap_free_bound(
    dimension: int, horizon: int, pull: float, delta: float | None = None
) -> float:
    """The gap-free bound for `ole-proved` on linear rewards (theorem-5.1/linear).

    Args:
        dimension: The number of features, d.
        horizon: The number of rounds, T.
        pull: The agent's R ≥ √λ·‖θ*‖. It is 2 in the environment `linear`.
        delta: The agent's δ. With None it is 1/T, and the bound is on expected regret; otherwise
            the bound holds with probability 1 − δ.

    Returns:
        B·√(TQ), of order d·√T·ln T; and 2 more in expectation.

    Example:
        >>> round(linear_gap_free_bound(dimension=2, horizon=10**6, pull=2))
        263117
    """
    bonus, widths, failures = _linear_parts(dimension, horizon, pull, delta)
    return _value(bonus * sp.sqrt(horizon * widths) + (2 * failures if delta is None else 0))


def linear_gap_bound(
    dimension: int, horizon: int, pull: float, gap: float, delta: float | None = None
) -> float:
    """The gap-dependent bound for `ole-proved` on linear rewards (theorem-5.1/linear-gap).

    Args:
        dimension: The number of features, d.
        horizon: The number of rounds, T.
        pull: The agent's R ≥ √λ·‖θ*‖. It is 2 in the environment `linear`.
        gap: Δ, where in every context each worse arm is at least Δ worse.
        delta: The agent's δ. With None it is 1/T, and the bound is on expected regret; otherwise
            the bound holds with probability 1 − δ.

    Returns:
        B²Q/Δ, of order d²·ln²T/Δ; and 2 more in expectation.

    Example:
        >>> round(linear_gap_bound(dimension=2, horizon=10**6, pull=2, gap=0.5))
        138461
    """
    require(gap > 0, f"the gap must be positive, not {gap}")
    bonus, widths, failures = _linear_parts(dimension, horizon, pull, delta)
    main = bonus**2 * widths / exact(gap, "the gap")
    return _value(main + (2 * failures if delta is None else 0))


def linear_penalised_bound(
    dimension: int, horizon: int, pull: float, kl_penalty: float, delta: float | None = None
) -> float:
    """The bound for `ole-proved` under a KL penalty (theorem-5.1/linear-penalised).

    Args:
        dimension: The number of features, d.
        horizon: The number of rounds, T.
        pull: The agent's R ≥ √λ·‖θ*‖. It is 2 in the environment `linear`.
        kl_penalty: The weight of KL(π ‖ uniform) in the objective, which is 1/η.
        delta: The agent's δ. With None it is 1/T.

    Returns:
        η·B²·Q/2 + 4δT, which bounds expected regret whatever the gaps.

    Example:
        >>> round(linear_penalised_bound(dimension=2, horizon=10**6, pull=2, kl_penalty=1))
        34619
    """
    bonus, widths, failures = _linear_parts(dimension, horizon, pull, delta)
    return _value(_eta(kl_penalty) * bonus**2 * widths / 2 + 4 * failures)


def finite_penalised_bound(members: int, kl_penalty: float, optimism: float = 1) -> float:
    """The bound for `ole-finite` under a KL penalty (theorem-5.1/penalised).

    Args:
        members: The number of functions, M. One of them is the truth.
        kl_penalty: The weight of KL(π ‖ uniform) in the objective, which is 1/η.
        optimism: The agent's κ.

    Returns:
        26·η·exp(4η)·(1 + 2κ²)·ln M, which bounds expected regret at any horizon.

    Example:
        >>> round(finite_penalised_bound(members=1000, kl_penalty=1))
        29418
    """
    require(members >= 1, "the class must have at least one member")
    eta, kappa = _eta(kl_penalty), exact(optimism, "the optimism")
    return _value(26 * eta * sp.exp(4 * eta) * (1 + 2 * kappa**2) * sp.log(members))


def finite_bayesian_bound(
    members: int, eluder_dimension: int, horizon: int, optimism: float, particles: int
) -> float:
    """The bound for `ole-finite` with no penalty (theorem-5.1/eluder).

    Args:
        members: The number of functions, M. One of them is the truth.
        eluder_dimension: That of the logits at the scale 1/√T, d.
        horizon: The number of rounds, T.
        optimism: The agent's κ.
        particles: The agent's N, from 2 to κ² + 1.

    Returns:
        c·(4d + 2√(2dβT) + 2N), with c = √(1 + 2κ²) and β = 52·ln(MT). It bounds regret on average
        over a truth that is drawn uniformly from the members.

    Example:
        >>> round(finite_bayesian_bound(2, 1, horizon=10**6, optimism=1, particles=2))
        134575
    """
    require(min(members, eluder_dimension) >= 1, "the members and the dimension must be at least 1")
    require(horizon >= 2, f"the horizon must be at least 2, not {horizon}")
    kappa = exact(optimism, "the optimism")
    require(
        kappa >= 0 and 2 <= particles <= kappa**2 + 1,
        f"the bound needs 2 to optimism² + 1 particles, not {particles}",
    )
    beta = 52 * sp.log(members * horizon)
    widths = 4 * eluder_dimension + 2 * sp.sqrt(2 * eluder_dimension * beta * horizon)
    return _value(sp.sqrt(1 + 2 * kappa**2) * (widths + 2 * particles))


def penalised_lower_bound(horizon: int, kl_penalty: float) -> float:
    """What every learner pays under a KL penalty (theorem-5.1/penalised-lower-bound).

    Args:
        horizon: The number of rounds, T.
        kl_penalty: The weight of KL(π ‖ uniform) in the objective, which is 1/η.

    Returns:
        η·a²·ln(T + 1)/6656, with a = min(1, 1/η). On two arms, expected regret is at least this for
        one of the 2T gaps a·k/(2T).

    Example:
        >>> round(penalised_lower_bound(horizon=10**6, kl_penalty=1), 4)
        0.0021
    """
    require(horizon >= 1, f"the horizon must be at least 1, not {horizon}")
    eta = _eta(kl_penalty)
    return _value(eta * min(1, 1 / eta) ** 2 * sp.log(horizon + 1) / 6656)
