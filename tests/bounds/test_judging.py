"""The tests of a bound. False-alarm rates are computed exactly, except where a test says not."""

import math

import numpy as np
import pytest
from scipy import stats

from proofs_checks.bounds.judging import against_ceiling, against_floor
from theory.concentration import betting_evidence, least_mean

RUNS, MISS = 64, 8e-4


def chance_of_alarm(chance, alarms):
    """Over every outcome of 64 runs whose regret is 1 with this chance, and else 0."""
    outcomes = [(np.arange(RUNS) < count).astype(float) for count in range(RUNS + 1)]
    return stats.binom.pmf(range(RUNS + 1), RUNS, chance) @ list(map(alarms, outcomes))


@pytest.mark.parametrize("chance", [0.01, 0.2, 0.5, 0.87])
def test_a_bound_that_holds_with_equality_is_rarely_contradicted(chance):
    for alarms in (
        lambda runs: against_ceiling(runs, chance, None, 1, MISS).contradicted,
        lambda runs: against_ceiling(runs, 0.5, chance, 1, MISS).contradicted,
        lambda runs: against_floor(1 - runs, 1 - chance, 1, MISS).contradicted,
    ):
        assert 0 < chance_of_alarm(chance, alarms) <= MISS


def test_rare_zeros_fool_a_t_test_and_not_this_one():
    """Runs that all agree have no standard error, yet their mean is above the true one."""
    assert 0.97**RUNS > 0.1
    assert not against_ceiling(np.ones(RUNS), 0.97, None, 1, MISS).contradicted


def test_a_heavy_tail_raises_no_more_alarms():
    """The rate is at most 5%, so 4,000 trials pass 6.5% with probability below 10⁻⁴."""
    samples = np.random.default_rng(0).lognormal(-2, 2, (4000, RUNS))
    assert np.mean([betting_evidence(runs, 1) >= math.log(20) for runs in samples]) < 0.065


def test_steady_runs_go_further_than_noisy_ones_whatever_the_range():
    steady, noisy = np.resize([118.0, 122.0], RUNS), np.resize([0.0, 240.0], RUNS)
    assert against_ceiling(steady, 100, None, 1e9, MISS).contradicted
    assert not against_ceiling(noisy, 100, None, 1e9, MISS).contradicted
    assert 100 < least_mean(steady, MISS) < 120 and least_mean(noisy, MISS) < 100


@pytest.mark.parametrize("delta", [None, 0.4])
def test_the_runs_that_it_asks_for_are_enough(delta):
    regrets = np.resize([0.0, 240.0], RUNS)
    needed = against_ceiling(regrets, 100, delta, None, MISS).runs_needed
    assert against_ceiling(np.resize(regrets, needed), 100, delta, None, MISS).contradicted
    assert not against_ceiling(np.resize(regrets, needed // 3), 100, delta, None, MISS).contradicted


@pytest.mark.parametrize("delta", [None, 0.5])
def test_it_knows_the_fewest_runs_that_could_contradict(delta):
    found = against_ceiling(np.zeros(3), 50, delta, 100, MISS)
    assert not found.can_contradict
    for runs, enough in ((found.runs_needed - 1, False), (found.runs_needed, True)):
        assert against_ceiling(np.full(runs, 100.0), 50, delta, 100, MISS).contradicted == enough
    assert against_ceiling(np.zeros(3), 100, delta, 100, MISS)[2:] == (False, None)
