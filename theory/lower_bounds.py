"""Lower bounds on regret against a fixed baseline: asymptotic, and at a finite horizon."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import sympy as sp
from scipy import special

from theory.bernoulli import bernoulli_kl
from theory.errors import require
from theory.exact import Number, decimal_string, exact_rewards
from theory.functions import kl, sigmoid

__all__ = ["change_of_measure_bound", "lai_robbins", "two_arm_bayes_regret"]

MAX_BAYES_HORIZON = 10**7


def arm_cost(reward: sp.Expr, best: sp.Expr, baseline: sp.Expr) -> sp.Expr:
    """One arm's term in eq. I.1: its gap over the divergence of its win rate from the best."""
    return (best - reward) / kl(sigmoid(reward - baseline), sigmoid(best - baseline))


def lai_robbins_constants(rewards: Sequence[sp.Expr], baseline: int) -> dict[str, sp.Expr]:
    best = max(rewards)
    costs = {
        arm: arm_cost(reward, best, rewards[baseline])
        for arm, reward in enumerate(rewards)
        if reward < best
    }
    # A best arm a full unit above the baseline cannot be beaten: no alternative confuses.
    unbeatable = best - rewards[baseline] == 1
    unknown = [] if unbeatable else [cost for arm, cost in costs.items() if arm != baseline]
    return {"paper": sp.Add(*costs.values()), "known_baseline": sp.Add(*unknown)}


def lai_robbins(rewards: Sequence[Number], baseline: int, digits: int = 30) -> dict[str, str]:
    """The coefficient of ln T in Proposition I.2, and for agents that know the baseline.

    Both are decimal strings, summed over the strictly worse arms.
    """
    constants = lai_robbins_constants(exact_rewards(rewards, baseline), baseline)
    return {name: decimal_string(value, digits) for name, value in constants.items()}


def change_of_measure_bound(
    rewards: Sequence[float],
    baseline: int,
    horizon: int,
    raised_reward: float,
    shares: Mapping[int, float],
) -> float:
    """A floor on any agent's expected regret at `horizon`, from how it does on other instances.

    `shares[arm]` is the agent's expected share of pulls of `arm` when that arm alone is moved
    to `raised_reward`. Its expected pulls n here then obey n·kl(p, p′) ≥ kl(n/T, share).
    """
    values = [float(value) for value in exact_rewards(rewards, baseline)]
    require(horizon >= 1, f"the horizon must be at least 1, not {horizon}")
    require(0 <= raised_reward <= 1, f"the raised reward is {raised_reward}, outside [0, 1]")
    raised = special.expit(raised_reward - values[baseline])
    regret = 0.0
    for arm, share in shares.items():
        require(arm in range(len(values)) and arm != baseline, f"arm {arm} cannot be raised")
        require(0 <= share <= 1, f"the share of arm {arm} is {share}, outside [0, 1]")
        divergence = bernoulli_kl(special.expit(values[arm] - values[baseline]), raised)
        regret += (max(values) - values[arm]) * _fewest_pulls(divergence, share, horizon)
    return regret


def _fewest_pulls(divergence: float, share: float, horizon: int) -> float:
    from scipy import optimize  # Slow to import, and a table of bounds does without it.

    share = min(share, 1 - 1e-12)

    def slack(fraction: float) -> float:
        return horizon * fraction * divergence - bernoulli_kl(fraction, share)

    return horizon * float(optimize.brentq(slack, 0, share, xtol=1e-16)) if share > 0 else 0.0


def two_arm_bayes_regret(horizon: int) -> float:
    """The least mean regret of any learner over the two arms ½ ± gap/2, with gap 1/√horizon.

    The sign is a fair coin, and the learner sees one comparison of the arms each round. The best
    it can do is to follow the majority of the comparisons so far.
    """
    from scipy import stats  # Slow to import, and the other bounds do without it.

    require(1 <= horizon <= MAX_BAYES_HORIZON, f"the horizon must be 1 to {MAX_BAYES_HORIZON}")
    gap = 1 / math.sqrt(horizon)
    seen = np.arange(horizon)
    wins = stats.binom(seen, special.expit(gap))
    ties = np.where(seen % 2 == 0, wins.pmf(seen // 2), 0.0)
    return gap * float(np.sum(wins.cdf((seen - 1) // 2) + ties / 2))
