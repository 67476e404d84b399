"""Whether an environment meets the hypotheses of an agent's theorem. No agent can tell that."""

from typing import Any

import jax
import numpy as np
from scipy.special import expit

from ole.bandits.environments import FixedArms, RandomContexts
from ole.bandits.finite import FiniteOle
from ole.bandits.ole_agent import Ole
from ole.core.penalty import Penalised
from ole.inference import linear

ROUNDING = 1e-5


def unmet_hypothesis(agent: Any, environment: Any) -> str | None:
    """The first that fails. None also for an agent with no theorem, or your own environment."""
    is_proved = isinstance(agent, Ole) and agent.settings.prior in ("box", "ridge")
    if not (is_proved or isinstance(agent, FiniteOle)):
        return None
    environment = environment.plain if isinstance(environment, Penalised) else environment
    if isinstance(environment, FixedArms):
        gaps, baseline = np.asarray(environment.gaps, float), environment.baseline
        if np.abs(expit(gaps - gaps[:, None]) - environment.preferences).max() > ROUNDING:
            return "the preferences do not follow the Bradley–Terry–Luce model"
        logit = np.ptp(gaps) if baseline is None else np.abs(gaps - gaps[baseline]).max()
        if logit > 1 + ROUNDING:
            return f"an arm's reward is {logit:.3g} from its opponent's, and the limit is 1"
    elif not isinstance(environment, RandomContexts):
        return None
    return _of_proved(agent, environment) if is_proved else _of_finite(agent, environment)


def _of_proved(agent: Ole, environment: FixedArms | RandomContexts) -> str | None:
    s, problem, model = agent.settings, agent.problem, agent.chain.loss.model
    if s.prior == "box":
        has_penalty = problem.kl_penalty is not None
        return "with a KL penalty, the theorem is for prior=ridge" if has_penalty else None
    if problem.contextual if model.name == "tabular" else not problem.linear:
        return "the rewards are not linear in the model's features"
    length, weights = linear.norm_bounds(problem, model)
    if isinstance(environment, FixedArms):
        rows = np.eye(problem.arms) if model.name == "tabular" else environment.features
        rows, gaps = np.asarray(rows, float), np.asarray(environment.gaps, float)
        shortest = np.linalg.lstsq(rows - rows[0], gaps[0] - gaps, rcond=ROUNDING)[0]
        weights = float(np.linalg.norm(shortest))
    if s.ridge < 4 * length**2 * (1 - ROUNDING):
        return f"the ridge is below 4‖x‖², which is {4 * length**2:.3g}"
    if s.optimism_schedule == "ellipsoid" and s.pull < s.ridge**0.5 * weights * (1 - ROUNDING):
        return f"the pull is below √ridge·‖θ*‖, which is {s.ridge**0.5 * weights:.3g}"
    return None


def _of_finite(agent: FiniteOle, environment: FixedArms | RandomContexts) -> str | None:
    if isinstance(environment, FixedArms):
        gaps = environment.gaps[None]
    else:
        gaps = jax.vmap(environment.arm_gaps)(environment.contexts)
    # Comparisons cannot see a shift of all rewards in one context.
    shifts = np.asarray(agent.rewards) + np.asarray(gaps)[..., None]
    is_held = (np.ptp(shifts, axis=1).max(axis=0) <= ROUNDING).any()
    return None if is_held else "none of the functions is the true one"
