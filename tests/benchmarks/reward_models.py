"""`RewardModel`: its coverage, its speed beside scikit-learn, and the labels that `next` saves.

    python tests/benchmarks/reward_models.py coverage | speed | labels | llmfao FOLDER

FOLDER holds LLMFAO's llmfao.csv and llmfao-answers.jsonl.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from scipy import stats

from ole import RewardModel

sys.path.append(str(Path(__file__).parents[1] / "rewards"))
from simulated import coverage, linear_world

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
POINT_ESTIMATE = """
import sys, numpy as np
from sklearn.linear_model import LogisticRegression
with np.load(sys.argv[1]) as pairs:
    wins = pairs["chosen"] - pairs["rejected"]
wins[::2] *= -1
LogisticRegression(fit_intercept=False).fit(wins, np.arange(len(wins)) % 2)
"""


def covered():
    for (dimension, pairs), deviation in itertools.product(
        ((16, 2000), (128, 2000), (1024, 3000)), (0.3, 1.5, 5)
    ):
        worlds = (linear_world(dimension, deviation, seed) for seed in range(20))
        shares = [coverage(RewardModel.fit(draw(pairs)[0]), *draw(1000)) for draw in worlds]
        print(f"{dimension} dimensions, deviation {deviation}: {np.mean(shares):.1%}", flush=True)


def speed():
    with tempfile.TemporaryDirectory() as folder:
        file, model = Path(folder, "pairs.npz"), Path(folder, "model")
        make = "np.savez(sys.argv[1], **linear_world(1536, 2, 0)(100_000)[0])"
        script = f"import sys, numpy as np; from simulated import linear_world; {make}"
        subprocess.run([sys.executable, "-c", script, file], cwd=sys.path[-1], check=True)
        commands = {
            "ours": ["from ole.cli import main; main()", "reward", "fit", file, "--out", model],
            "scikit-learn": [POINT_ESTIMATE, file],
        }
        for name, command in commands.items():
            started = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-c", *command]).pid, 0)
            assert status == 0
            print(f"{name}: {time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB")


def rows_of(pairs, rows):
    return {side: embeddings[rows] for side, embeddings in pairs.items()}


def learning_curve(pool, test, batch, batches, seed, actively):
    """Both ways start from the same random batch. A row is labelled once."""
    order, losses = np.random.default_rng(seed).permutation(len(pool["chosen"])), []
    taken, left = order[:batch], order[batch:]
    for _ in range(batches):
        model = RewardModel.fit(rows_of(pool, taken), seed=seed)
        losses.append(model.predict(test).log_loss)
        picks = model.next(rows_of(pool, left), batch) if actively else np.arange(batch)
        taken, left = np.append(taken, left[picks]), np.delete(left, picks)
    return losses


def compare_choices(problems, batch, batches):
    random, chosen = (
        np.array([learning_curve(*p, batch, batches, seed, way) for seed, p in enumerate(problems)])
        for way in (False, True)
    )
    labels, change = batch * np.arange(1, batches + 1), chosen - random
    print(
        "labels:",
        labels,
        "\nrandom:",
        random.mean(0).round(4),
        "\nnext:  ",
        chosen.mean(0).round(4),
    )
    print("standard error of the difference:", stats.sem(change).round(4))
    overall = change[:, 1:].mean(axis=1)
    print(f"next less random, over the curve: {overall.mean():.4f} ± {stats.sem(overall):.4f}")
    if chosen.mean(0).min() <= (goal := random.mean(0)[-1]):
        needed = np.interp(-goal, -np.minimum.accumulate(chosen.mean(0)), labels)
        print(f"next needs {needed:.0f} labels for what {labels[-1]} random ones do")


def simulated_labels():
    for deviation in (1, 3):
        worlds = [linear_world(32, deviation, seed) for seed in range(10)]
        print("deviation", deviation)
        compare_choices([(draw(5000)[0], draw(5000)[0]) for draw in worlds], 100, 10)


def llmfao(folder):
    from sklearn.linear_model import LogisticRegression

    from ole.rewards.embedding import Embedder

    answers = pl.read_ndjson(Path(folder, "llmfao-answers.jsonl"))
    judged = pl.read_csv(Path(folder, "llmfao.csv")).filter(pl.col("winner") != "tie")
    row = {key: n for n, key in enumerate(answers.select("prompt", "model").iter_rows())}
    left, right = (
        np.array([row[key] for key in judged.select("prompt", side).iter_rows()])
        for side in ("model_x", "model_y")
    )
    won, is_test = (judged["winner"] == "left").to_numpy(), (judged["id"] % 5 == 0).to_numpy()
    alone, prompts, embedder = answers["answer"], judged["prompt"].to_numpy(), Embedder(EMBEDDER)
    asked = alone.str.strip_chars() + "\n\n" + answers["prompt_text"].str.strip_chars()
    for name, texts in (("with prompts", asked), ("answers alone", alone)):
        vectors, warning = embedder.embed(texts.to_list(), None)
        sides = np.where(won, left, right), np.where(won, right, left)
        pairs = {"chosen": vectors[sides[0]], "rejected": vectors[sides[1]]}
        train, test = rows_of(pairs, ~is_test), rows_of(pairs, is_test)
        print(f"{name}: {RewardModel.fit(train).predict(test).log_loss:.4f}; {warning}", flush=True)
    print(f"rank 4: {RewardModel.fit(train, rank=4).predict(test).log_loss:.4f}")
    for penalty in (0.09, 2, 100):
        peer = LogisticRegression(C=penalty, fit_intercept=False, max_iter=1000)
        peer.fit((vectors[left] - vectors[right])[~is_test], won[~is_test])
        loss = -peer.predict_log_proba(test["chosen"] - test["rejected"])[:, 1].mean()
        print(f"scikit-learn, C = {penalty}: {loss:.4f}")
    unseen = [
        RewardModel.fit(rows_of(pairs, prompts != p)).predict(rows_of(pairs, prompts == p)).p
        for p in np.unique(prompts)
    ]
    print(f"each of {len(unseen)} prompts held out: {-np.log(np.concatenate(unseen)).mean():.4f}")
    compare_choices([(train, test)] * 20, 250, 8)


if __name__ == "__main__":
    studies = {"coverage": covered, "speed": speed, "labels": simulated_labels, "llmfao": llmfao}
    studies[sys.argv[1]](*sys.argv[2:])
