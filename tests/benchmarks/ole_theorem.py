"""`ole-proved` against its theorems and conjectures: `python tests/benchmarks/ole_theorem.py PART`.

Parts: proved, few-gaussians. Each prints a Markdown table of mean regret ± standard error.
"""

import math
import sys

import numpy as np
import sympy as sp

import ole
from theory import upper_bounds as bounds

REWARDS, BASELINE = [0.9, 0.7, 0.5, 0.3, 0.1], 2
HORIZONS = (10**3, 10**4, 10**5)


def regret(world, horizon, runs, settings=None):
    played = ole.simulate(world, "ole-proved", horizon=horizon, runs=runs, settings=settings)
    result = played["agents"]["ole-proved"]
    assert not result["diverged"]
    return f"{result['regret_mean']:,.0f} ± {result['regret_se']:,.0f}"


def row(name, cell):
    print(f"| {name} | {' | '.join(map(cell, HORIZONS))} |", flush=True)


def five_arms():
    return ole.make_environment("rewards", rewards=REWARDS, baseline=BASELINE)


def with_many_gaussians(horizon):
    particles = math.ceil(bounds.gaussian_particles(len(REWARDS), horizon, sp.Rational(1, horizon)))
    optimism = float(bounds.GAUSSIAN.optimism)
    return {"noise": "gaussian", "particles": particles, "optimism": optimism}


def gaussian_bound(horizon):
    noise, particles = bounds.GAUSSIAN, sp.Integer(with_many_gaussians(horizon)["particles"])
    optimism = bounds.ole_optimism(len(REWARDS), horizon, sp.Rational(1, horizon), noise)
    exploration = bounds.ole_exploration(bounds.ole_bonus(optimism, particles, noise), 1)
    gaps = max(REWARDS) - np.array(REWARDS)
    return 2 * gaps.sum() + float(exploration) * (1 / np.delete(gaps, [0, BASELINE])).sum() + 1


def proved():
    row("Uniform play", lambda t: f"{t * (max(REWARDS) - np.mean(REWARDS)):,.0f}")
    row("Bound without the gaps", lambda t: f"{bounds.ole_gap_free_bound(len(REWARDS), t):,.0f}")
    row("Bound with the gaps", lambda t: f"{bounds.ole_regret_bound(REWARDS, BASELINE, t):,.0f}")
    row("`ole-proved`", lambda t: regret(five_arms(), t, 128))
    row("Gaussian noise: particles", lambda t: str(with_many_gaussians(t)["particles"]))
    row("Gaussian noise: bound with the gaps", lambda t: f"{gaussian_bound(t):,.0f}")
    row("Gaussian noise: regret", lambda t: regret(five_arms(), t, 16, with_many_gaussians(t)))


def few_gaussians():
    for particles in (2, 16):
        for noise in ("balanced", "gaussian"):
            settings = {"noise": noise, "particles": particles}
            row(f"{particles}, {noise}", lambda t, s=settings: regret(five_arms(), t, 128, s))


if __name__ == "__main__":
    print(f"| | {' | '.join(f'T = {horizon:,}' for horizon in HORIZONS)} |")
    print("|---|" + "---:|" * len(HORIZONS))
    {"proved": proved, "few-gaussians": few_gaussians}[sys.argv[1]]()
