"""Preferences from a known reward."""

import numpy as np


def labelled(first, second, logits, rng):
    won = (rng.random(len(logits)) < 1 / (1 + np.exp(-logits)))[:, None]
    return {"chosen": np.where(won, first, second), "rejected": np.where(won, second, first)}


def linear_world(dimension, deviation, seed):
    """Returns draw(n): labelled pairs and their true logits, which have this deviation."""
    rng = np.random.default_rng([dimension, int(10 * deviation), seed])
    weights = rng.standard_normal(dimension, dtype=np.float32)
    weights *= deviation / np.linalg.norm(weights) / 2**0.5

    def draw(count):
        first, second = rng.standard_normal((2, count, dimension), dtype=np.float32)
        pairs = labelled(first, second, first @ weights - second @ weights, rng)
        return pairs, pairs["chosen"] @ weights - pairs["rejected"] @ weights

    return draw


def coverage(model, pairs, logits):
    found = model.predict(pairs)
    return np.mean((found.low <= logits) & (logits <= found.high))


class Prompts:
    """Each has six answers. The variance along the k-th axis of their embeddings is k^−decay."""

    def __init__(self, dimension, decay=0, deviation=2, seed=0):
        self.rng = np.random.default_rng([dimension, seed])
        self.spectrum = np.arange(1, dimension + 1) ** (-decay / 2)
        weights = self.rng.standard_normal(dimension)
        self.weights = weights * deviation / np.linalg.norm(weights * self.spectrum) / 2**0.5
        self.tests = self.answers(100, 6)

    def answers(self, *shape):
        return self.rng.standard_normal((*shape, len(self.spectrum))) * self.spectrum

    def teach(self, learner, way, labels):
        """`way` is ask, random, closest or one. The pairs that were told are returned."""
        told, rows = [], self.answers(6)
        for _ in range(labels):
            rows, pair = rows if way == "one" else self.answers(6), (0, 1)
            if way == "ask":
                pair = learner.ask(rows)
            elif way == "closest":
                ranked = learner.scores(rows)
                place = np.diff([row["score"] for row in ranked]).argmax()
                pair = ranked[place]["arm"], ranked[place + 1]["arm"]
            logit = (rows[pair[0]] - rows[pair[1]]) @ self.weights
            pair = pair if logit > self.rng.logistic() else pair[::-1]
            learner.tell(pair, pair[0], rows)
            told.append(rows[list(pair)])
        return dict(zip(("chosen", "rejected"), np.stack(told, axis=1), strict=True))

    def judge(self, means, lows, highs):
        """Given each test answer's score: the coverage, the width, and the regret of the picks."""
        truth = self.tests @ self.weights
        truth -= truth.mean(axis=1, keepdims=True)
        picked = np.take_along_axis(truth, means.argmax(axis=1)[:, None], axis=1)[:, 0]
        covered = (lows <= truth) & (truth <= highs)
        return covered.mean(), (highs - lows).mean(), (truth.max(axis=1) - picked).mean()

    def judge_learner(self, learner):
        rows = [sorted(learner.scores(each), key=lambda row: row["arm"]) for each in self.tests]
        keys = ("score", "low", "high")
        return self.judge(*(np.array([[r[key] for r in each] for each in rows]) for key in keys))

    def judge_model(self, model):
        flat = self.tests.reshape(600, -1)
        found = model.predict({"chosen": flat, "rejected": self.tests.mean(axis=1).repeat(6, 0)})
        return self.judge(*(x.reshape(100, 6) for x in (found.logit, found.low, found.high)))
