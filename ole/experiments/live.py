"""An agent that takes its feedback from outside, one comparison at a time."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import jax
import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy.special import stdtrit

from ole import registry
from ole.bandits.environments import MAX_ARMS, MAX_DIMENSION
from ole.bandits.ole_agent import Ole
from ole.core.own_code import is_ours
from ole.core.problem import Problem
from ole.core.random_keys import run_keys, substream
from ole.core.settings import Settings, unknown, validate
from ole.core.threads import one_blas_thread
from ole.experiments import memory, saved_learners, simulator
from ole.experiments.rehearsal import rehearse_alone
from ole.inference.information import choose_pairs
from ole.inference.models import Model
from ole.registry import AgentLike, Entrant
from theory.errors import InputError
from theory.exact import require_whole

MAX_BATCH = 10_000
Arm = int | str


class Setup(Settings):
    arms: list[Arm] = Field(min_length=2, max_length=MAX_ARMS)
    agent: str
    baseline: Arm | None
    dimension: int = Field(ge=0, le=MAX_DIMENSION)
    horizon: int | None = Field(ge=1, le=simulator.MAX_HORIZON)
    seed: int = Field(ge=0, lt=2**63)


_start = jax.jit(simulator.start)


@jax.jit
def _select(agent: Any, state: Any, keys: Any, asked: Any, t: Any, context: Any) -> Any:
    return simulator.choose(agent, state, substream(keys, 2 * asked + 1), t, context)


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
    if entrant.kind is Ole:
        defaults["first_scale"] = 2.5  # a narrow prior draws intervals away from outlying arms
        if given.get("particle_schedule", "constant") == "constant":
            defaults["particles"] = 32  # for the intervals' widths, and a batch's covariance
    return defaults


class Learner:
    """`ask` for a pair, have it judged, and `tell` the winner.

    `arms` is a count or a list of names. Give `features` (one row an arm) when they are fixed, or
    `dimension` when each question brings its own as a `context`.
    """

    def __init__(
        self,
        arms: int | Sequence[Arm],
        agent: AgentLike = "ole",
        *,
        baseline: Arm | None = None,
        features: ArrayLike | None = None,
        dimension: int = 0,
        horizon: int | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        names = range(min(arms, MAX_ARMS + 1)) if isinstance(arms, int) else arms
        entrant = registry.agent(agent)
        given = {"arms": names, "agent": entrant.name, "baseline": baseline, "dimension": dimension}
        self._setup = validate(Setup, given | {"horizon": horizon, "seed": seed}, "the learner")
        self.arms = self._setup.arms
        if len(set(self.arms)) < len(self.arms):
            raise InputError("two arms have the same name")
        if features is not None and dimension:
            raise InputError("give fixed features or the dimension of contexts, not both")
        fixed = None if features is None else self._rows(features, "features")
        width = self._setup.dimension if fixed is None else fixed.shape[1]
        reference = None if baseline is None else self._number(baseline)
        contextual, horizon = self._setup.dimension > 0, self._setup.horizon
        fixed = jax.device_put(fixed)
        problem = Problem(len(self.arms), width, contextual, reference, horizon, fixed)

        own = {**entrant.settings, **(settings or {})}
        self._settings = dict(entrant.options(_live_defaults(entrant, own) | own))
        chosen = self._settings if entrant.keys else {}
        self._agent = rehearse_alone(entrant.build(problem, chosen), problem, entrant.name)
        self._is_own = not isinstance(entrant.kind, type) or entrant.name not in registry.AGENTS
        self._keys = run_keys(self._setup.seed, 1)
        memory.state_bytes(simulator.start, self._agent)
        self._state = _start(self._agent, self._keys)
        self._check_working_memory()
        self._asked = 0
        self.comparisons = 0

    def ask(self, context: ArrayLike | None = None) -> tuple[Arm, Arm]:
        """The pair to compare next: the agent's choice, then its opponent or the baseline."""
        t, rows = self.comparisons + 1, self._context(context)
        first, second = _select(
            self._agent, self._state, self._keys, self._asked, t, rows
        ).tolist()[0]
        self._asked += 1
        if not {first, second} <= set(range(len(self.arms))):
            raise InputError(f"the agent chose {first} and {second}; arms count from 0")
        return self.arms[first], self.arms[second]

    def ask_batch(
        self, size: int, context: ArrayLike | None = None, goal: str = "ranking"
    ) -> list[tuple[Arm, Arm]]:
        """Pairs for judges who work in parallel, which together say most about the `goal`.

        That is "ranking" or "best". A pair is repeated only once every pair has been asked.
        """
        require_whole("the size of a batch", size, 1, MAX_BATCH)
        baseline, allowed = self._agent.problem.baseline, None
        if baseline is not None:
            is_baseline = np.arange(len(self.arms)) == baseline
            allowed = is_baseline[:, None] | is_baseline
        chosen = choose_pairs(self._rewards(context), size, goal, allowed)
        pairs = ((b, a) if a == baseline else (a, b) for a, b, _ in itertools.cycle(chosen))
        return [(self.arms[a], self.arms[b]) for a, b in itertools.islice(pairs, size)]

    def tell(
        self, pair: Sequence[Arm], winner: Arm | None, context: ArrayLike | None = None
    ) -> None:
        """Learn from one comparison, asked for or not, in any order. A winner of None is a tie."""
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"a pair is two arms, not {pair!r}")
        first, second = (self._number(arm) for arm in pair)
        if winner is not None and self._number(winner) not in (first, second):
            raise InputError(f"the winner {winner!r} is not in the pair {tuple(pair)!r}")
        baseline = self._agent.problem.baseline
        if baseline is not None and second != baseline:
            if first != baseline:
                raise InputError(f"every pair must hold the baseline {self._setup.baseline!r}")
            first, second = second, first
        if self.comparisons >= simulator.MAX_HORIZON:
            raise InputError(f"a learner takes at most {simulator.MAX_HORIZON:,} comparisons")
        won = 0.5 if winner is None or first == second else self._number(winner) == first
        observed = self._context(context), np.array([[first, second]]), np.full(1, won, np.float32)
        t = self.comparisons + 1
        with one_blas_thread():
            self._state, diverged = _update(self._agent, self._state, self._keys, t, *observed)
            diverged.block_until_ready()
        self.comparisons = t
        if diverged.item():
            raise InputError("the agent diverged: use a smaller step_size, or scale the features")

    def scores(self, context: ArrayLike | None = None) -> list[dict[str, Any]]:
        """Each arm's reward less the arms' mean, its deviation and 95% interval; best first."""
        draws = self._rewards(context)
        means, deviations = draws.mean(axis=0).tolist(), draws.std(axis=0, ddof=1).tolist()
        # Student's interval for one more draw allows for how few the particles are.
        reach = float(stdtrit(len(draws) - 1, 0.975)) * (1 + 1 / len(draws)) ** 0.5
        rows = sorted(zip(self.arms, means, deviations, strict=True), key=lambda row: -row[1])
        return [
            {"arm": arm, "score": m, "sd": sd, "low": m - reach * sd, "high": m + reach * sd}
            for arm, m, sd in rows
        ]

    def save(self, path: str | Path) -> None:
        """Write a NumPy archive of plain arrays. A model or an agent of your own is not stored."""
        settings = {k: v for k, v in self._settings.items() if not isinstance(v, Model)}
        features = self._agent.problem.features
        header = {
            "setup": self._setup.model_dump(),
            "features": None if features is None else features.tolist(),
            "settings": settings,
            "own_model": len(settings) < len(self._settings),
            "own_agent": self._is_own,
            "counts": [self._asked, self.comparisons],
        }
        saved_learners.write(Path(path), header, jax.tree.leaves(self._state))

    @classmethod
    def load(
        cls, path: str | Path, model: Model | None = None, agent: AgentLike | None = None
    ) -> Self:
        """Continue where `save` left off. If you gave your own `model` or `agent`, pass it too."""
        with saved_learners.opened(Path(path)) as (header, leaves):
            for name, given in {"model": model, "agent": agent}.items():
                if header[f"own_{name}"] != (given is not None):
                    raise InputError(f"pass `{name}` if, and only if, the learner had your own")
            setup = header["setup"]
            # A file must never choose a module to import.
            if agent is None and setup["agent"] not in registry.AGENTS:
                raise unknown("agent", setup["agent"], registry.AGENTS)
            setup["agent"] = setup["agent"] if agent is None else agent
            settings = header["settings"] | ({"model": model} if model else {})
            learner = cls(**setup, features=header["features"], settings=settings)
            expected, structure = jax.tree.flatten(learner._state)
            if [(x.shape, x.dtype) for x in leaves] != [(x.shape, x.dtype) for x in expected]:
                raise InputError("its arrays do not fit its agent and model")
            learner._asked, learner.comparisons = map(int, header["counts"])
        learner._state = jax.tree.unflatten(structure, [jax.numpy.array(leaf) for leaf in leaves])
        return learner

    def _check_working_memory(self) -> None:
        shape = (1, len(self.arms), self._setup.dimension)
        context = np.zeros(shape, np.float32) if self._setup.dimension else None
        given, outcome = (self._agent, self._state, self._keys), np.zeros(1, np.float32)
        memory.working_bytes(1, _select, *given, 0, 1, context)
        memory.working_bytes(1, _update, *given, 1, context, np.array([[0, 1]]), outcome)

    def _rewards(self, context: ArrayLike | None) -> np.ndarray:
        """Each particle's rewards less their mean, one particle a row."""
        if not isinstance(self._agent, Ole):
            raise InputError("only ole and ole-paper keep an ensemble of rewards")
        rewards = _ensemble_rewards(self._agent, self._state, self._context(context))
        active = self._agent.chain.active(jax.numpy.asarray(self.comparisons + 1))
        draws = np.asarray(rewards, np.float64).T[: None if active is None else int(active)]
        return draws - draws.mean(axis=1, keepdims=True)

    def _number(self, arm: Arm) -> int:
        if isinstance(arm, bool | np.bool_) or arm not in self.arms:
            raise unknown("arm", arm, map(str, self.arms))
        return self.arms.index(arm)

    def _rows(self, values: ArrayLike, name: str) -> np.ndarray:
        try:
            rows = np.asarray(values, np.float64)
        except (TypeError, ValueError):
            raise InputError(f"{name} must be numbers, in rows of equal length") from None
        if rows.ndim != 2 or len(rows) != len(self.arms) or not 0 < rows.shape[1] <= MAX_DIMENSION:
            raise InputError(
                f"{name} must have {len(self.arms)} rows, one an arm, of 1 to {MAX_DIMENSION} "
                f"numbers; the shape is {rows.shape}"
            )
        if not (np.abs(rows) <= 1e6).all():
            raise InputError(f"{name} must be finite and within ±10⁶")
        return rows.astype(np.float32)

    def _context(self, context: ArrayLike | None) -> np.ndarray | None:
        dimension = self._setup.dimension
        if (context is None) != (dimension == 0):
            raise InputError("give a context if, and only if, the learner has a `dimension`")
        if context is None:
            return None
        rows = self._rows(context, "the context")
        if rows.shape[1] != dimension:
            raise InputError(f"the context has {rows.shape[1]} features, not {dimension}")
        return rows[None]
