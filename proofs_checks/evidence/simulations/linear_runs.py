"""Runs of `ole-proved` on linear rewards, against each step of the proof of theorem-5.1/linear.

What the agent saw and did is recorded, and all else is computed anew from that, in float64.
"""

import functools
from typing import Any, ClassVar

import jax.numpy as jnp
import numpy as np
import sympy as sp
from jax import Array
from scipy.special import expit, softmax

from ole.core.interfaces import Agent
from ole.core.penalty import Penalised
from ole.core.pytrees import pytree
from ole.core.random_keys import run_keys
from ole.experiments import simulator
from theory import context_bounds as bounds
from theory.functions import slope
from theory.ole_invariants import CONTRACTION

ROUNDING = 1e-3  # the agent computes in float32
EDGE_SLOPE = float(slope(1))


@pytree
class Witnessed(Agent):
    """An agent whose state also holds its last round: the particles and the policy before it, the
    features and the outcome.
    """

    handles_runs: ClassVar[bool] = True

    agent: Any

    def init(self, key: Array) -> Any:
        state, problem = self.agent.init(key), self.agent.problem
        rows = jnp.zeros((len(key), problem.arms, problem.dimension), jnp.float32)
        return state, (state.particles, rows[..., 0], rows, rows[:, 0, 0])

    def select(self, state: Any, *round: Any) -> Array:  # type: ignore[override]
        return self.agent.select(state[0], *round)

    def policy(self, state: Any, *round: Any) -> Array:  # type: ignore[override]
        return self.agent.policy(state[0], *round)

    def update(self, state: Any, key: Array, t: Array, context: Any, *outcome: Any) -> Any:  # type: ignore[override]
        (before, (_, policy, rows, _)), problem = state, self.agent.problem
        rows = jnp.broadcast_to(problem.features if context is None else context, rows.shape)
        if problem.kl_penalty is not None:
            policy = self.policy(state, key, t, context)
        after = self.agent.update(before, key, t, context, *outcome)
        return after, (before.particles, policy, rows, outcome[1])


@functools.cache
def _numeric(formula: Any, arguments: int) -> Any:
    symbols = sp.symbols(f"x:{arguments}")
    return sp.lambdify(symbols, formula(*symbols), "numpy")


def _length(matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Of each row, in the norm of the matrix."""
    return np.sqrt(np.maximum((rows @ matrix * rows).sum(axis=-1), 0))


def _noiseless(x: np.ndarray, won: np.ndarray, inverse: np.ndarray, s: Any) -> np.ndarray:
    """The particle that never gets noise, before the first round and after each."""
    path, steps = [np.zeros_like(x[0])], bounds.drift_steps(x.shape[-1])
    for t in range(1, len(x) + 1):
        theta = path[-1]
        for _ in range(steps):
            logits = (x[:t] * theta).sum(axis=-1)
            inside = logits.clip(-1, 1)
            excess = expit(inside) + EDGE_SLOPE * (logits - inside) - won[:t]
            gradient = s.ridge / 4 * theta + (excess[..., None] * x[:t]).sum(axis=0)
            theta = theta - 4 * (inverse[t] @ gradient[..., None])[..., 0]
        path.append(theta)
    return np.array(path)[:, :, None]


def shares_of_limits(
    agent: Any, environment: Any, weights: np.ndarray, rounds: int, runs: int, seed: int
) -> dict[str, float]:
    """For each invariant, by its name in Coq: the largest share of its limit in any round.

    `weights` are the true ones. A share above 1 is a breach. Those from `rarely_alarmed` on may be
    breached by the luck of a run, with the probability δ; the others hold on every run.
    """
    (states, seen), pairs = simulator.trace(
        Witnessed(agent), environment, run_keys(seed, runs), rounds
    )
    # Axes are rounds, runs, particles or arms, and features.
    before, after = (
        np.asarray(p, float).transpose(0, 3, 2, 1) for p in (seen[0], states.particles)
    )
    policy, rows, won = (np.asarray(each, float) for each in seen[1:])
    arm, opponent = np.moveaxis(np.asarray(pairs), -1, 0)[..., None]
    rows = rows - np.take_along_axis(rows, opponent[..., None], axis=2)
    x = np.take_along_axis(rows, arm[..., None], axis=2)[:, :, 0]

    s, horizon, (count, size) = agent.settings, agent.problem.horizon, before.shape[2:]
    delta, steps, rho = s.delta or 1 / horizon, bounds.drift_steps(size), float(CONTRACTION)
    radius = _numeric(bounds.linear_radius, 4)(size, horizon, delta, s.pull)
    potential = _numeric(bounds.potential, 2)(size, np.arange(1, rounds + 1))[:, None]
    squares = np.insert(x[..., None] * x[:, :, None], 0, s.ridge * np.eye(size), axis=0)
    design = squares.cumsum(axis=0)
    inverse, later = np.linalg.inv(design), design[1:]
    centre = _noiseless(x, won, inverse, s)
    axes = np.resize(np.kron(np.eye(size), [[1], [-1]]), (count, size)) * size**0.5
    drifted = after - 8**0.5 * axes @ np.linalg.cholesky(inverse[1:]).swapaxes(2, 3)
    luck = np.cumsum((won - expit(x @ weights))[..., None] * x, axis=0)
    noise = _length(inverse[1:], luck[:, :, None])

    width, logits, truth = _length(inverse[:-1], rows), rows @ before.swapaxes(2, 3), rows @ weights
    asked = np.take_along_axis(width, arm, axis=2)[..., 0] ** 2
    gain = np.log1p(asked).cumsum(axis=0)
    kappa = float(bounds.LINEAR_OPTIMISM) * radius  # for the deviation that divides by N
    index = logits.mean(axis=3) + kappa * logits.std(axis=3)
    half_bonus = float(bounds.LINEAR_BONUS) * radius * width / 2
    if isinstance(environment, Penalised):
        misplay = np.abs(policy - softmax(index.clip(-1, 1) / environment.kl_penalty, axis=2))
    else:
        misplay = index.max(axis=2, keepdims=True) - np.take_along_axis(index, arm, axis=2)
    drift = float(bounds.DRIFT)
    limits: dict[str, tuple[Any, Any]] = {
        "descent_contracts": (
            _length(later, drifted - np.roll(drifted, 1, axis=2)),
            rho**steps * _length(later, before - np.roll(before, 1, axis=2)),
        ),
        "descent_nears_truth": (
            _length(later, drifted - weights),
            rho**steps * _length(later, before - weights)
            + (4 * noise + s.pull) * (1 - rho**steps) / (1 - rho),
        ),
        "drifted_stay_close": (_length(later, drifted - centre[1:]), drift),
        "spread_is_width": (
            np.maximum(
                np.abs(logits.mean(axis=3) - (rows * centre[:-1]).sum(axis=3)),
                np.abs(logits.std(axis=3) - 8**0.5 * width),
            ),
            drift * width,
        ),
        "gain_bounded": (gain, potential),
        "elliptical_potential": (asked.cumsum(axis=0), float(bounds.WIDTHS) * potential),
        "linear_soft" if isinstance(environment, Penalised) else "linear_greedy": (misplay, 0),
        "rarely_alarmed": (2 * noise[..., 0] ** 2 - gain / 2, -np.log(delta)),
        "centre_tracks_truth": (_length(design, centre - weights), radius - drift),
        "linear_index_between": (np.abs(index - truth - half_bonus), half_bonus),
    }
    return {
        name: float(np.max(found / (limit + ROUNDING))) for name, (found, limit) in limits.items()
    }
