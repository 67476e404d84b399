import itertools
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from ole.rollouts import RolloutFilter
from ole.rollouts.filter import kept_count
from ole.rollouts.inputs import sibling_pairs
from ole.rollouts.particles import PreferenceParticles
from theory.errors import InputError


def batch(seed=0, groups=10, width=6):
    rng = np.random.default_rng(seed)
    ids = np.arange(groups).repeat(4)
    return rng.standard_normal((len(ids), width)), rng.integers(2, size=len(ids)), ids


def test_scores_are_the_entropy_drop_of_equation_d4_before_the_batch_is_learnt():
    select = RolloutFilter()
    select(*batch(1))
    particles = select._ensemble.particles / select._unit
    features, rewards, groups = batch(2)
    selection = select(features, rewards, groups)
    for i in range(len(groups)):
        siblings = [j for j in np.flatnonzero(groups == groups[i]) if j != i]
        logits = (features[i] - features[siblings]) @ particles
        wins = special.expit(logits)
        gains = stats.bernoulli.entropy(wins.mean(1)) - stats.bernoulli.entropy(wins).mean(1)
        assert selection.information[i] == pytest.approx(gains.mean())
        assert selection.score[i] == pytest.approx(gains[rewards[siblings] != rewards[i]].sum() / 3)
        assert selection.variance[i] == pytest.approx(logits.var(1).mean())


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 7), min_size=9, max_size=40), st.integers(1, 100), st.integers(0, 99)
)
def test_the_mask_keeps_the_best_share_of_any_grouping(groups, percent, seed):
    rng, groups = np.random.default_rng(seed), np.array(groups)
    rewards = rng.integers(2, size=len(groups))
    result = RolloutFilter(percent / 100)(rng.standard_normal((len(groups), 3)), rewards, groups)
    assert result.alone.tolist() == [np.sum(groups == g) == 1 for g in groups]
    assert (result.tied | result.alone).tolist() == [
        np.ptp(rewards[groups == g]) == 0 for g in groups
    ]
    assert result.keep[result.alone].all()
    kept = result.keep & ~result.alone
    assert kept.sum() == math.ceil(Fraction(percent, 100) * int((~result.alone).sum()))
    assert (result.score[~result.keep] <= result.score[kept].min()).all()
    assert (result.information <= result.variance / 8 + 1e-12).all()
    pairs = itertools.combinations(range(len(groups)), 2)
    assert sorted(zip(*sibling_pairs(groups), strict=True)) == [
        (i, j) for i, j in pairs if groups[i] == groups[j]
    ]


def test_rounding_never_keeps_one_too_many():
    assert [kept_count(25, 0.28), kept_count(64, 0.8), kept_count(5, 1e-9)] == [7, 52, 1]


def test_rollouts_of_an_unexplored_kind_are_kept_before_familiar_ones():
    select = RolloutFilter(0.5)
    groups, rewards = np.arange(20).repeat(2), np.tile([1, 0], 20)
    familiar, new = np.outer(rewards, [1, 0]), np.outer(rewards, [0, 1])
    for _ in range(10):
        select(familiar, rewards, groups)
    mixed = np.where(groups[:, None] < 10, familiar, new)
    assert (select(mixed, rewards, groups).keep == (groups >= 10)).all()


def test_particles_have_the_moments_of_the_exact_posterior():
    # Each tolerance is over 5 standard errors of 20,000 particles: false alarms below 1e-5.
    wins = np.array([[1.0]] * 9 + [[-1.0]] * 3)
    ensemble = PreferenceParticles(1, 20_000, 12, np.random.default_rng(0))
    ensemble.learn(-np.ones((12, 1)))  # pushed out of the memory by what follows
    for _ in range(3):
        ensemble.learn(wins)
    grid = np.linspace(-6, 6, 2001)
    density = special.softmax(special.log_expit(wins * grid).sum(0) - grid**2 / 2)
    mean = density @ grid
    assert ensemble.particles.mean() == pytest.approx(mean, abs=0.03)
    assert ensemble.particles.std() == pytest.approx(
        np.sqrt(density @ (grid - mean) ** 2), abs=0.02
    )


def test_equal_rewards_are_flagged_and_ranked_by_uncertainty():
    features, _, groups = batch()
    result = RolloutFilter()(features, np.ones(40), groups)
    assert result.tied.all() and not result.score.any() and result.keep.sum() == 32
    assert result.information[~result.keep].max() < result.information[result.keep].min()


def test_identical_rollouts_are_dropped_at_random_and_not_by_position():
    # A given rollout escapes 100 fair draws with probability 0.8^100: false alarms below 1e-8.
    select = RolloutFilter()
    masks = [select(np.ones((20, 2)), np.ones(20), np.arange(20) // 4).keep for _ in range(100)]
    assert not np.all(masks, axis=0).any()


def test_features_of_the_prompt_alone_are_refused():
    features, rewards, groups = batch()
    with pytest.raises(InputError, match="not only its prompt"):
        RolloutFilter()(features[groups], rewards, groups)


def test_warmup_keeps_everything_and_still_learns():
    warm, cold = RolloutFilter(warmup_steps=2), RolloutFilter(1.0)
    results = [warm(*batch(seed)) for seed in range(3)]
    assert [(r.warming_up, r.keep.sum()) for r in results] == [(True, 40), (True, 40), (False, 32)]
    assert results[2].variance.mean() < 0.7 * cold(*batch(2)).variance.mean()


def test_units_offsets_and_the_form_of_ids_do_not_matter():
    plain, other = RolloutFilter(), RolloutFilter()
    for seed in range(3):
        features, rewards, groups = batch(seed)
        ids = np.array([f"prompt {g}" for g in groups], dtype=object)
        result = other((1000 * features + 7).tolist(), 5 * rewards - 2, ids)
        assert (result.keep == plain(features, rewards, groups).keep).all()


FEATURES, REWARDS, GROUPS = batch()
THIRD = np.arange(40) == 3
BAD = {
    r"rewards\[3\] is nan": (FEATURES, np.where(THIRD, np.nan, REWARDS), GROUPS),
    r"features\[3, 0\] is inf": (np.where(THIRD[:, None], np.inf, FEATURES), REWARDS, GROUPS),
    r"groups\[3\] is nan": (FEATURES, REWARDS, np.where(THIRD, np.nan, GROUPS)),
    "at most 1e": (FEATURES * 1e200, REWARDS, GROUPS),
    "all integers or all strings": (FEATURES, REWARDS, np.where(THIRD, None, GROUPS)),
    "every group has one rollout": (FEATURES, REWARDS, np.arange(40)),
    "39 rewards": (FEATURES, REWARDS[1:], GROUPS),
    "must have shape": (FEATURES, REWARDS.reshape(10, 4), GROUPS),
    "rectangular": ([[1, 2], [3]], [0, 1], [0, 0]),
    "empty": ([], [], []),
    "cannot hold": (FEATURES, REWARDS.astype(str), GROUPS),
    "masked": (FEATURES, np.ma.masked_array(REWARDS, THIRD), GROUPS),
    "from 6 features, not 5": (FEATURES[:, 1:], REWARDS, GROUPS),
    "normalise them": (FEATURES * 1e9, REWARDS, GROUPS),
    "project them down": (np.zeros((2, 5000)), [0, 1], [0, 0]),
    "pairs of rollouts": (np.zeros((800, 6)), np.zeros(800), np.zeros(800)),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_batch_is_refused_by_name_and_leaves_no_trace(message):
    select, twin = RolloutFilter(), RolloutFilter()
    select(*batch(1)), twin(*batch(1))
    with pytest.raises(InputError, match=message):
        select(*BAD[message])
    assert (select(*batch(2)).score == twin(*batch(2)).score).all()


@pytest.mark.parametrize(
    ("name", "value"),
    [("threshold", v) for v in (0, 80, math.nan, "0.8")]
    + [("particles", 1), ("memory", 10**9), ("warmup_steps", 2.5), ("seed", -1)],
)
def test_bad_settings_are_refused(name, value):
    with pytest.raises(InputError, match=name):
        RolloutFilter(**{name: value})


def test_the_filter_never_imports_jax():
    script = (
        "import sys; from ole.rollouts import RolloutFilter;"
        "RolloutFilter()([[0], [1]], [0, 1], [0, 0]); assert 'jax' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("before", [0, 3])
def test_a_restored_filter_selects_as_the_saved_one(before, tmp_path):
    rng = np.random.default_rng(0)
    batches = [(rng.normal(size=(16, 5)), rng.random(16), np.arange(16) // 4) for _ in range(6)]
    saved, restored = RolloutFilter(warmup_steps=1), RolloutFilter(seed=9)
    for batch in batches[:before]:
        saved(*batch)
    saved.save(tmp_path / "state")
    restored.restore(tmp_path / "state")
    for batch in batches[before:]:
        expected, found = saved(*batch), restored(*batch)
        assert np.array_equal(expected.score, found.score) and (expected.keep == found.keep).all()
