"""The settings of OLE. The printed and the proved agent differ from the default in these alone."""

from typing import Literal

from pydantic import Field

from ole.core.pytrees import traced_settings
from ole.core.settings import NonNegative, Positive
from ole.inference.chain_settings import ChainSettings


@traced_settings
class OleSettings(ChainSettings):
    optimism: NonNegative = 1.15  # κ₀
    optimism_schedule: Literal["constant", "log", "horizon", "remaining", "union"] = "remaining"
    foresight: Positive = 0.012  # the weight of the rounds left, in "remaining" and "horizon"
    delta: float = Field(0.0, ge=0, lt=1)  # δ of the "union" schedule; 0 stands for 1/T
    index: Literal["upside", "advantage", "reward"] = "upside"
    pair: Literal["plausible", "informative"] = "plausible"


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
