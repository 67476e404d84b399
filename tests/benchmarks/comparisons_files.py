"""Simulated files of comparisons, with their true scores.

Usage: python tests/benchmarks/comparisons_files.py PATH ITEMS ROWS [PAIRING]
"""

import sys

import numpy as np
import polars as pl
from scipy import special

EFFECTS = {"position": 0.3, "length": 0.001, "ties": -0.7}
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(31)


def uniform(generator, scores, rows):
    left = generator.integers(len(scores), size=rows)
    return left, (left + generator.integers(1, len(scores), size=rows)) % len(scores)


def zipf(generator, scores, rows):
    """Both sides follow Zipf's law, so most items have a few games."""
    weights = 1 / np.arange(1, len(scores) + 1)
    pairs = generator.choice(len(scores), (2, 2 * rows), p=weights / weights.sum())
    return pairs[:, pairs[0] != pairs[1]][:, :rows]


def stars(generator, scores, rows):
    """The same, and the stronger items play more."""
    order = np.argsort(-scores - generator.normal(0, scores.std(), len(scores)))
    return order[zipf(generator, scores, rows)]


def ladder(generator, scores, rows):
    """Items meet only those within two places, or 2.5% of all, in true rank."""
    items = len(scores)
    rank = generator.integers(items, size=rows)
    gap = generator.integers(1, max(items // 40, 3), size=rows)
    pairs = scores.argsort()[[rank, np.where(rank + gap < items, rank + gap, rank - gap)]]
    return generator.permuted(pairs, axis=0)


def divisions(generator, scores, rows, strictness=6.0):
    """Ten, roughly by strength. One row in 140 sets a division against the next."""
    noise = generator.normal(0, scores.std(), len(scores))
    members = np.argsort(strictness * scores + noise).reshape(10, -1)
    home, place = generator.integers(10, size=rows), uniform(generator, members[0], rows)
    away, links = home.copy(), np.arange(9 * max(round(rows / 1260), 1))
    home[links], away[links] = links % 9, links % 9 + 1
    return generator.permuted([members[home, place[0]], members[away, place[1]]], axis=0)


def regions(generator, scores, rows):
    """The same, but drawn by lot, so that they are alike in strength."""
    return divisions(generator, scores, rows, strictness=0.0)


PAIRINGS = {f.__name__: f for f in (uniform, zipf, stars, ladder, divisions, regions)}


def simulate(generator, items, rows, spread=1.0, pairing="uniform", effects=None):
    """With `effects`, each item has a usual length of answer, and ties follow Davidson's model."""
    scores = generator.normal(0, spread, items)
    left, right = PAIRINGS[pairing](generator, scores, rows)
    names = pl.Series([f"model-{k}" for k in range(items)])
    columns = {"left": names[left], "right": names[right]}
    logit, tie = scores[left] - scores[right], -np.inf
    if effects:
        usual = generator.uniform(200, 800, items)
        lengths = (usual[[left, right]] * generator.lognormal(0, 0.4, (2, rows))).round()
        logit += effects["position"] + effects["length"] * (lengths[0] - lengths[1])
        columns |= {"left_length": lengths[0], "right_length": lengths[1]}
        tie = effects["ties"]
    frame = pl.DataFrame(columns | {"winner": winners(generator, logit, tie)})
    seen = np.union1d(left, right)
    return frame, dict(zip(names[seen], scores[seen] - scores[seen].mean(), strict=True))


def winners(generator, logit, tie):
    weights = np.array([logit / 2, -logit / 2, np.full(len(logit), tie)])
    outcome = (weights + generator.gumbel(size=weights.shape)).argmax(axis=0)
    return pl.Series(["left", "right", "tie"])[outcome]


def arena(generator, items, rows, prompts, deviation, tie=-np.inf):
    """Each model is better or worse on each prompt, by a normal effect of that `deviation`.

    The true scores are those that endless battles on ever new prompts would be fitted with.
    """
    scores = generator.normal(size=items)
    left, right = uniform(generator, scores, rows)
    prompt = generator.integers(prompts, size=rows)
    skill = scores[:, None] + generator.normal(0, deviation, (items, prompts))
    winner = winners(generator, skill[left, prompt] - skill[right, prompt], tie)
    frame = pl.DataFrame({"prompt": prompt, "left": left, "right": right, "winner": winner})
    halves = ((scores[:, None] - scores)[..., None] + np.sqrt(2) * deviation * NODES) / 2
    win, _, draw = special.softmax([halves, -halves, np.full(halves.shape, tie)], axis=0)
    points = np.average(win + draw / 2, axis=-1, weights=WEIGHTS).mean(axis=1)
    truth = np.zeros(items)
    for _ in range(500):
        truth += 3 * (points - special.expit(truth[:, None] - truth).mean(axis=1))
    return frame, {str(k): score for k, score in enumerate(truth - truth.mean())}


if __name__ == "__main__":
    path, items, rows, *pairing = sys.argv[1:]
    frame, truth = simulate(np.random.default_rng(0), int(items), int(rows), 1.0, *pairing)
    frame.write_csv(path)
    pl.DataFrame({"name": list(truth), "score": list(truth.values())}).write_csv(f"{path}.truth")
