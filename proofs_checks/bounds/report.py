"""`regret_bounds`: the table behind `ole-check bounds`."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from proofs_checks.bounds import formulas
from proofs_checks.bounds.formulas import BanditInstance
from theory.errors import require
from theory.exact import Number, exact_rewards

PROVED_AGENTS = ("ole-proved", "ucb", "exp3")
FALSE_ALARM = 1e-3
MAX_ARMS, MAX_HORIZON = 1000, 10**18
SUMMARY = ("regret_mean", "regret_se", "regret_median", "regret_tail", "curve")


def regret_bounds(
    rewards: Sequence[Number],
    baseline: int,
    horizon: int,
    *,
    delta: float | None = None,
    simulate: bool = False,
    agents: Sequence[Any] | Mapping[str, Any] = (),
    runs: int = 64,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> dict[str, Any]:
    """Every proved bound on regret for these rewards in [0, 1], against this baseline arm.

    Upper bounds are on expected regret; with `delta`, those of `ole-proved` hold with probability
    1 − delta. `simulate` plays the agents that have upper bounds, or else the `agents` given, as
    for `ole.simulate`. `ok` is false if a run contradicts a bound, at the stated `confidence`.
    """
    require(len(rewards) <= MAX_ARMS, f"there may be at most {MAX_ARMS:,} arms")
    instance = BanditInstance(tuple(map(float, exact_rewards(rewards, baseline))), baseline)
    require(2 <= horizon <= MAX_HORIZON, f"the horizon must be 2 to 10^18, not {horizon}")
    require(delta is None or 1e-30 <= delta < 1, f"delta must be 1e-30 to below 1, not {delta}")
    result: dict[str, Any] = {
        **instance.as_data(),
        "horizon": horizon,
        "worst_regret": horizon * max(instance.gaps),
        "uniform_regret": horizon * fmean(instance.gaps),
        "bounds": [
            *formulas.upper_rows(instance, horizon, delta),
            *formulas.asymptotic_rows(instance, horizon),
        ],
        "simulated": {},
    }
    if simulate or agents:
        _add_trials(result, instance, agents or PROVED_AGENTS, delta, runs, seed, progress)
    else:
        pairs = [*formulas.raised_pairs(instance), formulas.hardest_pair(horizon)]
        result["bounds"] += [pair.row() for pair in pairs]
    return result | {"ok": not any(row.get("contradicted") for row in result["bounds"])}


def _add_trials(
    result: dict[str, Any],
    instance: BanditInstance,
    agents: Any,
    delta: float | None,
    runs: int,
    seed: int,
    progress: Callable[[float], None] | None,
) -> None:
    from ole import registry
    from ole.experiments.contest import labelled
    from proofs_checks.bounds.trials import BoundTest

    entrants, rows, horizon = labelled(agents), result["bounds"], result["horizon"]
    raised = formulas.raised_pairs(instance)
    # An agent meets at most two upper bounds and the hardest pair; a raised pair takes two ends.
    miss = FALSE_ALARM / (len(entrants) * (3 + 2 * len(raised)))
    plays = len(entrants) * (3 + len(raised))
    advance = progress and (lambda share: progress(share / plays))
    for label, entrant in entrants.items():
        covered = label in PROVED_AGENTS and entrant == registry.agent(label)
        if covered and label == "ole-proved" and delta is not None:
            entrant = registry.agent(entrant, delta=delta)
        trial = BoundTest(label, entrant, horizon, runs, seed, miss, advance)
        home = trial.play(instance, [pair.arm for pair in raised])
        result["simulated"][label] = {key: home[key] for key in SUMMARY}
        for row in rows:
            if covered and row["side"] == "upper" and row["agents"] == [label]:
                row |= trial.against_upper(row, instance, home.regrets)
        rows += trial.against_raised(raised, home)
        rows.append(trial.against_hardest(formulas.hardest_pair(horizon)))
    result |= {"runs": runs, "confidence": 1 - FALSE_ALARM}
