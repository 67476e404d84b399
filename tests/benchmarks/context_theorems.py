"""The theorems with contexts beside the runs: `python tests/benchmarks/context_theorems.py PART`.

Parts: bounds, speed, conjecture. Each prints a Markdown table; regret is mean ± standard error.
"""

import sys
import time

import jax
import numpy as np
from scipy.special import logsumexp

import ole
from theory import context_bounds as bounds

DIMENSION, PULL, PENALTY, RUNS = 2, 2, 1.0, 4
WORLD = ole.make_environment("linear", dimension=DIMENSION, contexts=16, baseline=0)


def regret(horizon, runs=RUNS, **given):
    result = ole.simulate(WORLD, "ole-proved", horizon=horizon, runs=runs, **given)
    played = result.agents["ole-proved"]
    assert not (played.diverged or played.unmet_hypothesis)
    return f"{played.regret_mean:,.0f} ± {played.regret_se:,.0f}"


def table(horizons, rows):
    print(f"| | {' | '.join(f'T = {horizon:,}' for horizon in horizons)} |")
    print("|---|" + "---:|" * len(horizons))
    for name, cell in rows.items():
        cells = (x if isinstance(x, str) else f"{x:,.0f}" for x in map(cell, horizons))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def beside_the_bounds():
    gaps = np.asarray(jax.vmap(WORLD.arm_gaps)(WORLD.contexts), float)
    best = PENALTY * logsumexp(-gaps / PENALTY, axis=1, b=1 / WORLD.arms).mean()
    rows = {
        "Uniform play": lambda t: t * gaps.mean(),
        "Bound": lambda t: bounds.linear_gap_free_bound(DIMENSION, t, PULL),
        "`ole-proved`": regret,
        "With the penalty 1: uniform play": lambda t: t * (best + gaps.mean()),
        "With the penalty 1: bound": lambda t: bounds.linear_penalised_bound(
            DIMENSION, t, PULL, PENALTY
        ),
        "With the penalty 1: `ole-proved`": lambda t: regret(t, kl_penalty=PENALTY),
    }
    table((10**4, 10**5, 10**6), rows)


def speed():
    """Of 10⁶ rounds, with compilation."""
    print("| Runs | Wall seconds | CPU seconds |\n|---:|---:|---:|")
    for runs in map(int, sys.argv[2:] or (1, 8)):
        wall, cpu = time.perf_counter(), time.process_time()
        ole.simulate(WORLD, "ole-proved", horizon=10**6, runs=runs)
        print(f"| {runs} | {time.perf_counter() - wall:.0f} | {time.process_time() - cpu:.0f} |")


def conjecture():
    variants = {
        "As proved": {},
        "One step a round": {"drift_steps": 1},
        "One step, and Gaussian noise": {"drift_steps": 1, "noise": "gaussian"},
    }
    rows = {name: lambda t, s=s: regret(t, 16, settings=s) for name, s in variants.items()}
    table((10**3, 10**4, 10**5), rows)


if __name__ == "__main__":
    {"bounds": beside_the_bounds, "speed": speed, "conjecture": conjecture}[sys.argv[1]]()
