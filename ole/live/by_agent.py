"""A learner's work, as one of the simulator's agents does it."""

from collections.abc import Mapping
from typing import Any

import jax
import numpy as np
from scipy.special import stdtrit

from ole.bandits.environments import MAX_DIMENSION
from ole.bandits.ole_agent import Ole
from ole.core.own_code import is_ours
from ole.core.problem import Problem
from ole.core.random_keys import run_keys, substream
from ole.experiments import memory, simulator
from ole.experiments.rehearsal import rehearse_alone
from ole.io.archives import Arrays, Facts
from ole.live.offer import Offer
from ole.registry import Entrant
from theory.errors import InputError, require

_start = jax.jit(simulator.start)


@jax.jit
def _select(agent: Any, state: Any, keys: Any, asked: Any, t: Any, context: Any) -> Any:
    return simulator.choose(agent, state, substream(keys, 2 * asked + 1), t, context)


@jax.jit
@simulator.in_full_precision
def _select_among(agent: Ole, state: Any, t: Any, context: Any, is_available: Any) -> Any:
    return agent.select_among(state, t, context, is_available[:, None])


@jax.jit(donate_argnums=1)
def _update(agent: Any, state: Any, keys: Any, t: Any, *observed: Any) -> Any:
    state = simulator.across_runs(agent, "update")(state, substream(keys, 2 * t), t, *observed)
    return state, simulator.across_runs(agent, "diverged")(state)


@jax.jit
@simulator.in_full_precision
def _ensemble_rewards(agent: Ole, state: Any, context: Any) -> Any:
    return agent.chain.rewards(state, context)[..., 0]


def _live_defaults(entrant: Entrant, given: Mapping[str, Any]) -> dict[str, Any]:
    """A learner is there to measure, so it gives up some regret."""
    defaults: dict[str, Any] = {}
    if "pair" in entrant.keys and is_ours(entrant.kind):
        defaults["pair"] = "informative"  # an arm against itself teaches nothing
    if entrant.name == "ole":
        defaults["first_scale"] = 2.5  # a narrow prior draws intervals away from outlying arms
        if given.get("particle_schedule", "constant") == "constant":
            defaults["particles"] = 32  # for the intervals' widths, and a batch's covariance
    return defaults


class ByAgent:
    def __init__(self, entrant: Entrant, problem: Problem, own: dict[str, Any], seed: int) -> None:
        require(
            problem.dimension <= MAX_DIMENSION,
            f"another agent than ole, or one with these settings, takes at most {MAX_DIMENSION:,} "
            f"features, not {problem.dimension:,}",
        )
        self.settings = dict(entrant.options(_live_defaults(entrant, own) | own, problem))
        agent = entrant.build(problem, self.settings if entrant.keys else {})
        self._agent, self._problem = rehearse_alone(agent, problem, entrant.name), problem
        self._keys, self._asked = run_keys(seed, 1), 0
        memory.state_bytes(simulator.start, self._agent)
        self._state = _start(self._agent, self._keys)

        context = self._context(np.zeros((problem.arms, problem.dimension), np.float32))
        given, outcome = (self._agent, self._state, self._keys), np.zeros(1, np.float32)
        memory.working_bytes(1, _select, *given, 0, 1, context)
        memory.working_bytes(1, _update, *given, 1, context, np.array([[0, 1]]), outcome)

    def choose(self, offer: Offer, t: int) -> tuple[int, int]:
        arms, context = np.arange(self._problem.arms), self._context(offer.rows)
        if len(offer.available) == len(arms):
            pair = _select(self._agent, self._state, self._keys, self._asked, t, context)
        else:
            require(isinstance(self._agent, Ole), "only the ole agents choose among some arms")
            is_available = np.isin(arms, offer.available)
            pair = _select_among(self._agent, self._state, t, context, is_available)
        self._asked += 1
        first, second = pair.tolist()[0]
        require(
            first in arms and second in arms,
            f"the agent chose {first} and {second}; arms count from 0",
        )
        return first, second

    def learn(self, offer: Offer, t: int, pair: tuple[int, int], won: float) -> None:
        observed = self._context(offer.rows), np.array([pair]), np.full(1, won, np.float32)
        self._state, diverged = _update(self._agent, self._state, self._keys, t, *observed)
        require(
            not diverged.item(),
            "the agent diverged: use a smaller step_size, or scale the features",
        )

    def draws(self, offer: Offer, t: int) -> np.ndarray:
        """The available arms' rewards less their mean, one particle a row."""
        agent = self._agent
        if not isinstance(agent, Ole):
            raise InputError("only the ole agents keep an ensemble of rewards")
        rewards = _ensemble_rewards(agent, self._state, self._context(offer.rows))
        active = agent.chain.active(jax.numpy.asarray(t))
        draws = np.asarray(rewards, float)[
            offer.available, : None if active is None else int(active)
        ].T
        return draws - draws.mean(axis=1, keepdims=True)

    def scores(self, offer: Offer, t: int) -> tuple[np.ndarray, ...]:
        """Their means, deviations, and the ends of their intervals."""
        draws = self.draws(offer, t)
        means, deviations = draws.mean(axis=0), draws.std(axis=0, ddof=1)
        # Student's interval for one more draw allows for how few the particles are.
        reach = stdtrit(len(draws) - 1, 0.975) * (1 + 1 / len(draws)) ** 0.5 * deviations
        return means, deviations, means - reach, means + reach

    def stored(self) -> tuple[Facts, Arrays]:
        leaves = enumerate(jax.tree.leaves(self._state))
        return {"asked": self._asked}, {f"arr_{number}": leaf for number, leaf in leaves}

    def restore(self, facts: Facts, arrays: Arrays) -> None:
        expected, structure = jax.tree.flatten(self._state)
        leaves = [arrays[f"arr_{number}"] for number in range(len(arrays))]
        # The axis of runs has length 1, so it may stand anywhere.
        require(
            [(x.squeeze().shape, x.dtype) for x in leaves]
            == [(x.squeeze().shape, x.dtype) for x in expected],
            "the saved arrays do not fit the learner's agent and model",
        )
        typed = (jax.numpy.array(x.reshape(y.shape)) for x, y in zip(leaves, expected, strict=True))
        self._state, self._asked = jax.tree.unflatten(structure, typed), int(facts["asked"])

    def _context(self, rows: np.ndarray | None) -> np.ndarray | None:
        if rows is None or not self._problem.contextual:
            return None
        require(bool(np.abs(rows).max() <= 1e6), "the context must be within ±10⁶")
        return rows[None]
