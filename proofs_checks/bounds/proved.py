"""The proved bounds, and where each applies. Nothing here plays."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from ole import registry
from proofs_checks.bounds.results import BoundRow
from proofs_checks.bounds.situations import BanditInstance, Situation
from theory import context_bounds, lower_bounds, upper_bounds
from theory.errors import InputError

EVERY_LEARNER = "every learner"
MOST_RAISED_ARMS = 4
LARGEST = 1e308  # gaps below 10⁻³⁰⁰ make a bound that no float holds


class Terms(NamedTuple):
    """What a bound's value depends on. `settings` are those that the user gave its agent."""

    situation: Situation
    horizon: int
    delta: float | None
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class ProvedBound:
    """`instance` gives what `value` needs to know, or None where the bound does not apply.

    Of the `kind` "probable", it holds with probability 1 − δ for the agent run with that δ, and in
    mean without one. It covers its agent with default settings, apart from those in `allows`.
    """

    claim: str
    agent: str
    instance: Callable[[Terms], Any]
    value: Callable[[Any, Terms], float]
    kind: Literal["mean", "probable", "asymptotic floor", "floor elsewhere"] = "mean"
    allows: tuple[str, ...] = ()


def _lai_robbins(key: str) -> Callable[[BanditInstance, Terms], float]:
    return lambda arms, at: (
        float(lower_bounds.lai_robbins(arms.rewards, arms.baseline, 15)[key]) * math.log(at.horizon)
    )


def _tabular(at: Terms) -> BanditInstance | None:
    """`ole-proved` ignores features in which the rewards are not linear."""
    situation = at.situation
    return situation.table or (
        None if situation.arms and situation.problem.linear else situation.arms
    )


def _covered(name: str, at: Terms) -> Any:
    """The agent, if the situation meets the hypotheses of its theorem."""
    from ole.bandits.hypotheses import unmet_hypothesis

    try:  # at a short horizon, for which any buffer is large enough
        agent = registry.make_agent(name, replace(at.situation.problem, horizon=2), at.settings)
    except InputError:
        return None
    return None if unmet_hypothesis(agent, at.situation.world) else agent


def _linear(at: Terms, penalised: bool = False) -> dict[str, Any] | None:
    """The theorem's arguments, if `ole-proved` takes its settings here."""
    situation = at.situation
    if situation.table or penalised != bool(situation.kl_penalty) or not situation.is_our_bandit:
        return None
    agent = _covered("ole-proved", at)
    if agent is None or agent.settings.prior != "ridge":
        return None
    sizes = {"dimension": agent.chain.loss.model.size, "horizon": at.horizon}
    return sizes | {"pull": agent.settings.pull, "delta": at.delta}


def _finite(at: Terms) -> tuple[int, float, float] | None:
    """M, B and κ."""
    penalty = at.situation.kl_penalty
    if not (penalty and at.situation.is_our_bandit and (agent := _covered("ole-finite", at))):
        return None
    return agent.rewards.shape[-1], penalty, agent.optimism


def _finite_value(terms: tuple[int, float, float], _: Terms) -> float:
    # Its factor exp(4/B) soon passes the largest float.
    return LARGEST if terms[1] < 0.01 else context_bounds.finite_penalised_bound(*terms)


PROVED = (
    ProvedBound(
        "theorem-5.1/ole",
        "ole-proved",
        _tabular,
        lambda x, at: upper_bounds.ole_regret_bound(x.rewards, x.baseline, at.horizon, at.delta),
        "probable",
    ),
    ProvedBound(
        "theorem-5.1/ole-gap-free",
        "ole-proved",
        _tabular,
        lambda x, at: upper_bounds.ole_gap_free_bound(len(x.rewards), at.horizon, at.delta),
        "probable",
    ),
    ProvedBound(
        "theorem-5.1/linear",
        "ole-proved",
        _linear,
        lambda x, _: context_bounds.linear_gap_free_bound(**x),
        "probable",
        allows=("buffer",),
    ),
    ProvedBound(
        "theorem-5.1/linear-gap",
        "ole-proved",
        lambda at: (x := _linear(at)) and at.situation.smallest_gap and x,
        lambda x, at: context_bounds.linear_gap_bound(**x, gap=at.situation.smallest_gap or 0),
        "probable",
        allows=("buffer",),
    ),
    ProvedBound(
        "theorem-5.1/linear-penalised",
        "ole-proved",
        lambda at: _linear(at, penalised=True),
        lambda x, at: context_bounds.linear_penalised_bound(
            **x, kl_penalty=at.situation.kl_penalty or 0
        ),
        allows=("buffer",),
    ),
    ProvedBound(
        "theorem-5.1/penalised",
        "ole-finite",
        _finite,
        _finite_value,
        allows=("functions", "optimism", "particles"),
    ),
    ProvedBound(
        "theorem-5.1/gap-dependent",
        "ucb",
        lambda at: at.situation.arms,
        lambda x, at: upper_bounds.ucb_regret_bound(x.rewards, x.baseline, at.horizon),
    ),
    ProvedBound(
        "theorem-5.1/gap-free",
        "exp3",
        lambda at: at.situation.arms,
        lambda x, at: upper_bounds.exp3_regret_bound(len(x.rewards), at.horizon),
    ),
    ProvedBound(
        "prop-I.2",
        "uniformly good learners",
        lambda at: at.situation.table,
        _lai_robbins("paper"),
        "asymptotic floor",
    ),
    ProvedBound(
        "prop-I.2/known-baseline",
        "the same, if they know the baseline",
        lambda at: at.situation.table,
        _lai_robbins("known_baseline"),
        "asymptotic floor",
    ),
    ProvedBound(
        "theorem-5.1/penalised-lower-bound",
        EVERY_LEARNER,
        lambda at: at.situation.kl_penalty,
        lambda penalty, at: context_bounds.penalised_lower_bound(at.horizon, penalty),
        "floor elsewhere",
    ),
)


def _row(claim: str, side: str, agent: str, value: float | None, where: Situation) -> BoundRow:
    return BoundRow(
        claim=claim, side=side, agents=[agent], value=value, asymptotic=False, delta=None,
        informative=None, horizon=where.horizon, environment=where.as_data(),
        variant=where.variant, uniform_regret=where.uniform_regret,
    )  # fmt: skip


def proved_rows(
    situation: Situation, delta: float | None, entrant: registry.Entrant | None = None
) -> Iterator[BoundRow]:
    """Those that apply; with an `entrant`, only those that cover it.

    An upper bound is informative if it is below the worst possible regret.
    """
    settings = entrant.settings if entrant else {}
    terms = Terms(situation, situation.horizon, delta, settings)
    for bound in PROVED:
        if entrant and not (is_agent(entrant, bound.agent) and set(settings) <= set(bound.allows)):
            continue
        if (instance := bound.instance(terms)) is None:
            continue
        value, worst = min(bound.value(instance, terms), LARGEST), situation.worst_regret
        is_upper = bound.kind in ("mean", "probable")
        yield _row(bound.claim, "upper" if is_upper else "lower", bound.agent, value, situation) | {
            "asymptotic": bound.kind == "asymptotic floor",
            "delta": delta if bound.kind == "probable" else None,
            "informative": is_upper and worst is not None and value < worst,
        }


def is_agent(entrant: registry.Entrant, name: str) -> bool:
    """A user's class may have the name of one of ours."""
    is_named = entrant.name == name and name in registry.AGENTS
    return is_named and entrant.kind is registry.agent_class(name)


@dataclass(frozen=True)
class Pair:
    """Two instances that no learner can do well on at once. In the second, `arm` is raised."""

    claim: str
    first: BanditInstance
    second: BanditInstance
    arm: int | None = None

    def row(
        self, situation: Situation, agent: str = EVERY_LEARNER, value: float | None = None
    ) -> BoundRow:
        instances = [self.first.as_data(), self.second.as_data()]
        row = _row(self.claim, "lower", agent, value, situation)
        return row | {"instances": instances, "arm": self.arm}


def pairs_for(situation: Situation) -> list[Pair]:
    if situation.table is None:
        return []
    return [*_raised_pairs(situation.table), _hardest_pair(situation.horizon)]


def listing(
    situation: Situation, delta: float | None, judged: Sequence[BoundRow] = ()
) -> list[BoundRow]:
    """Every bound that applies. The `judged` rows take the place of those of the same claim."""
    rows = [*proved_rows(situation, delta), *(pair.row(situation) for pair in pairs_for(situation))]
    claims, places = {row["claim"] for row in judged}, {b.claim: n for n, b in enumerate(PROVED)}
    rows = [*(row for row in rows if row["claim"] not in claims), *judged]
    return sorted(rows, key=lambda row: places.get(row["claim"], len(places)))


def _raised_pairs(instance: BanditInstance) -> list[Pair]:
    """For the worse arms nearest the best, which are the hardest to tell from it."""
    rewards, gaps = instance.rewards, instance.gaps
    worse = [arm for arm, gap in enumerate(gaps) if gap > 0 and arm != instance.baseline]
    pairs = []
    for arm in sorted(worse, key=gaps.__getitem__)[:MOST_RAISED_ARMS]:
        raised = min(1.0, round(max(rewards) + gaps[arm], 15))
        second = BanditInstance((*rewards[:arm], raised, *rewards[arm + 1 :]), instance.baseline)
        pairs.append(Pair("prop-I.2/finite-time", instance, second, arm))
    return pairs


def _hardest_pair(horizon: int) -> Pair:
    half = 0.5 / math.sqrt(horizon)
    first, second = (BanditInstance((0.5 + shift, 0.5 - shift), 0) for shift in (half, -half))
    return Pair("theorem-5.1/lower-bound", first, second)
