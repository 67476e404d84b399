"""Agents and environments by name, and as values.

An agent is a subclass of `ole.interfaces.Agent`. An environment's name stands for a `Settings`
class whose `build()` returns an `ole.interfaces.Environment`. None is imported until it is asked
for. Outside the package, `module:Class` names either.
"""

import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ole.core.own_code import blamed, find_class
from ole.core.settings import Settings, unknown, validate
from theory.errors import InputError

if TYPE_CHECKING:
    from ole.core.interfaces import Agent, Environment

AgentLike: TypeAlias = "str | type[Agent] | Agent | Entrant"

AGENTS = {
    "ole": "ole.bandits.ole_agent:Ole",
    "ole-paper": "ole.bandits.ole_agent:Ole",
    "ole-proved": "ole.bandits.ole_agent:Ole",
    "ole-finite": "ole.bandits.finite:FiniteOle",
    "thompson": "ole.bandits.counting:Thompson",
    "klucb": "ole.bandits.counting:KlUcb",
    "ucb": "ole.bandits.counting:Ucb",
    "exp3": "ole.bandits.counting:Exp3",
    "greedy": "ole.bandits.counting:Greedy",
    "uniform": "ole.bandits.counting:Uniform",
    "rucb": "ole.bandits.dueling:Rucb",
    "dts": "ole.bandits.dueling:DoubleThompson",
    "rmed": "ole.bandits.dueling:Rmed",
    "laplace-ts": "ole.bandits.laplace:LaplaceThompson",
    "glm-ucb": "ole.bandits.laplace:GlmUcb",
    "o-tdle": "ole.mdp.td_ensemble:Otdle",
    "o-dqle": "ole.mdp.td_ensemble:Odqle",
    "o-tdle-paper": "ole.mdp.printed:PrintedOtdle",
    "o-dqle-paper": "ole.mdp.printed:PrintedOdqle",
    "psrl": "ole.mdp.peers:PreferencePsrl",
    "epsilon-greedy": "ole.mdp.peers:EpsilonGreedy",
    "psrl-rewards": "ole.mdp.peers:RewardPsrl",
}
# The defaults of agents that differ from another of their class only in these.
PRESETS = {
    "ole-paper": "ole.bandits.ole_settings:printed",
    "ole-proved": "ole.bandits.ole_settings:proved",
}

ENVIRONMENTS = {
    "rewards": "ole.bandits.environments:FromRewards",
    "gap": "ole.bandits.environments:FromGap",
    "features": "ole.bandits.environments:FromFeatures",
    "matrix": "ole.bandits.environments:FromMatrix",
    "linear": "ole.bandits.environments:LinearContexts",
    "nonlinear": "ole.bandits.environments:NonlinearContexts",
    "riverswim": "ole.mdp.environments:RiverSwim",
    "deepsea": "ole.mdp.environments:DeepSea",
    "random-mdp": "ole.mdp.environments:RandomMdp",
    "mdp": "ole.mdp.environments:FromArrays",
}

# What a bandit agent's name means in a decision process: another class, and its settings.
MDP_FORMS: dict[str, tuple[str, dict[str, Any]]] = {
    "uniform": ("ole.mdp.peers:UniformPolicy", {}),
    "greedy": ("ole.mdp.peers:EpsilonGreedy", {"epsilon": 0}),
}


def agent_class(name: str, folders: Sequence[Path] = ()) -> "type[Agent]":
    from ole.core.interfaces import Agent

    if name in AGENTS:
        return pkgutil.resolve_name(AGENTS[name])
    if ":" in name:
        return find_class(name, Agent, folders)
    raise unknown("agent", name, AGENTS)


def with_preset(name: str, given: Mapping[str, Any], problem: Any) -> dict[str, Any]:
    """These settings, over the named agent's defaults for this problem."""
    preset = pkgutil.resolve_name(PRESETS[name])(problem, given) if name in PRESETS else {}
    return {**preset, **given}


def environment_class(name: str, folders: Sequence[Path] = ()) -> Any:
    if name in ENVIRONMENTS:
        return pkgutil.resolve_name(ENVIRONMENTS[name])
    if ":" in name:
        return find_class(name, Settings, folders)
    raise unknown("environment", name, ENVIRONMENTS)


@dataclass(frozen=True)
class Entrant:
    """An agent with its settings, before it has met a problem."""

    name: str
    kind: "type[Agent] | Agent"
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def keys(self) -> list[str]:
        """The settings that it takes. An object has been given its own."""
        return list(self.kind.Options.model_fields) if isinstance(self.kind, type) else []

    def options(self, settings: Mapping[str, Any], problem: Any = None) -> Settings:
        """Its settings, overridden by these, with every default written out."""
        given, where = {**self.settings, **settings}, f"agent {self.name!r}"
        if given and not isinstance(self.kind, type):
            raise InputError(f"{where} is an object, so it takes no settings; give its class")
        return validate(self.kind.Options, with_preset(self.name, given, problem), where)

    def build(self, problem: Any, settings: Mapping[str, Any]) -> "Agent":
        from ole.mdp.problem import MdpProblem

        kind, options = self.kind, self.options(settings, problem)
        if self.name in MDP_FORMS and isinstance(problem, MdpProblem):
            kind = pkgutil.resolve_name(MDP_FORMS[self.name][0])
            options = kind.Options(**MDP_FORMS[self.name][1])
        with blamed(f"agent {self.name!r}"):
            return (kind.create if isinstance(kind, type) else kind.facing)(problem, options)


def agent(kind: AgentLike, /, **settings: Any) -> Entrant:
    """An agent with settings, for `simulate` or `Learner`, such as `agent("ole", particles=64)`.

    `kind` is a name, `"module:Class"`, or a subclass of `ole.interfaces.Agent`.
    """
    from ole.core.interfaces import Agent

    if isinstance(kind, str):
        kind = Entrant(kind, agent_class(kind))
    elif isinstance(kind, Agent) or (isinstance(kind, type) and issubclass(kind, Agent)):
        kind = Entrant((kind if isinstance(kind, type) else type(kind)).__name__, kind)
    elif not isinstance(kind, Entrant):
        raise InputError(f"an agent is a name or a subclass of ole.interfaces.Agent, not {kind!r}")
    if settings:
        kind.options(settings)
    return replace(kind, settings={**kind.settings, **settings})


def make_agent(name: str, problem: Any, settings: Mapping[str, Any] | None = None) -> Any:
    return agent(name).build(problem, settings or {})


def make_environment(kind: str, /, **settings: Any) -> "Environment":
    """An environment for `simulate`, such as `make_environment("linear", arms=10, dimension=5)`."""
    return validate(environment_class(kind), settings, f"environment {kind!r}").build()
