"""Growth of regret in T, H and 1/(1 − γ), beside Theorem 6.2, eq. F.2 and their repairs.

The paper's bounds are evaluated with constant 1, and with d the number of state-action pairs.
The repairs need deterministic transitions, so they apply to the one-state family only.
"""

import math

import numpy as np
import sympy as sp

import ole
from proofs_checks.evidence.simulations.mdp import hard_family_regret
from theory.functions import expand_named
from theory.lower_bounds import two_arm_bayes_regret
from theory.upper_bounds import exp3_regret

ROUNDS = 2500


def riverswim(agent, rounds, **settings):
    world = ole.make_environment("riverswim", **settings)
    summary = ole.simulate(world, agent, horizon=rounds, runs=16)["agents"][agent]
    return summary["regret_mean"], summary["regret_se"]


def one_state(agent, rounds, **settings):
    return hard_family_regret(agent, rounds, 64, 0, **settings)


def row(measure, rounds=ROUNDS, steps=None, span=None):
    """`span` is 1/(1 − γ)."""
    pairs = 2 if measure is one_state else 12
    if span:
        mean, error = measure("o-dqle", rounds, discount=1 - 1 / span)
    else:
        mean, error = measure("o-tdle", rounds, steps=steps)
    printed = (span**3 if span else steps**2) * pairs * math.log(rounds)
    line = f"{mean:.1f} ± {error:.1f}; printed {printed:.3g}"
    if measure is one_state:
        arguments = map(sp.Integer, (2 if span else 2**steps, rounds, span or steps))
        line += f"; repair {float(expand_named(exp3_regret(*arguments))):.3g}"
        line += f"; floor {two_arm_bayes_regret(rounds):.1f}" if steps == 1 else ""
    return mean, line


def sweep(measure, key, points, **fixed):
    means = []
    for point in points:
        mean, line = row(measure, **{key: point}, **fixed)
        means.append(mean)
        print(f"{measure.__name__}, {key} = {point}: {line}", flush=True)
    print(f"  exponent {np.polyfit(np.log(points), np.log(means), 1)[0]:.2f}", flush=True)


if __name__ == "__main__":
    sweep(one_state, "rounds", [100, 1000, 10_000], steps=1)
    sweep(one_state, "steps", [1, 4, 16])
    sweep(one_state, "span", [2, 4, 16])
    sweep(riverswim, "rounds", [1000, 5000, 25_000], steps=20)
    sweep(riverswim, "steps", [10, 20, 40, 80])
    sweep(riverswim, "span", [10, 20, 40])
