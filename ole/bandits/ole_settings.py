"""The settings of OLE. The printed and the proved agent differ from the default in these alone."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from ole.core.problem import Problem
from ole.core.pytrees import traced_settings
from ole.core.settings import NonNegative, Positive, added
from ole.inference.chain_settings import ChainSettings

Schedule = Literal["constant", "log", "horizon", "remaining", "union", "ellipsoid"]


@traced_settings
class OleSettings(ChainSettings):
    optimism: NonNegative = 1.15  # κ₀
    optimism_schedule: Schedule = "remaining"
    foresight: Positive = 0.012  # the weight of the rounds left, in "remaining" and "horizon"
    delta: float = Field(0.0, ge=0, lt=1)  # δ of "union" and "ellipsoid"; 0 stands for 1/T
    pull: NonNegative = added(0.0)  # R of "ellipsoid"; 0: what the problem implies
    index: Literal["upside", "advantage", "reward"] = "upside"
    pair: Literal["plausible", "informative", "leader"] = "plausible"


# Algorithms 1 to 4 as printed. The manual states each choice that the paper leaves open.
PRINTED = {
    "loss": "mean",
    "temperature": 1e-4,
    "prior": "gaussian",
    "radius": 5 / 3,  # the smallest ball that holds every tabular reward in [0, 1]
    "step_size": 3.0,
    "preconditioned": False,
    "preconditioner": "bound",
    "integrator": "euler",
    "noise": "gaussian",
    "particles": 16,
    "optimism": 1.0,
    "optimism_schedule": "log",
    "foresight": 0.02,
    "index": "reward",
    "pair": "informative",
}

# The settings of theorem-5.1/ole. It holds for any even `particles`, and any `delta`.
PROVED = {
    "model": "tabular",
    "prior": "box",
    "step_size": 1.0,
    "preconditioner": "bound",
    "integrator": "euler",
    "noise": "balanced",
    "particles": 16,
    "optimism": 1.9,
    "optimism_schedule": "union",
    "foresight": 0.02,
    "index": "advantage",
}


def printed(problem: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    return PRINTED


def proved(problem: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of theorem-5.1/linear where it is asked for or is the one that applies."""
    if not isinstance(problem, Problem):
        return PROVED
    model = given.get("model", "auto")
    has_features = problem.dimension > 0 and model != "tabular"
    # A table is linear in one feature an arm, and only the linear theorem has a penalty.
    is_linear = has_features and (problem.linear or problem.contextual)
    usual = "ridge" if is_linear or problem.kl_penalty is not None else "box"
    if given.get("prior", usual) != "ridge":
        return PROVED
    from theory import context_bounds

    has_features &= is_linear or model != "auto" or "prior" in given
    size = problem.dimension if has_features else problem.arms
    return PROVED | {
        "model": "linear" if has_features else "tabular",
        "prior": "ridge",
        "drift_steps": context_bounds.drift_steps(size),
        "noise": "axes",
        "particles": 2 * size,
        "optimism": float(context_bounds.LINEAR_OPTIMISM),
        "optimism_schedule": "ellipsoid",
        "pair": "leader",
    }
