"""The Gaussian method against exact answers. Sampled figures are allowed five standard errors."""

import numpy as np
import pytest
from scipy import sparse

from ole.comparisons import certify, fit, next_pairs
from ole.comparisons.energy import Energy
from ole.comparisons.posterior import sample_posterior
from ole.comparisons.precision import Factored, Iterative
from ole.comparisons.reading import read_tally
from theory.errors import InputError


def league(items, rows, position=0.0, reach=None):
    """Scores rise with an item's number, and opponents lie within `reach` of it."""
    generator = np.random.default_rng(0)
    scores = np.sort(generator.normal(size=items))
    left = generator.integers(items - (reach or 0), size=rows)
    right = (left + generator.integers(1, reach or items, size=rows)) % items
    wins = generator.logistic(size=rows) < scores[left] - scores[right] + position
    games = {"left": left, "right": right, "winner": np.where(wins, "left", "right")}
    return games, scores - scores.mean()


def column(result, key):
    return np.array([item[key] for item in sorted(result["items"], key=lambda i: int(i["name"]))])


def test_the_gaussian_method_agrees_with_exact_draws():
    games, _ = league(30, 1500, position=0.3)
    exact, gaussian = (fit(games, position=True, method=name) for name in ("exact", "gaussian"))
    for key, tolerance in (("score", 0.05), ("se", 0.08), ("low", 0.3), ("high", 0.3)):
        assert (
            np.abs((column(gaussian, key) - column(exact, key)) / column(exact, "se")).max()
            < tolerance
        )
    assert gaussian["effects"][0]["se"] == pytest.approx(exact["effects"][0]["se"], rel=0.08)
    assert (gaussian["converged"], gaussian["sampler"]["method"]) == (True, "gaussian")


@pytest.mark.parametrize(("items", "reach"), [(12, None), (520, 30)])
def test_standard_errors_and_shortlisted_draws_have_the_gaussians_covariance(items, reach):
    tally = read_tally(league(items, 100 * items if reach else 300, reach=reach)[0])
    posterior = sample_posterior(tally, None if reach else 3, method="gaussian")
    precision, items = posterior.gaussian.precision, len(tally.names)
    covariance = np.linalg.inv(precision.times(np.eye(items)))
    covariance -= 1 / precision.prior.precision[0] / items
    assert bool(len(precision.prior.along)) == bool(reach)
    sds = np.sqrt(np.diag(covariance))
    assert posterior.draws.std(axis=0) == pytest.approx(sds, rel=0.11 if reach else 0.05)
    gaps = posterior.draws_of(np.array([3, 7]), seed=0) @ [1, -1]
    assert gaps.var() == pytest.approx(
        covariance[3, 3] + covariance[7, 7] - 2 * covariance[3, 7], rel=0.15
    )


def test_iterative_draws_keep_the_doubt_of_a_weak_link():
    """Two tight clusters, joined by one game: their offset is one loose direction among many."""
    wins = [(a, b, 10**6) for a in range(40) for b in range(40) if a != b and a // 20 == b // 20]
    winner, loser, count = np.transpose([*wins, (0, 39, 1)])
    games = {"a": winner, "b": loser, "a_wins": count, "b_wins": 0 * count}
    tally = read_tally(games)
    energy = Energy(tally, 3.0)
    curvatures = energy.curvatures(np.zeros((40, 1)))
    offset = np.array([1 if int(name) < 20 else -1 for name in tally.names]) / 20
    draws = Iterative(energy.contrasts, curvatures, energy.prior).draw(
        np.random.default_rng(0), 1000
    )
    exact = offset @ Factored(energy.contrasts, curvatures, energy.prior).solve(offset)
    assert np.var(offset @ draws) == pytest.approx(exact, rel=0.25)


def test_thousands_of_items_are_covered_without_a_dense_matrix(monkeypatch):
    monkeypatch.setattr(sparse.csr_array, "toarray", None)
    games, scores = league(2100, 40_000)
    result = fit(games)
    covered = (column(result, "low") < scores) & (scores < column(result, "high"))
    assert covered.mean() == pytest.approx(0.95, abs=0.025)
    assert result["prior"]["sd"] == pytest.approx(1, abs=0.1)
    with pytest.raises(InputError, match="limit is 2,000"):
        fit(games, method="exact")


def test_next_and_certify_take_the_gaussian_method():
    games, _ = league(600, 6000)
    result = next_pairs(games, pairs=2, goal="best", method="gaussian")
    assert min(int(name) for pair in result["pairs"] for name in pair) > 400
    assert "among the 500 items likeliest to be best" in result["warnings"][-1]
    assert len(certify(league(10, 100)[0], method="gaussian")["ensemble"]["0"]) == 32
