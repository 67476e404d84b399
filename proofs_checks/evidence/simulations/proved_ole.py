"""The particles of `ole-proved` against what its theorems say of them in every round."""

import math
from typing import Any

import numpy as np
import sympy as sp

from proofs_checks.evidence.simulations.recordings import BASELINE, REWARDS
from theory import ole_invariants as invariants
from theory import upper_bounds

ROUNDS = 500
ROUNDING = 1e-4  # the agent computes in float32
FALSE_ALARM = sp.Rational(1, 10**9)  # of one run with Gaussian noise


def _within(
    constants: upper_bounds.OleConstants, settings: dict[str, Any], runs: int, seed: int
) -> tuple[bool, str]:
    from ole import registry
    from ole.core.random_keys import run_keys
    from ole.experiments import simulator

    world: Any = registry.make_environment("rewards", rewards=REWARDS, baseline=BASELINE)
    agent = registry.make_agent("ole-proved", world.problem(ROUNDS), settings)
    states, _ = simulator.trace(agent, world, run_keys(seed, runs), ROUNDS)
    pulls, wins = map(np.asarray, states.data)
    played = pulls > 0  # never the baseline
    particles = np.moveaxis(np.asarray(states.particles), 2, -1)[played]
    scale = invariants.noise_scale(pulls[played])
    logit = invariants.estimated_logit(wins[played], pulls[played])
    error = (np.abs(particles.mean(axis=1) - logit) / scale).max()
    spread = particles.std(axis=1) / scale
    tracking, floor, cap = map(float, constants[:3])
    return bool(max(error - tracking, floor - spread.min(), spread.max() - cap) <= ROUNDING), (
        f"In {runs} runs of {ROUNDS} rounds with {particles.shape[1]} particles, and in units of "
        f"√(8/n), an arm's mean was at most {error:.2f} from its likeliest logit (proved: "
        f"{tracking}), and its spread between {spread.min():.2f} and {spread.max():.2f} (proved: "
        f"{floor} and {cap})."
    )


def ole_invariants(seed: int, full: bool) -> tuple[bool, str]:
    """With two particles, the mean and the spread of `ole-proved` keep to their proved limits in
    every round. The limits hold on every run, so there are no false alarms.
    """
    return _within(upper_bounds.BALANCED, {"particles": 2}, 256 if full else 16, seed)


def ole_gaussian_noise(seed: int, full: bool) -> tuple[bool, str]:
    """With Gaussian noise and as many particles as the theorem asks for at δ = 10⁻⁹, the mean and
    the spread keep to their proved limits in every round. The false-alarm rate is below 10⁻⁷.
    """
    particles = math.ceil(upper_bounds.gaussian_particles(len(REWARDS), ROUNDS, FALSE_ALARM))
    settings = {
        "noise": "gaussian",
        "particles": particles,
        "optimism": float(upper_bounds.GAUSSIAN.optimism),
        "delta": float(FALSE_ALARM),
    }
    return _within(upper_bounds.GAUSSIAN, settings, 16 if full else 4, seed)
