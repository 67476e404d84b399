"""The bounds for `ole-proved`, and the invariants behind them under the worst signs we know."""

import numpy as np
import pytest
from scipy.special import expit

from ole import agent
from theory import ole_invariants
from theory.errors import InputError
from theory.upper_bounds import OLE_OPTIMISM, OLE_PARTICLES, ole_gap_free_bound, ole_regret_bound

FIVE = [0.9, 0.7, 0.5, 0.3, 0.1]


def test_the_bounds_on_five_arms():
    assert round(ole_regret_bound(FIVE, 2, 10**5)) == 12_984
    assert round(ole_regret_bound(FIVE, 2, 10**5, delta=0.05)) == 11_433
    assert round(ole_gap_free_bound(5, 10**5)) == 25_619


def test_ties_cost_nothing_and_the_baseline_two_pulls():
    assert ole_regret_bound([0.5], 0, 2) == ole_regret_bound([0.5, 0.5], 1, 100, 0.1) == 0
    assert ole_regret_bound([0.75, 0.5], 1, 10**6) == 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"horizon": 1}, "at least 2"),
        ({"delta": 0.0}, "between 0 and 1"),
        ({"delta": 1.0}, "between 0 and 1"),
        ({"delta": float("nan")}, "finite"),
        ({"particles": 3}, "even"),
        ({"arms": 0}, "one arm"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(InputError, match=cause):
        ole_gap_free_bound(**{"arms": 2, "horizon": 10, **options})


def test_the_invariants_hold_and_the_deviations_are_nearly_sharp():
    """Two particles near a wall, pushed apart for some rounds and then towards each other."""
    rates, random = np.linspace(0.2, 0.8, 61), np.random.default_rng(0)
    theta, wins = random.normal(size=(2, len(rates))), np.zeros(len(rates))
    nearest_floor = nearest_cap = np.inf
    for pulls in range(1, 3000):
        wins += random.random(len(rates)) < rates
        x = theta.clip(-1, 1)
        drifted = (x - 4 * (expit(x) - wins / pulls)).clip(-1, 1)
        apart = np.where(drifted[0] >= drifted[1], 1, -1) * (1 if pulls % 5 else -1)
        theta = drifted + ole_invariants.noise_scale(pulls) * np.stack([apart, -apart])
        error = np.abs(theta.mean(axis=0) - ole_invariants.estimated_logit(wins, pulls))
        assert (error <= ole_invariants.tracking_radius(pulls)).all()
        floor, cap = ole_invariants.deviation_range(pulls, 2)
        deviation = theta.std(axis=0, ddof=1)
        nearest_floor = min(nearest_floor, deviation.min() / floor)
        nearest_cap = min(nearest_cap, cap / deviation.max())
    assert 1 <= nearest_floor < 1.1 and 1 <= nearest_cap < 1.1


def test_the_agent_has_the_constants_of_the_bounds():
    settings = agent("ole-proved").options({})
    assert (settings.optimism, settings.particles) == (float(OLE_OPTIMISM), OLE_PARTICLES)
