"""Play one agent in many situations, compiling once for each shape."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ole import registry
from ole.bandits.environments import FixedArms
from ole.core.pytrees import pytree
from ole.experiments import simulator
from ole.experiments.rehearsal import rehearse
from ole.experiments.results import AgentResult
from proofs_checks.bounds.proved import MOST_RAISED_ARMS, PROVED, is_agent
from proofs_checks.bounds.situations import Situation
from theory.errors import require


@pytree
class _WatchedArms(FixedArms):
    """It also counts the pulls of a few arms."""

    watched: Any = None

    def step(self, key: Array, context: None, action: Array) -> tuple[Array, dict[str, Array]]:
        feedback, costs = FixedArms.step(self, key, context, action)
        pulled = (self.watched == action[0]).astype(jnp.float32)
        return feedback, costs | {f"pulls_{n}": pulled[n] for n in range(MOST_RAISED_ARMS)}


@dataclass
class Player:
    """`on_rounds` is told how many rounds of a run's length have been played since last time."""

    label: str
    entrant: registry.Entrant
    runs: int
    delta: float | None
    on_rounds: Callable[[float], None]
    _agents: dict[Any, Any] = field(default_factory=dict)

    def agent_for(self, situation: Situation) -> Any:
        """Raises InputError if the agent cannot play there."""
        entrant = self.entrant
        tuned = any(b.kind == "probable" and is_agent(entrant, b.agent) for b in PROVED)
        takes_delta = tuned and self.delta is not None and "delta" not in entrant.settings
        return entrant.build(situation.problem, {"delta": self.delta} if takes_delta else {})

    def play(
        self, situation: Situation, seed: int, watched: Sequence[int] | None = None
    ) -> AgentResult:
        """The pulls of the n-th `watched` arm are the cost `pulls_n`."""
        world, horizon = situation.world, situation.horizon
        if watched is not None:
            slots = np.full(MOST_RAISED_ARMS, -1)
            slots[: len(watched)] = watched
            world = _WatchedArms(world.preferences, world.gaps, world.baseline, watched=slots)
        agent, world = rehearse(self.agent_for(situation), world, self.label, situation.kl_penalty)
        # An agent of a plain class is compiled for each object, so one object serves each problem.
        leaves, shape = jax.tree.flatten(situation.problem)
        problem = shape, *(np.asarray(leaf).tobytes() for leaf in leaves)
        agent = self._agents.setdefault(problem, agent)
        result = AgentResult.of(
            simulator.play(
                agent, world, horizon, self.runs, seed, lambda part: self.on_rounds(part * horizon)
            )
        )
        where = f"{self.label} at T = {horizon:,} in {situation.as_data()!s:.200}"
        require(
            not result.diverged,
            f"{result.diverged} runs of {where} diverged or chose an arm that does not exist; "
            "a bound speaks of all runs",
        )
        # Rounding may leave a perfect run just below 0.
        is_signed = result.regrets.min() < -1e-6 * horizon
        require(not is_signed, f"a run of {where} has negative regret, which the tests exclude")
        result.costs = {**result.costs, "regret": result.regrets.clip(0)}
        return result
