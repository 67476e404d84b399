"""The proved bounds on regret with contexts: `ole-proved` on linear rewards, and `ole-finite`.

A `kl_penalty` B stands for the objective reward − B·KL(π ‖ uniform), so η = 1/B. A `pull` is any
R ≥ √λ·‖θ*‖, for the agent's ridge λ and the true weights θ*. It is 2 in the environment `linear`.
"""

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
    """B·√(TQ) + 2, of order d·√T·ln T, for `ole-proved` on linear rewards (theorem-5.1/linear).

    Without `delta` it bounds the expected regret of the agent run with δ = 1/T. With `delta` it
    holds with probability 1 − δ for the agent run with that δ, and the term 2 is dropped.

        linear_gap_free_bound(dimension=2, horizon=10**6, pull=2)
    """
    bonus, widths, failures = _linear_parts(dimension, horizon, pull, delta)
    return _value(bonus * sp.sqrt(horizon * widths) + (2 * failures if delta is None else 0))


def linear_gap_bound(
    dimension: int, horizon: int, pull: float, gap: float, delta: float | None = None
) -> float:
    """B²Q/Δ + 2, if each worse arm is always at least `gap` worse (theorem-5.1/linear-gap).

    `delta` is as for `linear_gap_free_bound`.
    """
    require(gap > 0, f"the gap must be positive, not {gap}")
    bonus, widths, failures = _linear_parts(dimension, horizon, pull, delta)
    main = bonus**2 * widths / exact(gap, "the gap")
    return _value(main + (2 * failures if delta is None else 0))


def linear_penalised_bound(
    dimension: int, horizon: int, pull: float, kl_penalty: float, delta: float | None = None
) -> float:
    """η·B²·Q/2 + 4δT, on expected regret with the penalty (theorem-5.1/linear-penalised).

    `delta` is the agent's setting, by default 1/T. The bound is in expectation either way.
    """
    bonus, widths, failures = _linear_parts(dimension, horizon, pull, delta)
    return _value(_eta(kl_penalty) * bonus**2 * widths / 2 + 4 * failures)


def finite_penalised_bound(members: int, kl_penalty: float, optimism: float = 1) -> float:
    """26·η·exp(4η)·(1 + 2κ²)·ln M, for `ole-finite` at any horizon (theorem-5.1/penalised).

    It bounds expected regret with the penalty, if the truth is one of the `members`.
    """
    require(members >= 1, "the class must have at least one member")
    eta, kappa = _eta(kl_penalty), exact(optimism, "the optimism")
    return _value(26 * eta * sp.exp(4 * eta) * (1 + 2 * kappa**2) * sp.log(members))


def finite_bayesian_bound(
    members: int, eluder_dimension: int, horizon: int, optimism: float, particles: int
) -> float:
    """c·(4d + 2√(2dβT) + 2N), for `ole-finite` with no penalty (theorem-5.1/eluder).

    Here c = √(1 + 2κ²), β = 52·ln(MT), and d is the logits' eluder dimension at the scale 1/√T.
    It bounds regret on average over a truth that is drawn uniformly from the `members`.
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
    """η·a²·ln(T + 1)/6656, with a = min(1, 1/η) (theorem-5.1/penalised-lower-bound).

    Every learner expects this much regret with the penalty on two arms, for one of the 2T gaps
    a·k/(2T).
    """
    require(horizon >= 1, f"the horizon must be at least 1, not {horizon}")
    eta = _eta(kl_penalty)
    return _value(eta * min(1, 1 / eta) ** 2 * sp.log(horizon + 1) / 6656)
