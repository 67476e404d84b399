"""How often the 95% intervals of `ole fit` cover the truth, on simulated files.

Usage: python tests/benchmarks/comparisons_coverage.py [STUDY[=FILES] ...]
The studies are leagues, arenas, effects, best and large. Without a name, all but the last run.
Each line sets the default beside a fixed prior of sd 3 with independent rows.
"""

import sys
from functools import partial

import numpy as np
import polars as pl
from comparisons_files import EFFECTS, arena, simulate

from ole.comparisons import fit

FILES = 20
FIXED = {"prior_sd": 3, "cluster": "none", "method": "gaussian"}


def generators(files):
    return np.random.default_rng(0).spawn(files)


def measure(result, truth):
    """Coverage of scores and of ranks, the root-mean-square error, and the intervals' width."""
    found = result.frame
    score, low, high, first, last = (
        found[key].to_numpy() for key in ("score", "low", "high", "rank_low", "rank_high")
    )
    true = np.array([truth[name] for name in found["name"]])
    ranks = 1 + (-true).argsort().argsort()
    return (
        np.mean((low <= true) & (true <= high)),
        np.mean((first <= ranks) & (ranks <= last)),
        np.sqrt(np.mean((score - true) ** 2)),
        np.mean(high - low),
        result["converged"],
    )


def study(label, make, files):
    figures = []
    for generator in generators(files):
        frame, truth = make(generator)
        figures.append([measure(fit(frame, **settings), truth) for settings in ({}, FIXED)])
    (covered, ranks, error, width, converged), fixed = np.mean(figures, axis=0)
    doubt = np.std(figures, axis=0, ddof=1)[0, 0] / np.sqrt(files)
    print(
        f"{label}: covers {covered:.1%} ± {doubt:.1%}, ranks {ranks:.0%}, error {error:.3f}, "
        f"width {width:.3f}, converged {converged:.0%}; "
        f"fixed: covers {fixed[0]:.0%}, error {fixed[2]:.3f}, width {fixed[3]:.3f}",
        flush=True,
    )


def league(pairing, items, rows, spread, files):
    make = partial(simulate, items=items, rows=rows, spread=spread, pairing=pairing)
    study(f"{pairing}, {items:,} items, {rows:,} rows, sd {spread}", make, files)


def leagues(files=FILES):
    for setting in [
        ("uniform", 8, 160, 1), ("uniform", 40, 120, 0.3), ("uniform", 40, 120, 4),
        ("uniform", 300, 900, 0.3), ("uniform", 300, 900, 1), ("uniform", 300, 900, 4),
        ("uniform", 30, 900, 2), ("zipf", 1000, 3000, 1), ("stars", 1000, 3000, 1),
        ("ladder", 40, 800, 1), ("ladder", 200, 600, 1), ("ladder", 200, 4000, 1),
        ("ladder", 200, 4000, 3), ("ladder", 3000, 30_000, 1),
        ("divisions", 40, 400, 2), ("divisions", 200, 3800, 0.5), ("divisions", 200, 3800, 1),
        ("divisions", 200, 3800, 2), ("divisions", 200, 3800, 4), ("divisions", 3000, 30_000, 2),
        ("regions", 200, 3800, 1),
    ]:  # fmt: skip
        league(*setting, files)


def large(files=FILES):
    for pairing, spread in (("ladder", 1), ("divisions", 2)):
        league(pairing, 30_000, 300_000, spread, files)


def repeated(generator):
    frame, truth = simulate(generator, 100, 2000)
    return pl.concat([frame] * 5), truth


def arenas(files=FILES):
    for prompts, deviation in [(80, 1), (13, 1), (80, 0), (13, 0)]:
        make = partial(arena, items=30, rows=20_000, prompts=prompts, deviation=deviation)
        study(f"{prompts} prompts with effects of sd {deviation}", make, files)
    with_ties = partial(arena, items=30, rows=20_000, prompts=1, deviation=0, tie=0.2)
    study("a third ties", with_ties, files)
    study("each row five times", repeated, files)


def effects(files=60, items=200, rows=6000):
    """Position, length and Davidson's ties, in the data and in the fit."""
    terms = {"position": True, "covariates": "length", "ties": "davidson"}
    for settings in ({}, FIXED):
        covered, ratios = [], []
        for generator in generators(files):
            frame, _ = simulate(generator, items, rows, effects=EFFECTS)
            found = fit(frame, **terms, **settings)["effects"]
            covered.append([e["low"] <= EFFECTS[e["name"]] <= e["high"] for e in found])
            ratios.append([e["value"] / EFFECTS[e["name"]] for e in found])
        doubts = np.std(ratios, axis=0, ddof=1) / np.sqrt(files)
        for row in zip(EFFECTS, np.mean(covered, 0), np.mean(ratios, 0), doubts, strict=True):
            print("{} {}: covers {:.0%}, size ×{:.3f} ± {:.3f}".format(settings, *row), flush=True)


def best(files=100):
    """The chances of being best, added up by kind of item, beside how often such an item was."""
    for settings in ({}, FIXED):
        frames = []
        for generator in generators(files):
            frame, truth = simulate(generator, 600, 3000, pairing="zipf")
            found = fit(frame, **settings).frame
            frames.append(found.with_columns(is_best=pl.col("name") == max(truth, key=truth.get)))
        items, chance = pl.concat(frames), pl.col("p_best")
        for label, kind in {
            "3 games or fewer": pl.col("comparisons") <= 3,
            "chance below 2%": chance < 0.02,
            "chance of 2% to 10%": chance.is_between(0.02, 0.1),
            "chance above 10%": chance > 0.1,
        }.items():
            said, were = items.filter(kind).select(chance.sum(), pl.sum("is_best")).row(0)
            print(f"{settings} {label}: {said:.1f} expected, and {were} were", flush=True)


if __name__ == "__main__":
    studies = {study.__name__: study for study in (leagues, arenas, effects, best, large)}
    for wish in sys.argv[1:] or list(studies)[:-1]:
        name, *files = wish.split("=")
        studies[name](*map(int, files))
