"""The evaluators, against reference values and against independent computations."""

import itertools
import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory import (
    btl,
    concentration,
    eluder,
    langevin,
    lower_bounds,
    pac_bayes,
    schedules,
    smoothed_kl,
    upper_bounds,
)
from theory.errors import InputError

FIVE = [0.9, 0.7, 0.5, 0.3, 0.1]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def test_constants_to_two_hundred_digits():
    found = btl.information_constants("2.5", 200)
    with mpmath.workdps(220):
        win = 1 / (1 + mpmath.exp(-mpmath.mpf("2.5")))
        slope = win * (1 - win)
        for name, value in (
            ("c_min", slope),
            ("lambda_paper", 2 * slope**2),
            ("lambda_sharp", slope / 2),
        ):
            assert abs(mpmath.mpf(found[name]) / value - 1) < mpmath.mpf(10) ** -199
    assert btl.information_constants(1, 16)["lambda_sharp"] == "0.09830596662074093"


@seeded
@given(st.lists(st.floats(-3, 3), min_size=1, max_size=12))
def test_information_lies_between_the_sharp_constants(logits):
    gain, variance = btl.information_and_variance(logits)
    least = float(btl.information_constants(3)["lambda_sharp"])
    assert least * variance - 1e-15 <= gain <= variance / 8 + 1e-15


@pytest.mark.parametrize(
    ("rewards", "baseline", "paper", "known"),
    [
        (FIVE, 0, 85.3443021606996, 85.3443021606996),
        (FIVE, 2, 84.4022378608548, 64.2694336702367),
        ([0.3, 0.7], 0, 20.1328041906181, 0),
        ([0.3, 0.7, 0.7], 0, 20.1328041906181, 0),
        ([0.4], 0, 0, 0),
        ([0.5, 0.5], 1, 0, 0),
        (["0", "1e-200"], 1, 8e200, 8e200),
    ],
)
def test_lai_robbins(rewards, baseline, paper, known):
    found = lower_bounds.lai_robbins(rewards, baseline)
    assert float(found["paper"]) == pytest.approx(paper, rel=1e-13)
    assert float(found["known_baseline"]) == pytest.approx(known, rel=1e-13)


def test_an_unbeatable_arm_costs_nothing_to_those_who_know_the_baseline():
    found = lower_bounds.lai_robbins([0, 0.5, 1], 0)
    assert float(found["paper"]) > 0 and found["known_baseline"] == "0"


def test_bayes_regret_by_enumeration_and_reference():
    win, regret = 1 / (1 + math.exp(-0.5)), 0.0
    for bits in (b for seen in range(4) for b in itertools.product((0, 1), repeat=seen)):
        chance = win ** sum(bits) * (1 - win) ** (len(bits) - sum(bits))
        regret += 0.5 * chance * (1 - np.sign(2 * sum(bits) - len(bits))) / 2
    assert lower_bounds.two_arm_bayes_regret(4) == pytest.approx(regret)
    assert lower_bounds.two_arm_bayes_regret(10**4) == pytest.approx(37.02665604)


def test_change_of_measure_solves_its_inequality():
    pulls = lower_bounds.change_of_measure_bound([0.5, 0.3], 0, 1000, 1.0, {1: 0.9}) / 0.2

    def kl(p, q):
        return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))

    rates = (1 / (1 + math.exp(-z)) for z in (-0.2, 0.5))
    assert pulls * kl(*rates) == pytest.approx(kl(pulls / 1000, 0.9))


def test_regret_bounds_beat_uniform_play():
    assert round(upper_bounds.ucb_regret_bound(FIVE, 2, 10**4)) == 2059
    assert round(upper_bounds.exp3_regret_bound(5, 10**4)) == 2040


def test_closed_form_reference():
    assert smoothed_kl.closed_form_kl([1, -1], 1, 0.5) == pytest.approx(0.80471895621705)


@seeded
@given(st.floats(0, 1), st.floats(0, 50), st.integers(1, 10**6), st.floats(1e-6, 0.99))
def test_pac_bayes_bounds_are_ordered(risk, kl, m, delta):
    tight = pac_bayes.pac_bayes_kl_bound(risk, kl, m, delta)
    classical = pac_bayes.mcallester_bound(risk, kl, m, delta)
    smoothed, plain = (pac_bayes.smoothed_bound(risk, kl, m, delta, L, 0.01, 4) for L in (1, 0))
    assert risk <= tight <= classical + 1e-12 and classical <= plain + 1e-12
    assert smoothed - plain == pytest.approx(0.01 * math.sqrt(8))


@seeded
@given(st.floats(0.5, 9), st.integers(1, 500), st.sampled_from([0, 0.5, 1, 2]))
def test_schedule_sums_equal_direct_sums(first, horizon, power):
    t = np.arange(1, horizon + 1)
    assert schedules.step_sum(first, power, horizon) == pytest.approx(np.sum(first / t**power))
    sizes = np.ceil(first * np.log(t + 1))
    assert schedules.logarithmic_sum(first, horizon) == pytest.approx(np.sum(1 / sizes))
    sizes = first * 2 ** np.floor(np.log2(t))
    assert schedules.doubling_sum(first, horizon) == pytest.approx(np.sum(1 / sizes))


def test_freedman_bounds_the_exact_tail_of_a_fair_walk():
    level = concentration.freedman_bound(100, 1, 0.01)
    tail = sum(math.comb(100, k) for k in range(101) if 2 * k - 100 >= level) / 2**100
    assert 0 < tail <= concentration.freedman_tail(level, 100, 1) <= 0.01


def test_langevin_bias_follows_the_recursion():
    mean, variance = 1.0, 0.0
    for _ in range(300):
        variance = (1 - 0.2) ** 2 * variance + 2 * 0.1 * 3
    for _ in range(5):
        mean *= 1 - 0.2
    bias = langevin.langevin_bias(curvature=2, step=0.1, temperature=3, rounds=5)
    assert bias == pytest.approx({"mean": math.exp(-1) - mean, "variance": variance - 1.5})


@pytest.mark.parametrize("definition", ["russo-van-roy", "paper"])
def test_n_indicators_have_dimension_n_less_one(definition):
    assert eluder.eluder_dimension(np.eye(6), 0.5, definition)["dimension"] == 5


@seeded
@given(st.lists(st.lists(st.integers(0, 4), min_size=3, max_size=3), min_size=1, max_size=4))
def test_eluder_sequence_is_independent_and_longest(rows):
    values, found = np.array(rows), eluder.eluder_dimension(rows, 1)

    def independent(points, last, pair, scale):
        difference = values[pair[0]] - values[pair[1]]
        return np.linalg.norm(difference[list(points)]) <= scale + 1e-9 < abs(difference[last])

    points = [item["point"] for item in found["sequence"]]
    for k, item in enumerate(found["sequence"]):
        assert independent(points[:k], item["point"], item["functions"], found["scale"])
    pairs = list(itertools.combinations(range(len(rows)), 2))
    for order in itertools.permutations(range(3), found["dimension"] + 1):
        for scale in np.sqrt(np.arange(1, 16)):
            assert not all(
                any(independent(order[:k], last, pair, scale) for pair in pairs)
                for k, last in enumerate(order)
            )


@pytest.mark.parametrize(
    "call",
    [
        lambda: btl.information_and_variance([]),
        lambda: btl.information_and_variance([math.nan]),
        lambda: btl.information_and_variance([[1, 2], [3]]),
        lambda: smoothed_kl.closed_form_kl([[1, 2], [3]], 1, 1),
        lambda: smoothed_kl.closed_form_kl([1], 1, math.nan),
        lambda: pac_bayes.mcallester_bound(1.5, 0, 10, 0.1),
        lambda: concentration.freedman_bound(1, 1, math.nan),
        lambda: langevin.langevin_bias(1, 3, 1, 1),
        lambda: schedules.step_sum(1, 1, 0),
        lambda: eluder.eluder_dimension([[1, 2], [3]], 0.5),
        lambda: eluder.eluder_dimension([[math.nan]], 0.5),
        lambda: eluder.eluder_dimension(np.eye(15), 0.5),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()
