"""What real embeddings and labels bring: odd columns, odd rows and repeats."""

import numpy as np
import pytest
from scipy import special

from ole import RewardModel

from .simulated import coverage, labelled, linear_world


@pytest.mark.parametrize("sizes", [[150], [1e6], [150, 700, 40]], ids=str)
def test_large_columns_leave_the_fit_as_it_was(sizes):
    """A column that says nothing costs χ²/2,000 in expected log-loss: a false alarm in 10⁴."""
    changes, rng = [], np.random.default_rng(0)

    def widened(pairs):
        extra = rng.normal(2, 1, (2, 1000, len(sizes))) * sizes
        return {side: np.c_[pairs[side], x] for side, x in zip(pairs, extra, strict=True)}

    def figures(pairs, test, logits):
        model = RewardModel.fit(pairs)
        p, truth = model.predict(test).p, special.expit(logits)
        loss = -np.mean(truth * np.log(p) + (1 - truth) * np.log1p(-p))
        return np.array([loss, coverage(model, test, logits)])

    for seed in range(8):
        draw = linear_world(32, 1.5, seed)
        pairs, (test, logits) = draw(1000)[0], draw(1000)
        changes.append(
            figures(widened(pairs), widened(test), logits) - figures(pairs, test, logits)
        )
    loss, covered = np.mean(changes, axis=0)
    assert loss < 0.005 and covered > -0.03


def test_a_large_column_that_matters_is_learnt():
    rng = np.random.default_rng(0)
    first, second = rng.standard_normal((2, 1000, 64)) * np.r_[150, np.full(63, 0.1)]
    model = RewardModel.fit(labelled(first, second, (first - second)[:, 0] / 150, rng))
    mean, deviation = model.score(model.belief.scaling.centre + 150 * np.eye(1, 64))
    assert abs(mean[0] - 1) < 4 * deviation[0] < 0.5


@pytest.mark.parametrize("columns", [slice(None), 0], ids=["row", "cell"])
def test_an_outlying_row_leaves_the_fit_as_it_was(columns):
    draw = linear_world(32, 1.5, seed=0)
    pairs, test = draw(1000)[0], draw(200)[0]
    plain = RewardModel.fit(pairs)
    pairs["chosen"][7, columns] *= -1e6
    spoilt = RewardModel.fit(pairs)
    assert spoilt.predict(test).low == pytest.approx(plain.predict(test).low, abs=0.25)
    deviations = [model.score(test["chosen"]).deviation for model in (spoilt, plain)]
    assert deviations[0] == pytest.approx(deviations[1], rel=0.1)


@pytest.mark.parametrize(("copied", "flipped"), [(200, 0), (200, 2), (30, 0)])
def test_copies_of_pairs_count_once(copied, flipped):
    draw, rng = linear_world(384, 1.5, seed=0), np.random.default_rng(0)
    pairs, test = draw(200)[0], draw(1000)[0]
    rows = np.r_[np.arange(200), np.arange(copied).repeat(2)]
    sides = np.stack([pairs["chosen"][rows], pairs["rejected"][rows]])
    sides *= 1 + 1e-7 * rng.standard_normal(sides.shape)  # as embedding a text again does
    sides[:, :flipped] = sides[::-1, :flipped].copy()
    repeated = RewardModel.fit(dict(zip(pairs, sides, strict=True))).predict(test).log_loss
    assert repeated == pytest.approx(RewardModel.fit(pairs).predict(test).log_loss, abs=0.003)


@pytest.mark.parametrize("pairs", [1, 100])
def test_independent_votes_narrow_the_intervals(pairs):
    rng, widths = np.random.default_rng(0), []
    first, second = rng.standard_normal((2, pairs, 384))
    logits = (first - second)[:, 0]
    for votes in (4, 16, 64):
        repeated = (x.repeat(votes, axis=0) for x in (first, second, logits))
        found = RewardModel.fit(labelled(*repeated, rng)).predict(
            {"chosen": first, "rejected": second}
        )
        widths.append(np.mean(found.high - found.low))
    exact = np.mean(2 * 1.96 * 2 * np.cosh(logits / 2) / 8)  # of 64 votes, with no prior
    assert widths[0] > widths[1] > widths[2] == pytest.approx(exact, rel=0.2)
