"""Tolerances on sampled figures are at least five Monte Carlo standard errors."""

import math

import numpy as np
import pytest
from scipy import special

from ole.comparisons import Columns, certify, fit, next_pairs
from ole.comparisons.certificate import certify_particles, clipped_risk, cost_of_noise
from ole.comparisons.tally import Tally
from ole.inference.information import choose_pairs
from theory.errors import InputError

COUNTED = Columns(count="n")


def table(*rows):
    return [{"winner": winner, "loser": loser, "n": n} for winner, loser, n in rows]


def test_skewed_posterior_matches_quadrature():
    result = fit(table(("a", "b", 6), ("b", "c", 2), ("c", "b", 1)), COUNTED, prior_sd=3)
    ab, bc = np.meshgrid(*[np.linspace(-20, 20, 401)] * 2)
    scores = np.stack([ab + bc, bc, 0 * bc])
    scores -= scores.mean(axis=0)
    weights = special.expit(ab) ** 6 * special.expit(bc) ** 2 * special.expit(-bc)
    weights *= np.exp(-(scores**2).sum(axis=0) / 18)
    for item in result["items"]:
        k = "abc".index(item["name"])
        mean = np.average(scores[k], weights=weights)
        sd = np.average((scores[k] - mean) ** 2, weights=weights) ** 0.5
        inside = (item["low"] < scores[k]) & (scores[k] < item["high"])
        assert item["score"] == pytest.approx(mean, abs=0.12 * sd)
        assert item["se"] == pytest.approx(sd, rel=0.1)
        assert np.average(inside, weights=weights) == pytest.approx(0.95, abs=0.025)
        best = np.average(scores.argmax(axis=0) == k, weights=weights)
        assert item["p_best"] == pytest.approx(best, abs=0.015)
    assert result["converged"]
    assert result["warnings"] == ["Never lost, so only the prior keeps the score finite: 'a'."]


def test_billions_of_comparisons_give_the_maximum_likelihood_fit():
    best = fit(table(("a", "b", 3 * 10**9), ("b", "a", 10**9)), COUNTED)["items"][0]
    se = 0.5 / math.sqrt(4e9 * 3 / 16)
    assert best["score"] == pytest.approx(math.log(3) / 2, abs=0.1 * se)
    assert best["se"] == pytest.approx(se, rel=0.1)


def test_a_short_run_is_reported_as_not_converged():
    chain = table(*[(f"i{k}", f"i{k + 1}", 5) for k in range(30)])
    result = fit(chain, COUNTED, max_sweeps=4)
    assert not result["converged"]
    assert "has not converged" in result["warnings"][0]


@pytest.mark.parametrize("seed", range(4))
def test_no_seed_scrambles_a_chain(seed):
    names = [f"t{7 * k % 20}" for k in range(20)]
    result = fit({"winner": names[:-1], "loser": names[1:]}, seed=seed)
    assert [item["name"] for item in result["items"]] == names


@pytest.mark.parametrize("prior_sd", [None, 3, 100])
def test_scores_do_not_depend_on_the_seed(prior_sd):
    data = table(("a", "b", 6), ("b", "c", 2), ("c", "b", 1))
    one, other = (fit(data, COUNTED, prior_sd=prior_sd, seed=seed)["items"] for seed in (0, 1))
    assert [item["score"] for item in one] == [item["score"] for item in other]
    assert one[0]["se"] != other[0]["se"]


def test_three_comparisons_converge():
    data = table(("a", "b", 2), ("b", "a", 1))
    assert all(fit(data, COUNTED, seed=seed)["converged"] for seed in range(5))


def test_pieces_are_named_and_the_next_pair_joins_them():
    data = table(("a", "b", 60), ("b", "a", 30), ("c", "d", 60), ("d", "c", 30))
    result = fit(data, COUNTED)
    assert result["groups"] == 2
    assert "{'a', 'b'} and {'c', 'd'}" in result["warnings"][0]
    assert all(item["se"] > 1 for item in result["items"])
    (pair,) = next_pairs(data, COUNTED, pairs=1)["pairs"]
    assert len(set(pair) & {"a", "b"}) == 1


def test_goals_ask_different_questions():
    """Two leaders are nearly told apart, and two stragglers not at all."""
    draws = np.random.default_rng(0).normal([3, 2.7, -2, -2], [0.2, 0.2, 0.5, 0.5], (4000, 4))
    assert set(choose_pairs(draws, 1, "best")[0][:2]) == {0, 1}
    assert set(choose_pairs(draws, 1, "ranking")[0][:2]) == {2, 3}


@pytest.mark.parametrize("goal", ["best", "ranking"])
def test_gain_is_close_to_the_exact_mutual_information(goal):
    draws = np.random.default_rng(0).normal([0.2, 0], 0.3, (20_000, 2))
    chance, leads = special.expit(draws[:, 0] - draws[:, 1]), draws[:, 0] > draws[:, 1]

    def entropy(p):
        return special.entr(p) + special.entr(1 - p)

    remaining = sum(side.mean() * entropy(chance[side].mean()) for side in (leads, ~leads))
    exact = entropy(chance.mean()) - remaining
    assert choose_pairs(draws, 1, goal)[0][2] == pytest.approx(exact, rel=0.1)


def test_a_batch_allows_for_its_own_answers():
    """After one question about a vague item, a second on it is worth less than a fresh one."""
    draws = np.random.default_rng(0).normal(0, [2.0, 1.8, 0.01, 0.01], (8000, 4))
    only = np.zeros((4, 4), dtype=bool)
    only[0, 2] = only[0, 3] = only[1, 2] = True
    assert {1, 2} in [set(pair[:2]) for pair in choose_pairs(draws, 2, "ranking", only)]


def test_pairs_repeat_where_they_are_worth_most():
    """Only the order of c and d is in doubt."""
    known = [("a", "b", 900), ("b", "a", 100), ("b", "c", 900), ("c", "b", 100)]
    data = table(*known, ("c", "d", 2), ("d", "c", 2))
    result = next_pairs(data, COUNTED, pairs=20)
    asked = [set(pair) for pair in result["pairs"]]
    assert len(asked) == 20
    assert asked.count({"c", "d"}) > 15
    assert result["gains"][-1] < result["gains"][0] / 4
    for repeats, distinct in ((False, 3), (True, 1)):
        pairs = next_pairs(data, COUNTED, pairs=3, repeats=repeats)["pairs"]
        assert len(set(map(frozenset, pairs))) == distinct


def test_a_settled_leader_is_tested_against_its_rival():
    data = table(("a", "b", 7000), ("b", "a", 3000), ("b", "c", 9000), ("c", "b", 1000))
    result = next_pairs(data, COUNTED, goal="best", pairs=5)
    assert result["pairs"][0] == ["a", "b"]
    assert len(result["pairs"]) == 5
    assert "already over 99% certain" in result["warnings"][-1]


def test_certificate_is_the_theorem_with_every_choice_paid_for():
    result = certify(table(("a", "b", 80_000), ("b", "a", 20_000)), COUNTED, delta=0.01)
    b, h, sd, m = result["logit_bound"], result["bandwidth"], result["sigma0"], 10**5
    a_scores, b_scores = np.array([result["ensemble"][name] for name in "ab"])
    z = np.clip(a_scores - b_scores, -b, b)
    risk = -np.mean(0.8 * special.log_expit(z) + 0.2 * special.log_expit(-z))
    rho = h**2 / (sd**2 + h**2)
    kl = np.mean(a_scores**2 + b_scores**2) / (2 * (sd**2 + h**2)) + rho - 1 - math.log(rho)
    complexity = b * math.sqrt((kl + math.log(2 * m * 24 * 6 * 8 / 0.01)) / (2 * m))
    assert result["empirical_risk"] == pytest.approx(risk)
    smoothing = 2**0.5 * special.expit(b) * h * math.sqrt(2 * 2)  # L·h·√(2d)
    assert result["bound"] == pytest.approx(risk + smoothing + complexity)
    assert result["beats_coin_flip"]
    assert risk < result["pac_bayes_kl"]["bound"] < result["bound"]


def test_the_certificates_ensemble_has_a_fixed_prior():
    data = table(("a", "b", 6), ("b", "c", 2), ("c", "b", 1))
    assert certify(data, COUNTED) == certify(data, COUNTED, prior_sd=3)


def test_certificate_covers_an_ensemble_that_memorised_noise():
    first, second = np.arange(0, 400, 2), np.arange(1, 400, 2)
    wins, names = np.random.default_rng(0).integers(2, size=200) * 1.0, list(map(str, range(400)))
    particle = np.c_[wins - 0.5, 0.5 - wins].reshape(1, -1) * 3
    result = certify_particles(Tally(names, first, second, wins, np.ones(200)), particle, 0.05, 2.0)
    risk = clipped_risk(Tally(names, first, second, np.full(200, 0.5), np.ones(200)), particle, 2.0)
    assert result["empirical_risk"] == pytest.approx(math.log1p(math.exp(-2)))
    assert result["empirical_risk"] + 0.9 < risk < result["pac_bayes_kl"]["bound"]
    assert (result["clipped_share"], result["beats_coin_flip"]) == (1, False)


@pytest.mark.parametrize("b", [0.1, 1.0, 8.0])
@pytest.mark.parametrize("h", [0.01, 0.3, 1.0])
def test_cost_of_noise_bounds_the_integral(b, h):
    nodes = np.linspace(-8, 8, 1601)
    logits = np.linspace(-2 * b, 2 * b, 81)[:, None] + math.sqrt(2) * h * nodes
    losses = np.logaddexp(0, -np.clip(logits, -b, b))
    rise = np.average(losses, axis=1, weights=np.exp(-(nodes**2) / 2)) - losses[:, 800]
    assert 0 < rise.max() <= cost_of_noise(h, b)


@pytest.mark.parametrize(
    ("function", "setting"),
    [
        (fit, {"prior_sd": math.nan}),
        (fit, {"seed": -1}),
        (fit, {"max_sweeps": 0}),
        (next_pairs, {"pairs": 0}),
        (next_pairs, {"goal": "bets"}),
        (certify, {"delta": 1.0}),
        (certify, {"logit_bound": math.inf}),
    ],
)
def test_bad_settings_are_refused(function, setting):
    with pytest.raises(InputError):
        function(table(("a", "b", 1)), **setting)
