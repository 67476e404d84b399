"""`simulate`: several agents in one environment, under the same random numbers."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pydantic import Field

from ole import registry
from ole.bandits.hypotheses import unmet_hypothesis
from ole.core.interfaces import Environment
from ole.core.penalty import checked_penalty, under_penalty
from ole.core.settings import Settings, unknown, validate
from ole.experiments import simulator
from ole.experiments.rehearsal import rehearse
from ole.experiments.results import AgentResult, Simulation
from ole.registry import AgentLike, Entrant
from theory.errors import InputError


class Effort(Settings):
    horizon: int = Field(default=10_000, ge=1, le=simulator.MAX_HORIZON)
    runs: int = Field(default=128, ge=1, le=simulator.MAX_RUNS)
    seed: int = Field(default=0, ge=0, lt=2**63)


def simulate(
    environment: Environment | Sequence[float],
    agents: AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike] | None = None,
    *,
    baseline: int | None = None,
    horizon: int = 10_000,
    runs: int = 128,
    seed: int = 0,
    kl_penalty: float | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[float], None] | None = None,
) -> Simulation:
    """Play each agent for many runs, and report its regret.

    Args:
        environment: A list of rewards in [0, 1], one from `make_environment`, or your own.
        agents: Each is a name, comes from `agent`, or is your own class or object. A dict chooses
            their labels. By default "ole" in a bandit, and "o-tdle" or "o-dqle" in an MDP.
        baseline: With a list of rewards, the other arm of every pair. None is a free pair.
        horizon: Rounds in a run; in an MDP, episodes.
        runs: Independent runs of each agent.
        seed: The same seed gives the same runs.
        kl_penalty: B. Regret is then that of each round's policy under reward − B·KL(π ‖ uniform).
        settings: A key goes to every agent that has it, or to one when written "label.key".
        progress: Called with the share of the work done since its last call.

    Returns:
        A `Simulation`, with each agent's result under its label.

    Example:
        >>> result = simulate([0.9, 0.5, 0.1], "thompson", baseline=1, horizon=200, runs=8)
        >>> result.agents["thompson"].regrets.shape
        (8,)
    """
    effort = validate(Effort, {"horizon": horizon, "runs": runs, "seed": seed}, "the simulation")
    world: Environment
    if not isinstance(environment, Environment):
        world = registry.make_environment("rewards", rewards=environment, baseline=baseline)
    elif baseline is None:
        world = environment
    else:
        raise InputError("give the baseline to make_environment, which built this environment")
    entrants = labelled(world.default_agent() if agents is None else agents)
    penalty = checked_penalty(kl_penalty, "the simulation")
    judged = under_penalty(world, penalty)
    problem, shares = judged.problem(effort.horizon), share_out(settings or {}, entrants)
    games = {
        label: rehearse(entrant.build(problem, shares[label]), world, label, penalty)
        for label, entrant in entrants.items()
    }

    def report(share: float) -> None:
        if progress:
            progress(share / len(games))

    results = {
        label: AgentResult.of(
            simulator.play(*game, **dict(effort), progress=report), unmet_hypothesis(*game)
        )
        for label, game in games.items()
    }
    heading = effort.model_dump() | judged.facts()
    return Simulation(heading, lower_bound=judged.lower_bound(), agents=results)


def labelled(agents: Any) -> dict[str, Entrant]:
    """An agent's label is its name, and a second of that name is numbered."""
    entrants: dict[str, Entrant] = {}
    if isinstance(agents, Mapping):
        entrants = {str(label): registry.agent(kind) for label, kind in agents.items()}
    else:
        several = isinstance(agents, Iterable) and not isinstance(agents, str)
        for entrant in map(registry.agent, agents if several else [agents]):
            numbered = (f"{entrant.name} ({n})" for n in itertools.count(2))
            labels = itertools.chain([entrant.name], numbered)
            entrants[next(label for label in labels if label not in entrants)] = entrant
    if not entrants:
        raise InputError("name at least one agent")
    return entrants


def share_out(
    settings: Mapping[str, Any], entrants: Mapping[str, Entrant]
) -> dict[str, dict[str, Any]]:
    """A setting for one label overrides that agent's own, which override those for all."""
    shares: dict[str, dict[str, Any]] = {label: {} for label in entrants}
    for full_key in sorted(settings, key=lambda key: "." in key):
        owner, _, key = full_key.rpartition(".")
        if owner and owner not in entrants:
            raise unknown("agent", owner, entrants, f"the setting {full_key!r}")
        addressed = [owner] if owner else list(entrants)
        takers = [label for label in addressed if key in entrants[label].keys]
        if not takers:
            valid = {known for label in addressed for known in entrants[label].keys}
            raise unknown("key", key, valid, f"the settings of {', '.join(addressed)}")
        for label in takers:
            if owner or key not in entrants[label].settings:
                shares[label][key] = settings[full_key]
    return shares
