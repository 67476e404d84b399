"""Ties, repeated rows and shared prompts.

Each bound lies about four standard deviations or more, over seeds, from its figure's mean: a false
alarm in about 1,000 runs of the file.
"""

import numpy as np
import polars as pl
import pytest

from ole.comparisons import fit
from ole.comparisons.reading import read_tally
from theory.errors import InputError

ITEMS, ROWS = 40, 12_000


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def arena(generator, deviation=0.0, ties=0.0, bias=0.0, prompts=13):
    """Models equal on average, but not on each prompt. The first side gains `bias` on some."""
    prompt, a = generator.integers(prompts, size=ROWS), generator.integers(ITEMS, size=ROWS)
    b = (a + generator.integers(1, ITEMS, size=ROWS)) % ITEMS
    skill = generator.normal(0, deviation, (ITEMS, prompts))
    logit = skill[a, prompt] - skill[b, prompt] + bias * (-1) ** prompt
    winner = np.where(generator.logistic(size=ROWS) < logit, "a", "b")
    winner = np.where(generator.random(ROWS) < ties, "tie", winner)
    return pl.DataFrame({"a": a, "b": b, "winner": winner, "prompt_id": prompt})


def noise(games, **settings):
    """The standard errors, and the scores, which are all noise, in the root mean square."""
    items = fit(games, method="gaussian", **settings).frame
    return (items["se"] ** 2).mean() ** 0.5, items["score"].std()


@pytest.mark.parametrize("ties", ["half", "davidson"])
def test_shared_prompts_widen_intervals_to_the_noise(generator, ties):
    games = arena(generator, deviation=1.0, ties=0.2)
    se, error = noise(games, prior_sd=3, ties=ties)
    assert 0.6 < se / error < 1.7
    assert noise(games, prior_sd=3, ties=ties, cluster="none")[0] < 0.6 * se


def test_prompts_without_effect_cost_little_and_move_no_score(generator):
    games = arena(generator)
    (se, error), (plain, same) = (noise(games, cluster=cluster) for cluster in (None, "none"))
    assert (0.95 < se / plain < 1.25, error) == (True, pytest.approx(same))


def test_judges_who_favour_a_side_widen_that_effect(generator):
    games = arena(generator, bias=0.5, prompts=30).rename({"prompt_id": "judge"})
    (effect,) = fit(games, position=True, method="gaussian")["effects"]
    assert effect["se"] == pytest.approx(0.5 / np.sqrt(30), rel=0.3)


def test_a_judge_who_repeats_a_ranking_counts_about_once(generator):
    ballots = [{"voter": k, "ranking": generator.permutation(6)[: 3 + k % 2]} for k in range(400)]
    once = noise(ballots, prior_sd=3)[0]
    assert noise(ballots * 6, prior_sd=3)[0] == pytest.approx(once, rel=0.2)
    assert noise(ballots * 6, prior_sd=3, cluster="none")[0] < 0.5 * once


def test_repeated_rows_are_noticed_without_a_column(generator):
    games = arena(generator, deviation=1.0, prompts=1).drop("prompt_id")
    once, repeated = (fit(pl.concat([games] * k), compare="0,1", method="gaussian") for k in (1, 5))
    assert (once["dispersion"], repeated["dispersion"]) == (1, pytest.approx(5, rel=0.25))
    assert "as when rows are repeated" in repeated["warnings"][0]
    se = [result["differences"][0]["se"] for result in (once, repeated)]
    assert se[1] == pytest.approx(se[0], rel=0.2)
    assert fit(pl.concat([games] * 5), cluster="none", method="gaussian")["dispersion"] == 1


def test_ties_narrow_the_intervals_of_expected_points():
    """A game gives 1, ½ or 0 points, each with chance ⅓: the variance is 1/6, and not 1/4."""
    games = {"a": ["p"], "b": ["q"], "a_wins": [3000], "b_wins": [3000], "draws": [3000]}
    result = fit(games, compare="p,q", method="gaussian")
    assert result["differences"][0]["se"] == pytest.approx(4 * np.sqrt(1 / 6 / 9000), rel=0.11)
    assert result["odds_of"] == "expected points"
    assert fit(games, ties="davidson")["odds_of"] == "winning a decisive game"
    assert fit(games, prior_sd=3)["dispersion"] == 1


GAMES = {"winner": list("abab"), "loser": list("baba"), "batch": [1, 1, 2, 2]}


@pytest.mark.parametrize(
    ("more", "cluster", "found"),
    [
        (
            {"Question ID": [1, 1, 2, 2], "judgeName": list("xyxy")},
            None,
            ["Question ID", "judgeName"],
        ),
        ({"prompt": [[{"text": "\ud83d"}]] * 2 + ["hi", "hi"]}, None, ["prompt"]),
        ({"prompt": [1, 2, 3, 4], "judge": ["x"] * 4, "prompt_length": [1, 1, 2, 2]}, None, []),
        ({"prompt": ["", "", None, "x"]}, None, []),
        ({"prompt": [1, 1, 2, 2]}, "batch", ["batch"]),
        ({"prompt": [1, 1, 2, 2]}, ["batch,prompt"], ["batch", "prompt"]),
        ({"prompt": [1, 1, 2, 2]}, ["None"], []),
    ],
)
def test_which_columns_are_clusters(more, cluster, found):
    result = fit(GAMES | more, cluster=cluster, method="gaussian")
    assert [name for name in GAMES | more if f"{name!r} (2 values)" in result["read_as"]] == found
    assert list(read_tally(GAMES | more, cluster=cluster).clusters) == found


@pytest.mark.parametrize(
    ("cluster", "message"),
    [("day", "no column 'day'"), ("loser", "another role"), ("site", "one value in all rows")],
)
def test_unfit_clusters_are_refused(cluster, message):
    with pytest.raises(InputError, match=message):
        fit(GAMES | {"site": [0] * 4}, cluster=cluster)
