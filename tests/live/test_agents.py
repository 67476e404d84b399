"""`Learner`: ask, tell, save and load."""

import json

import numpy as np
import pytest

import ole
from theory.errors import InputError

STRENGTH = {"plain": 0.0, "witty": 1.5, "terse": 0.3}


def judge(learner, rounds, seed=0, strength=STRENGTH):
    asked = []
    for noise in np.random.default_rng(seed).logistic(size=rounds):
        first, second = pair = learner.ask()
        learner.tell(pair, first if strength[first] - strength[second] > noise else second)
        asked.append(pair)
    return asked


def test_it_finds_the_best_arm_without_asking_idle_questions():
    learner = ole.Learner(list(STRENGTH))
    assert all(first != second for first, second in judge(learner, 400))
    best = learner.scores()[0]
    assert best["arm"] == "witty" and 0 < best["sd"] < 0.15


def test_intervals_hold_scores_far_apart():
    """The share held is 0.96 ± 0.014, so chance fails this less than once in 1,000."""
    truth, held, highest = dict(zip(STRENGTH, (-2.5, 2.5, 0), strict=True)), [], []
    for seed in range(80):
        learner = ole.Learner(list(STRENGTH), seed=seed)
        judge(learner, 150, seed, truth)
        held += [row["low"] < truth[row["arm"]] < row["high"] for row in learner.scores()]
        highest.append(learner.scores()[0]["high"])
    assert np.mean(held) >= 0.9 and np.median(highest) < 4.5


@pytest.mark.parametrize("options", [{}, {"baseline": "d"}, {"features": np.eye(4, 2)}], ids=str)
def test_it_asks_only_about_the_arms_now_available(options):
    learner = ole.Learner(list("abcd"), **options)
    for _ in range(30):
        learner.tell(("a", "d"), "a")
    allowed = {"b", "c", options.get("baseline")}
    for pair in [learner.ask(["b", "c"]), *learner.ask_batch(3, candidates=["c", "b"])]:
        assert set(pair) <= allowed
    scores = learner.scores(["d", "a"])
    assert [row["arm"] for row in scores] == ["a", "d"]
    assert scores[0]["score"] == pytest.approx(-scores[1]["score"])
    with pytest.raises(InputError, match="unknown arm 'e'"):
        learner.ask(["a", "e"])


@pytest.mark.parametrize("options", [{}, {"agent": "thompson", "baseline": "terse"}], ids=str)
def test_a_loaded_learner_continues_exactly(tmp_path, options):
    learner = ole.Learner(list(STRENGTH), **options)
    judge(learner, 30)
    learner.save(tmp_path / "state")
    assert judge(ole.Learner.load(tmp_path / "state"), 60, 1) == judge(learner, 60, 1)


def test_a_pair_may_come_back_in_either_order():
    learners = [ole.Learner(list(STRENGTH), baseline="plain") for _ in range(2)]
    learners[0].tell(("witty", "plain"), "witty")
    learners[1].tell(("plain", "witty"), "witty")
    assert learners[0].scores() == learners[1].scores()
    with pytest.raises(InputError, match="must hold the baseline"):
        learners[0].tell(("witty", "terse"), None)


def test_contexts_and_a_model_of_ones_own(tmp_path):
    model = ole.custom_model(lambda w, context, action: w * context[action, 0], 0.0)
    learner = ole.Learner(2, dimension=1, settings={"model": model, "buffer": 64})
    for _ in range(50):
        learner.tell((0, 1), 0, [[1], [0]])
    learner.save(tmp_path / "state")
    assert ole.Learner.load(tmp_path / "state", model).scores([[0], [1]])[0]["arm"] == 1
    with pytest.raises(InputError, match="model"):
        ole.Learner.load(tmp_path / "state")
    for context in (None, [[1], [np.nan]], [[1], [1, 2]], [[1, 2], [3, 4]]):
        with pytest.raises(InputError, match="context"):
            learner.ask(context)


def test_mistakes_change_nothing():
    learner = ole.Learner(list(STRENGTH))
    before = learner.scores()
    with pytest.raises(InputError, match="nearest is 'witty'"):
        learner.tell(("plain", "wity"), "plain")
    with pytest.raises(InputError, match="not in the pair"):
        learner.tell(("plain", "witty"), "terse")
    assert (learner.scores(), learner.comparisons) == (before, 0)


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "state.npz"
    ole.Learner(3).save(path)
    for content in (path.read_bytes()[:200], b""):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a whole"):
            ole.Learner.load(path)
    np.savez(path, header=json.dumps({"kind": "saved learner", "format_version": 4}))
    with pytest.raises(InputError, match="has format 4"):
        ole.Learner.load(path)
    np.savez(path, header=np.array({"format": 1}))  # needs pickle
    with pytest.raises(InputError, match="damaged"):
        ole.Learner.load(path)


def test_a_batch_spreads_over_what_is_least_known():
    learner = ole.Learner(6)
    for _ in range(150):
        for pair in [(0, 1), (1, 2)]:
            learner.tell(pair, None)
    batch = learner.ask_batch(np.int64(3))
    assert len(set(map(frozenset, batch))) == 3 and all(max(pair) > 2 for pair in batch)
    assert len(set(map(frozenset, learner.ask_batch(40)))) == 15
    against = ole.Learner(4, baseline=2).ask_batch(7)
    assert len(against) == 7 and set(against) == {(0, 2), (1, 2), (3, 2)}
    with pytest.raises(InputError, match="size of a batch must be a whole number from 1"):
        learner.ask_batch(0)
