"""The learned prior on simulated leagues.

Each bound lies about four standard deviations or more, over seeds, from its figure's mean: a false
alarm in about 1,000 runs of the file.
"""

import numpy as np
import pytest
from scipy import sparse, stats

from ole.comparisons import fit
from ole.comparisons.gaussian import Gaussian
from ole.comparisons.graph import Directions, slow_directions
from ole.comparisons.learning import SLOW, _slow_variances, with_directions
from ole.comparisons.precision import Factored
from ole.comparisons.prior import independent
from ole.comparisons.reading import read_tally


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def play(generator, truth, left, right, position=0.0):
    wins = generator.logistic(size=len(left)) < truth[left] - truth[right] + position
    return {"left": left, "right": right, "winner": np.where(wins, "left", "right")}


def uniform(generator, items, rows):
    left = generator.integers(items, size=rows)
    return left, (left + generator.integers(1, items, size=rows)) % items


def divisions(generator, count, size, links):
    """Each plays among itself, and `links` games against the next."""
    within = np.array(uniform(generator, size, 15 * count * size))
    within += size * generator.integers(count, size=within.shape[1])
    upper = size * np.repeat(np.arange(count - 1), links)
    places = generator.integers(size, size=(2, len(upper)))
    return np.c_[within, np.array([upper, upper + size]) + places]


@pytest.mark.parametrize(("spread", "most_error"), [(0.3, 0.33), (1, 0.78), (4, 2.3)])
def test_three_rows_an_item(generator, judge, spread, most_error):
    truth = generator.normal(0, spread, 2000)
    result = fit(play(generator, truth, *uniform(generator, 2000, 6000)))
    covered, error = judge(result, truth)
    assert covered > 0.82
    assert error < most_error
    assert result.frame["score"].std() < 1.25 * spread


def test_a_ladder_keeps_its_length(generator, judge):
    truth = np.linspace(-3, 3, 600)
    left = generator.integers(570, size=20_000)
    games = play(generator, truth, left, left + generator.integers(1, 31, size=20_000))
    _, error = judge(fit(games), truth)
    assert error < 0.75 < judge(fit(games, prior_sd=3), truth)[1]


def test_the_gaps_between_divisions_keep_their_doubt(generator, judge):
    figures = []
    for _ in range(12):
        truth = np.repeat(np.arange(8) * 0.6, 15) + generator.normal(0, 0.4, 120)
        games = play(generator, truth, *divisions(generator, 8, 15, links=3))
        figures.append(judge(fit(games, method="gaussian"), truth))
    assert np.mean(figures, axis=0)[0] > 0.8


@pytest.mark.parametrize("count", [3, 25])
def test_slow_directions_span_the_divisions(generator, count):
    games = play(generator, np.zeros(10 * count), *divisions(generator, count, 10, links=1))
    tally = read_tally(games)
    vectors = slow_directions(tally).vectors
    in_first = np.array([int(name) < 10 for name in tally.names]) - 1 / count
    assert vectors.T @ vectors == pytest.approx(np.eye(count - 1))
    assert np.linalg.norm(in_first @ vectors) > 0.99 * np.linalg.norm(in_first)


def test_a_gap_has_the_mean_and_variance_that_averaging_over_its_prior_gives():
    """The games alone put a gap at 6 ± 2, and the gap moves two items."""
    games = sparse.csr_array([[0.5**0.5, -(0.5**0.5)]])
    slow = Directions(games.toarray().T, np.array([0.01]), np.array([2.0]), np.array([1.0]))
    precision = Factored(games, np.array([1 / 4]), with_directions(independent(np.ones(2)), slow))
    gaussian = Gaussian(precision.solve(games.T @ np.array([6 / 4])), precision, True)
    (variance,), ((doubt,),) = _slow_variances(gaussian, np.zeros((2, 1)), slow)

    gaps, (totals, log_weights) = np.linspace(-30, 30, 2001), SLOW
    prior = stats.norm.pdf(gaps[:, None], 0, np.sqrt(1 + 2 * totals)) @ np.exp(log_weights)
    weights, left = prior * stats.norm.pdf(gaps, 6, 2), 1 / (1 / variance + 1 / 4)
    assert left * 6 / 4 == pytest.approx(np.average(gaps, weights=weights))
    assert left + doubt**2 == pytest.approx(np.cov(gaps, aweights=weights, ddof=0))


def test_a_star_is_not_outshone_by_few_games_or_by_a_pocket_apart(generator):
    """Item 0 is far ahead and plays often. Items from 400 play only each other."""
    truth = np.r_[4.5, generator.normal(0, 1, 411).clip(max=2)]
    pairs = np.c_[
        uniform(generator, 40, 6000),
        uniform(generator, 400, 500),
        400 + np.array(uniform(generator, 12, 30)),
    ]
    items = fit(play(generator, truth, *pairs), method="gaussian").frame
    assert (items["name"][0], items["p_best"][0] > 0.5) == ("0", True)


def test_effects_are_not_inflated_on_a_thin_file(generator):
    games = play(generator, generator.normal(size=2000), *uniform(generator, 2000, 30_000), 1.0)
    (effect,) = fit(games, position=True)["effects"]
    assert effect["value"] == pytest.approx(1, abs=4 * effect["se"])
    assert effect["se"] < 0.02
