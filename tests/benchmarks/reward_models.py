"""`RewardModel`: its coverage, its speed beside scikit-learn, and the labels that `next` saves.

    python tests/benchmarks/reward_models.py coverage | speed | labels | faults
    python tests/benchmarks/reward_models.py llmfao FOLDER | llmfao-labels FOLDER [SEEDS]

FOLDER holds LLMFAO's llmfao.csv and llmfao-answers.jsonl. Their embeddings are kept in the folder
for temporary files. With an earlier version on PYTHONPATH, that one is measured.
"""

import hashlib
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
from ole.rewards.embedding import Embedder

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
            wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
            print(f"{name}: {wall:.1f} s, {cpu:.1f} CPU s, {usage.ru_maxrss / 1e6:.2f} GB")


def faults():
    """Each data set is fitted as it is, and with the fault."""
    rng = np.random.default_rng(0)

    def counted(pairs):
        return {side: np.c_[rows, rng.normal(300, 150, len(rows))] for side, rows in pairs.items()}

    def outlying(pairs):
        return pairs | {"chosen": np.r_[-1e3 * pairs["chosen"][:1], pairs["chosen"][1:]]}

    def tripled(pairs):
        return {side: rows.repeat(3, axis=0) for side, rows in pairs.items()}

    def figures(pairs, test, logits):
        model = RewardModel.fit(pairs)
        return 100 * coverage(model, test, logits), model.predict(test).log_loss

    for fault, dimension, count in ((counted, 32, 1000), (outlying, 32, 1000), (tripled, 384, 200)):
        found = []
        for seed in range(20):
            draw = linear_world(dimension, 1.5, seed)
            pairs, (test, logits) = draw(count)[0], draw(1000)
            spoilt = fault(pairs), counted(test) if fault is counted else test
            found.append(figures(pairs, test, logits) + figures(*spoilt, logits))
        told = "{:.1f}%, log-loss {:.3f}; with the fault {:.1f}%, {:.3f}"
        print(f"{fault.__name__}:", told.format(*np.mean(found, axis=0)), flush=True)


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


def embedded(texts):
    name = hashlib.sha256(repr([EMBEDDER, texts]).encode()).hexdigest()[:16]
    if not (kept := Path(tempfile.gettempdir(), f"embeddings-{name}.npy")).exists():
        np.save(kept, Embedder(EMBEDDER).embed(texts, None)[0])
    return np.load(kept)


def read_llmfao(folder, with_prompts=False):
    """The pairs without ties, and the fold (of five) and the prompt of each."""
    answers = pl.read_ndjson(Path(folder, "llmfao-answers.jsonl"))
    judged = pl.read_csv(Path(folder, "llmfao.csv")).filter(pl.col("winner") != "tie")
    row = {key: n for n, key in enumerate(answers.select("prompt", "model").iter_rows())}
    left, right = (
        np.array([row[key] for key in judged.select("prompt", side).iter_rows()])
        for side in ("model_x", "model_y")
    )
    texts, won = answers["answer"], (judged["winner"] == "left").to_numpy()
    if with_prompts:
        texts = texts.str.strip_chars() + "\n\n" + answers["prompt_text"].str.strip_chars()
    vectors = embedded(texts.to_list())
    sides = np.where(won, left, right), np.where(won, right, left)
    pairs = {"chosen": vectors[sides[0]], "rejected": vectors[sides[1]]}
    return pairs, judged["id"].to_numpy() % 5, judged["prompt"].to_numpy()


def llmfao(folder):
    from sklearn.linear_model import LogisticRegression

    for name, with_prompts in (("with prompts", True), ("answers alone", False)):
        pairs, folds, prompts = read_llmfao(folder, with_prompts)
        train, test = rows_of(pairs, folds != 0), rows_of(pairs, folds == 0)
        print(f"{name}: {RewardModel.fit(train).predict(test).log_loss:.4f}", flush=True)
    signs = np.resize([1, -1], len(train["chosen"]))
    for penalty in (0.09, 2, 100):
        peer = LogisticRegression(C=penalty, fit_intercept=False, max_iter=1000)
        peer.fit((train["chosen"] - train["rejected"]) * signs[:, None], signs)
        loss = -peer.predict_log_proba(test["chosen"] - test["rejected"])[:, 1].mean()
        print(f"scikit-learn, C = {penalty}: {loss:.4f}")
    unseen = [
        RewardModel.fit(rows_of(pairs, prompts != p)).predict(rows_of(pairs, prompts == p)).p
        for p in np.unique(prompts)
    ]
    print(f"each of {len(unseen)} prompts held out: {-np.log(np.concatenate(unseen)).mean():.4f}")
    print(f"rank 4: {RewardModel.fit(train, rank=4).predict(test).log_loss:.4f}")


def llmfao_labels(folder, seeds=10):
    """The seeds take turns over the folds, so that the errors allow for the test set's own luck."""
    pairs, folds, _ = read_llmfao(folder)
    splits = [(rows_of(pairs, folds != fold), rows_of(pairs, folds == fold)) for fold in range(5)]
    compare_choices([splits[seed % 5] for seed in range(int(seeds))], 250, 8)


STUDIES = {
    "coverage": covered,
    "speed": speed,
    "labels": simulated_labels,
    "faults": faults,
    "llmfao": llmfao,
    "llmfao-labels": llmfao_labels,
}

if __name__ == "__main__":
    STUDIES[sys.argv[1]](*sys.argv[2:])
