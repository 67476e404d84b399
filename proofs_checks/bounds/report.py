"""`regret_bounds`: the function behind `ole-check bounds`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

from proofs_checks.bounds import proved
from proofs_checks.bounds.results import BoundsReport
from proofs_checks.bounds.situations import PENALTY, Situation, situations
from theory.errors import require
from theory.exact import Number

if TYPE_CHECKING:
    from ole.core.interfaces import Environment
    from ole.registry import AgentLike

HORIZONS = (100, 1_000, 10_000)
MAX_HORIZON, MAX_CELLS = 10**18, 200


def regret_bounds(
    rewards: Sequence[Number] | None = None,
    baseline: int | None = None,
    horizon: int | Iterable[int] = HORIZONS,
    *,
    environment: "str | Environment | Callable[[int], Environment] | None" = None,
    environment_settings: Mapping[str, Any] | None = None,
    bound: str | None = None,
    delta: float | None = None,
    kl_penalty: float | None = None,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    search: bool = False,
    simulate: bool = False,
    agents: "AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike]" = (),
    settings: Mapping[str, Any] | None = None,
    runs: int = 64,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> BoundsReport:
    """List the proved bounds on regret, and hold agents to them and to a formula of your own.

    Args:
        rewards: Each arm's reward, in [0, 1]. Give these or an `environment`.
        baseline: The arm of every comparison. Without one the pair is free.
        horizon: T, or several.
        environment: A kind such as "linear", an environment, or a function from T to one.
        environment_settings: The keys of that kind. A value may be a formula such as "1/sqrt(T)".
        bound: A formula such as "C*K*log(T)", which bounds mean regret.
        delta: Then `bound`, and those of `ole-proved`, hold with probability 1 − delta instead.
        kl_penalty: B. Regret and its bounds are then for reward − B·KL(π ‖ uniform).
        sweep: Several values for one key of the environment, or for "kl_penalty".
        search: Look for the instance on which each agent most exceeds `bound`.
        simulate: Play the agents that have proved bounds, if no `agents` are given.
        agents: Names or values, as for `ole.simulate`.
        settings: The agents' settings, as for `ole.simulate`.
        runs: Independent runs on each instance.
        seed: Of the runs and of the search.
        progress: Called with each share of the work as it is done.

    Returns:
        A report, whose `ok` is false if the runs contradict any bound.

    Example:
        >>> regret_bounds([0.6, 0.5], 0, 1000, bound="K*log(T)", agents="ucb").ok
        False
    """
    require(delta is None or 1e-30 <= delta < 1, f"delta must be 1e-30 to below 1, not {delta}")
    require(bound is not None or not search, "a search needs a formula: give --bound")
    is_list = isinstance(rewards, Iterable | None) and not isinstance(rewards, str)
    require(is_list, "rewards are a list; give anything else as environment=…")
    rewards = None if rewards is None else list(rewards)
    given = dict(environment_settings or {})
    named = {"rewards": rewards, "baseline": baseline, PENALTY: kl_penalty}
    given |= {key: value for key, value in named.items() if value is not None}
    swept = {key: list(values) for key, values in (sweep or {}).items()}
    places = _places(environment, given, _horizons(horizon), swept, search)
    report = BoundsReport(bound=bound, delta=delta, sweep=next(iter(swept), None))
    report |= {"bounds": [], "tested": [], "growth": [], "worst": [], "simulated": {}}
    if simulate or agents or settings or bound is not None:
        from proofs_checks.bounds.examination import Examination

        examination = Examination(report, runs, seed, progress)
        places = examination.run(places, agents, settings or {}, search)
    else:
        report["bounds"] = [row for place in places for row in proved.listing(place, delta)]
    last = places[-1]
    report |= last.table.as_data() if last.table else {}
    report |= {"environment": last.as_data(), "horizon": last.horizon}
    report |= {"worst_regret": last.worst_regret, "uniform_regret": last.uniform_regret}
    report["ok"] = not any(row.get("contradicted") for row in report["bounds"] + report["tested"])
    return report


def _horizons(horizon: int | Iterable[int]) -> list[int]:
    horizons = list(horizon) if isinstance(horizon, Iterable) else [horizon]
    require(bool(horizons), "give at least one horizon")
    for each in horizons:
        is_valid = isinstance(each, Integral) and 2 <= each <= MAX_HORIZON
        require(is_valid, f"the horizon must be a whole number from 2 to 10^18, not {each!r:.40}")
    return sorted(set(map(int, horizons)))


def _places(
    source: Any, given: dict[str, Any], horizons: list[int], sweep: dict[str, Any], search: bool
) -> list[Situation]:
    require(len(sweep) <= 1, "only one key can be swept")
    cells = len(horizons)
    for key, values in sweep.items():
        require(key not in ("T", "horizon"), "give several horizons with --horizon T1,T2,…")
        require(key not in given, f"{key} is both set and swept")
        require(bool(values), f"the sweep of {key} has no values")
        cells *= len(values)
    require(cells <= MAX_CELLS, f"horizons × swept values is {cells:,}; the limit is {MAX_CELLS}")
    if source is None:
        has_rewards = "rewards" in given or "rewards" in sweep
        hint = "give --rewards, such as --rewards 0.9,0.5,0.1, or choose an --env, or --search"
        require(has_rewards or search, hint)
        source = "rewards" if has_rewards else "gap"
    return list(situations(source, given, horizons, sweep))
