"""Hold `ole fit` to reference fits, and replay real judgements to see what `ole next` saves.

Usage: python tests/benchmarks/comparisons_replay.py FOLDER [REPLAYS]
FOLDER holds NAME.csv and its maximum-likelihood fit NAME-fit.csv (name, score, se).

The truth is the fit of the whole file, and every strategy may ask only about pairs that it holds.
Answers are `recorded` (a pair's real judgements, each used once), `recycled` (the same, drawn with
replacement) or `modelled` (drawn from the BTL model at the true scores).
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from ole.comparisons import fit
from ole.comparisons.certificate import PRIOR_SD
from ole.comparisons.energy import Energy
from ole.comparisons.gaussian import laplace
from ole.comparisons.posterior import sample_posterior
from ole.comparisons.precision import Factored
from ole.comparisons.reading import read_tally
from ole.comparisons.tally import Tally
from ole.inference.information import choose_pairs

ROUNDS, RANDOM_EXTRA = 30, 6


def outcomes_by_pair(path, names):
    """For each pair (i < j), the recorded shares of i: 1, ½ or 0."""
    outcomes = {}
    for row in pl.read_csv(path, infer_schema=False).iter_rows(named=True):
        if "loser" in row:
            left, right, share = row["winner"], row["loser"], 1.0
        else:
            left, right = row["left"], row["right"]
            share = {"left": 1.0, "tie": 0.5, "right": 0.0}[row["winner"]]
        i, j = names.index(left), names.index(right)
        outcomes.setdefault((min(i, j), max(i, j)), []).append(share if i < j else 1 - share)
    return outcomes


def replay(names, outcomes, truth, answers, goal, rounds, seed):
    """After each batch (a comparison per item): misordered pairs, the leader's shortfall, cost."""
    generator, size = np.random.default_rng(seed), len(names)
    unused = {pair: list(generator.permutation(shares)) for pair, shares in outcomes.items()}
    allowed = np.zeros((size, size), dtype=bool)
    allowed[tuple(np.transpose(list(outcomes)))] = True
    wins, tally, errors = np.zeros((size, size)), None, []
    for _ in range(rounds):
        if goal == "random" or tally is None:
            batch = generator.permutation(np.argwhere(allowed))[:size]
        else:
            draws = sample_posterior(tally, PRIOR_SD, seed, max_sweeps=32).draws
            batch = [sorted(pair[:2]) for pair in choose_pairs(draws, size, goal, allowed)]
        for i, j in batch:
            if answers == "recorded":
                share = unused[i, j].pop()
                allowed[i, j] = bool(unused[i, j])
            elif answers == "recycled":
                share = generator.choice(outcomes[i, j])
            else:
                share = float(generator.logistic() < truth[i] - truth[j])
            wins[i, j] += share
            wins[j, i] += 1 - share
        tally = Tally.from_wins(names, wins)
        scores = laplace(Energy(tally, PRIOR_SD), Factored).mean.round(9)
        agreement = np.sign((scores[:, None] - scores) * (truth[:, None] - truth))
        misordered = (1 - agreement[np.triu_indices(size, 1)].mean()) / 2
        errors.append((misordered, truth.max() - truth[scores.argmax()], wins.sum()))
    return errors


def saving(chosen, random, measure):
    """The share of comparisons saved in reaching the error of the chosen pairs' last 3 batches."""
    target = chosen.mean(axis=0)[-3:].mean(axis=0)
    smoothed = sliding_window_view(random.mean(axis=0), 3, axis=0).mean(axis=-1)
    reached = np.flatnonzero(smoothed[:, measure] <= target[measure])
    return 1 - target[2] / smoothed[reached[0] if len(reached) else -1, 2], len(reached) > 0


def study(path, reference, replays):
    names = read_tally(path).names
    reference = {row["name"]: row for row in pl.read_csv(reference).iter_rows(named=True)}
    misses = [
        abs(item["score"] - reference[item["name"]]["score"]) / reference[item["name"]]["se"]
        for item in fit(path, prior_sd=PRIOR_SD, cluster="none")["items"]
    ]
    print(f"{path.name}: scores lie within {max(misses):.3f} standard errors of the reference")
    truth = np.array([reference[name]["score"] for name in names])
    outcomes = outcomes_by_pair(path, names)
    for answers in ("recorded", "modelled", "recycled"):
        compare(partial(replay, names, outcomes, truth, answers), answers, replays)


def compare(play, label, replays):
    random = np.array([play("random", ROUNDS * RANDOM_EXTRA, seed) for seed in range(replays)])
    resamples = np.random.default_rng(0).integers(replays, size=(1000, replays))
    for measure, goal in enumerate(("ranking", "best")):
        chosen = np.array([play(goal, ROUNDS, seed) for seed in range(replays)])
        saved, was_reached = saving(chosen, random, measure)
        resampled = [saving(chosen[rows], random[rows], measure)[0] for rows in resamples]
        low, high = np.quantile(resampled, [0.025, 0.975])
        errors = chosen[:, -1, measure].mean(), random[:, ROUNDS - 1, measure].mean()
        print(
            f"  {label}, {goal}: after {chosen[:, -1, 2].mean():.0f} comparisons, error "
            f"{errors[0]:.3f} (random {errors[1]:.3f});"
            f" saves {'' if was_reached else 'over '}{saved:.0%} (95%: {low:.0%} to {high:.0%})",
            flush=True,
        )


if __name__ == "__main__":
    for reference in sorted(Path(sys.argv[1]).glob("*-fit.csv")):
        path = reference.with_name(reference.name.replace("-fit", ""))
        study(path, reference, int(sys.argv[2]) if len(sys.argv) > 2 else 20)
