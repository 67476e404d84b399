"""`Learner` on embeddings, where it keeps the posterior of `RewardModel`."""

import numpy as np
import pytest

import ole
from ole.live import by_head
from theory.errors import InputError

from ..rewards.simulated import Prompts


def figures(learner, rows):
    found = sorted(learner.scores(rows), key=lambda row: row["arm"])
    return np.array([[row[key] for key in ("score", "sd")] for row in found])


@pytest.mark.parametrize("way", ["ask", "random", "closest"])
def test_intervals_cover_whatever_pairs_are_told(way):
    """One learner's coverage is 0.94 ± 0.08, so chance fails this less than once in 1,000."""
    shares = []
    for seed in range(12):
        world, learner = Prompts(24, seed=seed), ole.Learner(dimension=24)
        world.teach(learner, way, 150)
        shares.append(world.judge_learner(learner)[0])
    assert 0.85 < np.mean(shares) < 0.995


@pytest.mark.parametrize("way", ["ask", "closest", "one"])
@pytest.mark.parametrize("arms", [None, 6])
def test_it_knows_what_a_reward_model_of_the_same_labels_does(way, arms):
    world, learner = Prompts(384, decay=1), ole.Learner(arms, dimension=384)
    model = ole.RewardModel.fit(world.teach(learner, way, 140))  # 23 since its last fit
    assert world.judge_learner(learner) == pytest.approx(world.judge_model(model), rel=0.1)
    assert world.judge_model(learner.reward_model()) == pytest.approx(
        world.judge_model(model), rel=1e-3
    )


def test_it_starts_from_a_model_and_is_saved_as_one(tmp_path):
    world = Prompts(40, decay=1)
    earlier = world.teach(ole.Learner(dimension=40), "random", 150)
    learner = ole.Learner(start=(first := ole.RewardModel.fit(earlier)))
    assert world.judge_learner(learner) == pytest.approx(world.judge_model(first), rel=1e-4)
    later = world.teach(learner, "ask", 200)
    learner.reward_model().save(tmp_path / "model")
    model = ole.RewardModel.load(tmp_path / "model")
    whole = ole.RewardModel.fit({side: np.r_[earlier[side], later[side]] for side in later})
    (mean, deviation), expected = (
        each.score(world.tests[:, 0] - world.tests[:, 1]) for each in (model, whole)
    )
    assert model.pairs == 350 and deviation == pytest.approx(expected.deviation, rel=0.2)
    assert np.mean(((mean - expected.mean) / deviation) ** 2) < 0.3**2


def test_a_loaded_learner_continues_exactly_and_its_memory_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(by_head, "WINDOW", 40)
    world, learner = Prompts(5), ole.Learner(dimension=5)
    for labels in (0, 1, 20, 130):
        if labels:
            world.teach(learner, "ask", labels)
        learner.save(tmp_path / "state")
        twins = learner, ole.Learner.load(tmp_path / "state")
        for each in twins:
            Prompts(5, seed=labels).teach(each, "ask", 9)
        assert twins[0].scores(world.tests[0]) == twins[1].scores(world.tests[0])
    assert len(np.load(tmp_path / "state")["won"]) < 80 < learner.reward_model().pairs == 187


def test_any_number_of_candidates_and_dimensions():
    learner, rng = ole.Learner(dimension=4096), np.random.default_rng(0)
    for count in (2, 300, 7, 2, 3, 5, 4):
        rows = rng.standard_normal((count, 4096))
        first, second = learner.ask(candidates=rows)
        learner.tell((first, second), None if count == 5 else first, rows)
        assert first != second and len(learner.scores(rows)) == count
    assert len(set(map(frozenset, learner.ask_batch(6, rows)))) == 6
    assert learner.scores(rows[:1]) == [
        {"arm": 0, "score": 0, "sd": 0, "low": pytest.approx(0), "high": pytest.approx(0)}
    ]


def test_candidates_that_are_equal_teach_nothing():
    learner, same = ole.Learner(dimension=2), np.ones((2, 2))
    before = learner.scores(np.eye(2))
    learner.tell(learner.ask(same), 0, same)
    assert learner.scores(np.eye(2)) == before
    with pytest.raises(InputError, match="no two candidates that differ"):
        learner.reward_model()


@pytest.mark.parametrize("options", [{"baseline": 0}, {"settings": {"pair": "plausible"}}], ids=str)
def test_where_showing_a_worse_answer_costs_it_shows_good_ones(options):
    world, learner = Prompts(8), ole.Learner(dimension=8, horizon=300, **options)
    world.teach(learner, "ask", 300)
    rewards, pairs = world.tests @ world.weights, np.array([learner.ask(x) for x in world.tests])
    assert (rewards.max(axis=1) - rewards[range(100), pairs[:, 0]]).mean() < 0.2  # at random, 1.8


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda learner: learner.ask(), "needs the candidates"),
        (lambda learner: learner.ask(np.ones((1, 2))), "at least 2 candidates"),
        (lambda learner: learner.ask(np.ones((2, 3))), "3 features, not 2"),
        (lambda learner: learner.tell((0, 2), 0, np.eye(2)), "from 0 to 1"),
        (lambda learner: learner.tell((0, 1), 0, [[1, 2], [3, np.nan]]), "NaN"),
        (lambda learner: ole.Learner(), "give the arms, or the dimension"),
        (lambda learner: ole.Learner(dimension=2, settings={"particles": 4}), "no settings but"),
        (lambda learner: ole.Learner(dimension=16_385), "16384"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, cause):
    learner = ole.Learner(dimension=2)
    with pytest.raises(InputError, match=cause):
        mistake(learner)
    assert learner.comparisons == 0


def test_intervals_cover_where_features_have_unlike_units():
    """One learner's coverage is 0.96 ± 0.1, so chance fails this less than once in 1,000."""
    rng, units, held = np.random.default_rng(0), np.geomspace(100, 0.01, 4), []
    for _ in range(24):
        rows = rng.normal(size=(12, 4))
        truth = (rows - rows.mean(axis=0)) @ rng.normal(0, 0.5, 4)
        learner = ole.Learner(12, features=rows * units)
        for _ in range(60):
            first, second = pair = learner.ask()
            learner.tell(pair, pair[int(rng.logistic() > truth[first] - truth[second])])
        held += [row["low"] < truth[row["arm"]] < row["high"] for row in learner.scores()]
    assert np.mean(held) > 0.85
