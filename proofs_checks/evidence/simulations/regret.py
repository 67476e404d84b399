"""Simulated regret against the lower bounds, the growth rates and the proved upper bounds."""

import math
from typing import Any

import numpy as np

from proofs_checks.evidence.simulations.recordings import BASELINE, PEEKING, REWARDS, regrets

Z = 4.75  # a one-sided normal tail of 10⁻⁶
HORIZON = 10_000
GROWTH_HORIZONS = (1000, 100_000)
GROWTH_LIMIT = 6  # √T would give 10, and linear regret 100


def _runs(full: bool) -> int:
    return 1024 if full else 256


def _mean_and_error(values: np.ndarray) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1) / math.sqrt(len(values)))


def _five_arms(agent: str, horizon: int, seed: int, full: bool) -> np.ndarray:
    return regrets(agent, REWARDS, BASELINE, horizon, _runs(full), seed)


def hard_family_regret(agent: str, horizon: int, runs: int, seed: int) -> tuple[float, float]:
    """Mean regret and its standard error over both signs of ½ ± gap/2, with gap 1/√horizon."""
    half = 0.5 / math.sqrt(horizon)
    signs = [regrets(agent, (0.5 + s, 0.5 - s), 0, horizon, runs, seed) for s in (half, -half)]
    return _mean_and_error((signs[0] + signs[1]) / 2)


def change_of_measure_floor(
    agent: str, rewards: tuple[float, ...], baseline: int, horizon: int, runs: int, seed: int
) -> float:
    """The regret that the agent must pay here for doing as well as it does with one arm at 1."""
    from theory.lower_bounds import change_of_measure_bound

    shares = {}
    for arm, reward in enumerate(rewards):
        if arm != baseline and reward < max(rewards):
            raised = (*rewards[:arm], 1.0, *rewards[arm + 1 :])
            mean, error = _mean_and_error(regrets(agent, raised, baseline, horizon, runs, seed))
            # Every other pull costs at least 1 − max(rewards), which bounds the share from below.
            shares[arm] = max(0.0, 1 - (mean + Z * error) / ((1 - max(rewards)) * horizon))
    return change_of_measure_bound(rewards, baseline, horizon, 1.0, shares)


def finite_time_lower_bounds(seed: int, full: bool) -> tuple[bool, str]:
    """At T = 10⁴ `ole` respects the change-of-measure bound on five arms and the exact Bayes
    regret on two, and an agent that peeks at the truth breaks both. Each of five estimates gets
    4.75 standard errors, so the false-alarm rate is below 10⁻⁵.
    """
    from theory.lower_bounds import two_arm_bayes_regret

    bayes, runs = two_arm_bayes_regret(HORIZON), _runs(full)
    respected, figures = {}, {}
    for agent in ("ole", PEEKING):
        floor = change_of_measure_floor(agent, REWARDS, BASELINE, HORIZON, runs, seed)
        five, five_error = _mean_and_error(_five_arms(agent, HORIZON, seed, full))
        two, two_error = hard_family_regret(agent, HORIZON, runs, seed)
        respected[agent] = (five + Z * five_error >= floor, two + Z * two_error >= bayes)
        figures[agent] = (
            f"{five:.0f} ± {five_error:.0f} against a floor of {floor:.0f} on five arms and "
            f"{two:.1f} ± {two_error:.1f} against {bayes:.1f} on two"
        )
    return all(respected["ole"]) and not any(respected[PEEKING]), (
        f"At T = 10⁴ ole's regret was {figures['ole']}; a peeking agent's was {figures[PEEKING]}."
    )


def logarithmic_growth(seed: int, full: bool) -> tuple[bool, str]:
    """At fixed gaps, from T = 10³ to 10⁵, the mean regret of `ole` over all runs grows by a factor
    under 6, as a + b·ln T does and √T does not; `greedy` and `uniform` fail that test. The factor
    is 3.4 ± 0.2. To fail otherwise takes three runs that settle on a worse arm, and none of 3,072
    did. At the rate that this suggests, 1 in 3,000, the false-alarm rate is about 10⁻⁴.
    """
    means = {
        agent: [_five_arms(agent, horizon, seed, full).mean() for horizon in GROWTH_HORIZONS]
        for agent in ("ole", "greedy", "uniform")
    }
    growth = {agent: float(after / before) for agent, (before, after) in means.items()}
    before, after = means["ole"]
    return growth["ole"] < GROWTH_LIMIT < min(growth["greedy"], growth["uniform"]), (
        f"From T = 10³ to 10⁵ ole's mean regret went from {before:.0f} to {after:.0f}: it grew "
        f"{growth['ole']:.1f}-fold (limit {GROWTH_LIMIT}), greedy's {growth['greedy']:.0f}-fold "
        f"and uniform's {growth['uniform']:.0f}-fold."
    )


def hard_family_growth(seed: int, full: bool) -> tuple[bool, str]:
    """On two arms ½ ± gap/2 with gap 1/√T and both signs, from T = 10² to 10⁴, the regret of `ole`
    grows with an exponent in [0.4, 0.6] and is never 4.75 standard errors under the exact Bayes
    regret. The exponent's limits are over 6 standard errors away, so the false-alarm rate is
    below 10⁻⁵.
    """
    from theory.lower_bounds import two_arm_bayes_regret

    horizons = (100, 1000, HORIZON)
    means, errors = np.transpose(
        [hard_family_regret("ole", t, _runs(full), seed) for t in horizons]
    )
    floors = np.array([two_arm_bayes_regret(t) for t in horizons])
    exponent = math.log(means[-1] / means[0]) / math.log(horizons[-1] / horizons[0])
    return bool(0.4 <= exponent <= 0.6 and (means + Z * errors >= floors).all()), (
        f"With gap 1/√T, ole's regret at T = 10², 10³, 10⁴ was "
        f"{', '.join(f'{m:.1f} ± {e:.1f}' for m, e in zip(means, errors, strict=True))}, growing "
        f"like T^{exponent:.2f}; the Bayes floors are {', '.join(f'{f:.1f}' for f in floors)}."
    )


def _under_bound(agent: str, bound: float, seed: int, full: bool) -> tuple[bool, str]:
    mean, error = _mean_and_error(_five_arms(agent, HORIZON, seed, full))
    uniform = HORIZON * (max(REWARDS) - sum(REWARDS) / len(REWARDS))
    return mean <= bound < uniform, (
        f"On five arms at T = 10⁴ the regret of {agent} was {mean:,.0f} ± {error:.0f}, against a "
        f"proved bound of {bound:,.0f}; uniform play has {uniform:,.0f}."
    )


def ucb_bound(seed: int, full: bool) -> tuple[bool, str]:
    """On five arms at T = 10⁴ the regret of `ucb` is under its proved bound, itself under that of
    uniform play. The margin is over 100 standard errors: the false-alarm rate is below 10⁻⁶.
    """
    from theory.upper_bounds import ucb_regret_bound

    return _under_bound("ucb", ucb_regret_bound(REWARDS, BASELINE, HORIZON), seed, full)


def exp3_bound(seed: int, full: bool) -> tuple[bool, str]:
    """On five arms at T = 10⁴ the regret of `exp3` is under its proved bound, itself under that of
    uniform play. The margin is over 40 standard errors: the false-alarm rate is below 10⁻⁶.
    """
    from theory.upper_bounds import exp3_regret_bound

    return _under_bound("exp3", exp3_regret_bound(len(REWARDS), HORIZON), seed, full)


def ole_bounds(seed: int, full: bool) -> tuple[bool, str]:
    """On five arms at T = 10⁵ every run of `ole-proved` is under both of its bounds in expectation,
    themselves under the regret of uniform play. The margin is over 20 standard deviations of one
    run: the false-alarm rate is below 10⁻⁶.
    """
    from theory.upper_bounds import ole_gap_free_bound, ole_regret_bound

    horizon = 100_000
    found = regrets("ole-proved", REWARDS, BASELINE, horizon, 256 if full else 8, seed)
    with_gaps = ole_regret_bound(REWARDS, BASELINE, horizon)
    gap_free = ole_gap_free_bound(len(REWARDS), horizon)
    uniform = horizon * (max(REWARDS) - sum(REWARDS) / len(REWARDS))
    mean, error = _mean_and_error(found)
    return all(found.max() <= bound < uniform for bound in (with_gaps, gap_free)), (
        f"On five arms at T = 10⁵ the regret of ole-proved was {mean:,.0f} ± {error:.0f}, and at "
        f"most {found.max():,.0f}, against proved bounds of {with_gaps:,.0f} with the gaps and "
        f"{gap_free:,.0f} without; uniform play has {uniform:,.0f}."
    )


def story_curves(seed: int, full: bool) -> dict[str, Any]:
    """The regret of `ole` against the horizon, at fixed gaps and at the worst gap 1/√T.

    Each point is its own experiment with that horizon: `{t, mean, se}`, and for the worst gap
    also `bayes`, the least regret of any learner.
    """
    from theory.lower_bounds import two_arm_bayes_regret

    fixed, worst = [], []
    for t in (100, 300, 1000, 3000, 10_000, 30_000, 100_000, *([300_000, 10**6] if full else [])):
        # Regret at fixed gaps is heavy-tailed, so short horizons take more runs.
        runs = max(_runs(full), min(2048, 5 * 10**7 // t))
        mean, error = _mean_and_error(regrets("ole", REWARDS, BASELINE, t, runs, seed))
        fixed.append({"t": t, "mean": mean, "se": error, "runs": runs})
        mean, error = hard_family_regret("ole", t, _runs(full), seed)
        worst.append({"t": t, "mean": mean, "se": error, "bayes": two_arm_bayes_regret(t)})
    instance = {"rewards": list(REWARDS), "baseline": BASELINE, "runs": _runs(full)}
    return instance | {"fixed_gaps": fixed, "worst_gap": worst}
