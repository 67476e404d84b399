"""The sums that Theorem 5.1 charges for the schedules of App. G.3."""

import math

import mpmath

from theory.errors import require

__all__ = ["doubling_sum", "logarithmic_sum", "step_sum"]

MAX_SIZE = 10**7


def _check(first: float, horizon: int) -> None:
    require(0 < first < math.inf, f"a schedule must start positive and finite, not at {first}")
    require(1 <= horizon <= 10**300, "the horizon must be at least 1 and at most 1e300")


def step_sum(first: float, power: float, horizon: int) -> float:
    """Σ ηₜ over t ≤ horizon, for ηₜ = first / t^power."""
    _check(first, horizon)
    require(0 <= power < math.inf, f"the power must be finite and at least 0, not {power}")
    if power == 1:
        return first * float(mpmath.harmonic(horizon))
    # Near the pole at 1 the two values of zeta agree in up to 17 digits.
    with mpmath.workdps(50):
        return float(first * (mpmath.zeta(power) - mpmath.zeta(power, mpmath.mpf(horizon) + 1)))


def logarithmic_sum(first: float, horizon: int) -> float:
    """Σ 1/Nₜ over t ≤ horizon, for Nₜ = ⌈first · ln(t + 1)⌉."""
    _check(first, horizon)
    require(first * math.log(horizon + 1) <= MAX_SIZE, f"the size must stay below {MAX_SIZE:,}")
    total, done = 0.0, 0
    while done < horizon:
        size = math.ceil(first * math.log(done + 2))
        last = min(horizon, max(done + 1, int(math.expm1(min(size / first, 700)))))
        total, done = total + (last - done) / size, last
    return total


def doubling_sum(first: float, horizon: int) -> float:
    """Σ 1/Nₜ over t ≤ horizon, for Nₜ = first · 2^⌊log₂ t⌋."""
    _check(first, horizon)
    episodes = int(horizon).bit_length() - 1
    return (episodes + (horizon + 1 - 2**episodes) / 2**episodes) / first
