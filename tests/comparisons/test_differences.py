"""Tolerances on sampled figures are at least five Monte Carlo standard errors."""

import json
import math
import pickle

import numpy as np
import pytest
from scipy import special

from ole.comparisons import fit
from theory.errors import InputError

SCORES = {"box": 0.75, "Fir, Douglas": 0.5, "yew": 0.49, "pine": 0.0}
GAMES = [
    {"a": a, "b": b, "a_wins": (wins := round(3000 * special.expit(x - y))), "b_wins": 3000 - wins}
    for a, x in SCORES.items()
    for b, y in SCORES.items()
    if x > y
]
NEWCOMER = {"a": "sapling", "b": "pine", "a_wins": 1, "b_wins": 0}


def by_name(result):
    return {item["name"]: item for item in result["items"]}


@pytest.mark.parametrize("method", ["exact", "gaussian"])
def test_a_difference_has_its_closed_form(method):
    games = {"a": ["p"], "b": ["q"], "a_wins": [5050], "b_wins": [4950]}
    (found,) = fit(games, compare="p,q", prior_sd=3, method=method)["differences"]
    assert (found["first"], found["second"]) == ("p", "q")
    assert (found["value"], found["se"]) == pytest.approx((0.02, 0.02), rel=0.07)
    assert (found["low"], found["high"]) == pytest.approx((-0.0192, 0.0592), abs=0.005)
    assert found["p_better"] == pytest.approx(special.ndtr(1), abs=0.03)


@pytest.mark.parametrize("games", [GAMES, [*GAMES, NEWCOMER]])
def test_a_newcomer_changes_no_difference_and_no_lead(games):
    result = fit(games, compare=[("box", "pine"), "Fir, Douglas,yew"])
    far, near = result["differences"]
    assert (far["value"], far["se"]) == pytest.approx((0.75, 0.027), abs=0.004)
    assert near["low"] < 0 < near["high"]
    leads = [by_name(result)[name]["leads"] for name in SCORES]
    assert [lead and lead["name"] for lead in leads] == ["Fir, Douglas", "pine", "pine", None]
    assert (leads[0]["value"], leads[0]["se"]) == pytest.approx((0.25, 0.026), abs=0.004)


@pytest.mark.parametrize("compare", [(2, 1), ("2", "1"), "2,1", [(2, 1)], ["2, 1"]])
def test_ways_to_name_one_pair(compare):
    (found,) = fit({"winner": [1, 2], "loser": [2, 1]}, compare=compare)["differences"]
    assert (found["first"], found["second"]) == ("2", "1")


def test_ranks_are_in_doubt_only_between_close_items():
    ranks = [(item["rank_low"], item["rank_high"]) for item in fit(GAMES)["items"]]
    assert ranks == [(1, 1), (2, 3), (2, 3), (4, 4)]


def test_the_anchor_and_the_elo_scale():
    plain = fit(GAMES, compare="box,pine")
    elo = fit(GAMES, compare="box,pine", anchor="pine", scale="elo")
    box, pine, unit = by_name(elo)["box"], by_name(elo)["pine"], 400 / math.log(10)
    assert [pine[key] for key in ("score", "se", "low", "high")] == [1000, 0, 1000, 1000]
    assert 1 / (1 + 10 ** ((1000 - box["score"]) / 400)) == pytest.approx(
        special.expit(0.75), 0.002
    )
    for key in ("value", "se", "low", "high"):
        assert elo["differences"][0][key] == pytest.approx(unit * plain["differences"][0][key])
    assert box["low"] - 1000 == pytest.approx(elo["differences"][0]["low"])
    assert fit(GAMES, scale="elo").frame["score"].mean() == pytest.approx(1000)


def test_the_result_is_still_plain_data_and_has_more():
    result = pickle.loads(pickle.dumps(fit(GAMES)))
    assert json.loads(json.dumps(result)) == result
    assert result.frame.to_dicts() == result["items"]
    assert result.draws.mean(axis=0) == pytest.approx(result.frame["score"].to_numpy(), abs=0.003)
    assert np.shape(result.draws) == (result["sampler"]["draws"], 4)
    assert repr(result).startswith("<Fit of 4 items to 18,000 comparisons: 'box' 0.3")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"compare": "box,pin"}, "no item 'pin'; did you mean 'pine'"),
        ({"compare": "box"}, "two items as A,B"),
        ({"compare": [7]}, "two items as A,B"),
        ({"compare": "box,box"}, "two different items"),
        ({"anchor": "oak"}, "--anchor: there is no item 'oak'"),
        ({"scale": "glicko"}, "log-odds or elo"),
    ],
)
def test_unknown_names_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        fit(GAMES, **settings)
