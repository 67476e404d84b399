"""The runs that the simulations share."""

import functools
from typing import Any, NamedTuple

import numpy as np

REWARDS = (0.9, 0.7, 0.5, 0.3, 0.1)
BASELINE = 2
PEEKING = "peeking"


class History(NamedTuple):
    particles: np.ndarray  # (rounds, runs, particles, arms), after each round
    pulls: np.ndarray  # (runs, arms), at the end
    wins: np.ndarray
    prior_scale: float


def _seed(*parts: object) -> int:
    """An independent seed for each experiment."""
    return int(np.random.SeedSequence(list(repr(parts).encode())).generate_state(1)[0])


@functools.cache
def regrets(
    agent: str, rewards: tuple[float, ...], baseline: int, horizon: int, runs: int, seed: int
) -> np.ndarray:
    """Each run's regret at the horizon."""
    from ole import registry
    from ole.experiments import simulator
    from proofs_checks.evidence.simulations.peeking import Peeking

    environment: Any = registry.make_environment("rewards", rewards=rewards, baseline=baseline)
    problem = environment.problem(horizon)
    if agent == PEEKING:
        player = Peeking(problem, environment.gaps)
    else:
        player = registry.make_agent(agent, problem)
    stream = _seed(seed, agent, rewards, horizon)
    outcome = simulator.play(player, environment, horizon, runs, stream)
    if outcome.diverged.any():
        raise RuntimeError(f"{outcome.diverged.sum()} runs of {agent} diverged")
    return outcome.costs["regret"][-1]


@functools.lru_cache(maxsize=4)
def history(
    rewards: tuple[float, ...],
    baseline: int,
    rounds: int,
    runs: int,
    seed: int,
    temperature: float = 1.0,
) -> History:
    """`ole` round by round, under a fixed prior, so that quadrature knows its posterior."""
    from ole import registry
    from ole.core.random_keys import run_keys
    from ole.experiments import simulator

    environment: Any = registry.make_environment("rewards", rewards=rewards, baseline=baseline)
    settings = {"temperature": temperature, "prior_scale": 0.3}
    agent = registry.make_agent("ole", environment.problem(rounds), settings)
    states, _ = simulator.trace(agent, environment, run_keys(_seed(seed), runs), rounds)
    pulls, wins = (np.asarray(counts, float)[-1].T for counts in states.data)
    particles = np.asarray(states.particles).transpose(0, 3, 2, 1)
    return History(particles, pulls, wins, agent.settings.prior_scale)
