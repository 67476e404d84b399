"""The ensemble against the truth, an exact posterior, and what its choices should be."""

import numpy as np
import pytest
from scipy import special

from ole import RewardModel
from ole.rewards import posterior, propagation
from ole.rewards.batches import choose_batch

from .simulated import coverage, labelled, linear_world


@pytest.fixture(scope="module")
def world():
    draw = linear_world(8, 2, seed=0)
    pairs = draw(400)[0]
    return draw, pairs, RewardModel.fit(pairs)


@pytest.mark.parametrize("deviation", [0.3, 5])
def test_intervals_cover_and_the_scale_is_learnt(deviation):
    """One data set's coverage deviates by under 0.05, so chance fails this below once in 500."""
    shares, scales = [], []
    for seed in range(10):
        draw = linear_world(24, deviation, seed)
        model = RewardModel.fit(draw(2000)[0], seed=seed)
        shares.append(coverage(model, *draw(300)))
        scales.append(model.prior_scale)
    assert 0.89 < np.mean(shares) < 0.995
    assert np.median(scales) == pytest.approx(deviation, rel=0.3)


def test_one_dimension_has_the_exact_posterior():
    wins = np.array([1.0] * 24 + [-1.0] * 6)[:, None]
    grid, scales = np.linspace(-4, 8, 4001), np.geomspace(0.01, 50, 2000)
    prior = np.exp(-((grid[:, None] / scales) ** 2) / 2) @ (
        np.exp(posterior.scale_prior(scales)) / scales
    )
    density = prior * special.expit(wins * grid).prod(axis=0)
    mean = np.average(grid, weights=density)
    deviation = np.average((grid - mean) ** 2, weights=density) ** 0.5
    found = RewardModel.fit({"chosen": wins / 2, "rejected": -wins / 2}).score(np.array([[1.0]]))
    assert found.mean[0] == pytest.approx(mean, abs=0.05 * deviation)
    assert found.deviation[0] == pytest.approx(deviation, rel=0.05)


@pytest.mark.parametrize(("factor", "shift"), [(1e-6, 0), (1e6, 0), (1, 30)])
def test_the_unit_and_origin_of_embeddings_do_not_matter(factor, shift, world):
    _, pairs, model = world
    moved = {side: factor * rows + shift for side, rows in pairs.items()}
    logits = RewardModel.fit(moved).predict(moved).logit
    assert logits == pytest.approx(model.predict(pairs).logit, abs=0.15)


def test_more_dimensions_than_pairs_leave_the_rest_uncertain():
    axes = np.eye(3, 200)
    model = RewardModel.fit({"chosen": axes[[0] * 60], "rejected": axes[[1] * 60]})
    found = model.predict({"chosen": axes[[0, 2]], "rejected": axes[[1, 1]] * [[1], [0]]})
    assert found.low[0] > 1 and found.low[1] < -1 and found.high[1] > 1


def test_it_takes_8192_dimensions():
    pairs, _ = linear_world(8192, 2, seed=0)(20)
    assert RewardModel.fit(pairs).predict(pairs).log_loss < 0.68


def test_scores_agree_with_predictions_and_grow_less_sure_far_away(world):
    draw, _, model = world
    pairs, _ = draw(50)
    chosen, rejected = (model.score(pairs[side]) for side in pairs)
    found = model.predict(pairs)
    assert chosen.mean - rejected.mean == pytest.approx(found.logit)
    assert found.log_loss == pytest.approx(-np.log(found.p).mean())
    assert (model.score(10 * pairs["chosen"]).deviation > 5 * chosen.deviation).all()


def test_the_adapter_learns_what_a_head_cannot():
    rng = np.random.default_rng(0)

    def draw(count):
        first, second = rng.standard_normal((2, count, 4))
        return labelled(first, second, 3 * (abs(second[:, 0]) - abs(first[:, 0])), rng)

    train, test = draw(600), draw(2000)
    linear, adapted = (RewardModel.fit(train, rank=rank).predict(test).log_loss for rank in (0, 3))
    assert adapted < 0.55 < 0.67 < linear


def test_a_batch_takes_what_speaks_for_many_and_allows_for_overlap():
    near_copies = [[2, 0.01 * n, 0] for n in range(5)]
    factor = np.array([*near_copies, [0, 2, 0], [0, 0, 2.4], [2.1, 0, 0]])
    first, second, third = choose_batch(np.array([0.0] * 7 + [20]), factor * 4, 3)
    assert first < 5 and {second, third} <= {*range(7)}
    assert choose_batch(np.zeros(2), np.diag([1.0, 2]), 2) == [1, 0]
    assert choose_batch(np.zeros(3), np.array([[9, 0], [9.1, 0], [0, 5]]), 2)[1] == 2


def test_chosen_labels_teach_more_than_random_ones():
    """The gain is over five standard errors: a false alarm in 10⁴."""
    gains = []
    for seed in range(12):
        draw = linear_world(16, 3, seed)
        start, pool, (test, logits) = draw(100)[0], draw(2000)[0], draw(500)

        def error(rows):
            pairs = {side: np.r_[start[side], pool[side][rows]] for side in start}  # noqa: B023
            found = RewardModel.fit(pairs).predict(test).p  # noqa: B023
            return np.mean((found - special.expit(logits)) ** 2)  # noqa: B023

        gains.append(error(np.arange(200)) / error(RewardModel.fit(start).next(pool, 200)))
    assert np.log(gains).mean() > 0


def test_a_repeated_pair_comes_last_and_order_within_a_pair_means_nothing(world):
    draw, _, model = world
    pool, _ = draw(30)
    flipped = {"chosen": pool["rejected"], "rejected": pool["chosen"]}
    doubled = {side: np.concatenate([pool[side], flipped[side]]) for side in pool}
    assert model.next(pool, 10) == model.next(flipped, 10)
    assert model.next(doubled, 30) == model.next(pool, 30)
    assert sorted(model.next(doubled, 60)) == list(range(60))


def test_many_rows_may_share_one_leverage(monkeypatch):
    draw = linear_world(16, 3, seed=0)
    pairs, test = draw(2000)[0], draw(100)[0]
    exact = RewardModel.fit(pairs).predict(test)
    monkeypatch.setattr(propagation, "MANY_ROWS", 0)
    quick = RewardModel.fit(pairs).predict(test)
    assert np.abs(np.r_[quick.low - exact.low, quick.high - exact.high]).max() < 0.05


SKEWED = pytest.mark.xfail(strict=True, reason="Gaussians put the low end at 0.755, not 0.959")


@pytest.mark.parametrize(
    ("wins", "losses"), [(1, 0), pytest.param(10, 0, marks=SKEWED), (1000, 0), (59, 1), (200, 100)]
)
def test_votes_on_one_pair_have_nearly_the_exact_interval(wins, losses):
    grid, scales = np.linspace(-100, 100, 20_001), np.geomspace(0.01, 50, 200)
    prior = np.exp(-((grid[:, None] / scales) ** 2) / 2) @ (
        np.exp(posterior.scale_prior(scales)) / scales
    )
    likelihood = special.softmax(wins * special.log_expit(grid) + losses * special.log_expit(-grid))
    exact = grid[
        np.searchsorted(np.cumsum(prior * likelihood) / (prior @ likelihood), [0.025, 0.975])
    ]
    rows = np.repeat([[0.5], [-0.5]], [wins, losses], axis=0)
    found = RewardModel.fit({"chosen": rows, "rejected": -rows}).predict(
        {"chosen": [[1]], "rejected": [[0]]}
    )
    assert found.low[0] == pytest.approx(exact[0], abs=0.2)
    assert found.high[0] == pytest.approx(exact[1], rel=0.25)


def test_a_pair_that_fills_half_the_pool_gets_half_the_batch():
    rows = np.random.default_rng(0).standard_normal((100, 8))
    rows[50:] = np.resize([0.1, -0.1], (50, 1)) * rows[50]
    assert sum(row >= 50 for row in choose_batch(np.zeros(100), rows, 20)) == 10
