"""The settings of a `Chain`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ole.core.settings import NonNegative, Positive, added
from ole.inference.langevin import Integrator
from ole.inference.layout import Noise
from ole.inference.models import ModelSettings
from ole.inference.schedules import Decay, Growth


class ChainSettings(ModelSettings):
    # The target
    loss: Literal["sum", "mean"] = "sum"
    temperature: Positive = 1.0  # β
    update: Literal["replay", "online"] = "replay"
    radius: Positive = 10.0  # B, in units of σ₀·√parameters
    prior: Literal["auto", "learned", "gaussian", "box", "ridge"] = "auto"  # learned, if it can be
    first_scale: Positive = 0.4  # the σ₀ that a learned prior starts from, and leans towards
    ridge: NonNegative = added(0.0)  # λ of prior=ridge; 0: the least that its theorem allows

    # The step
    step_size: Positive = 0.7  # η₀
    step_schedule: Decay = "constant"
    step_interval: int = Field(0, ge=0, le=10**4)  # in rounds; 0: the chain's own
    drift_steps: int = added(1, ge=1, le=100)  # in a round; only the last has noise
    preconditioned: bool = True
    preconditioner: Literal["auto", "curvature", "bound"] = "auto"  # curvature, where it can be
    integrator: Integrator = "leimkuhler-matthews"
    noise: Noise = "sign"

    # The ensemble
    particles: int = Field(8, ge=2, le=2**16)  # N₀
    particle_schedule: Growth = "constant"
    max_particles: int = Field(128, ge=2, le=2**16)

    # The data
    gradient: Literal["auto", "exact", "minibatch"] = "auto"
    batch: int = Field(0, ge=0, le=2**14)  # B₀; 0: the chain's own
    batch_schedule: Growth = "constant"
    max_batch: int = Field(256, ge=1, le=2**14)
    buffer: int = Field(2**17, ge=1, le=10**7)
    batch_noise: Positive = 0.25
    first_episode: int = Field(100, ge=1, le=10**7)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.particle_schedule != "constant" and self.particles > self.max_particles:
            raise ValueError("particles must not exceed max_particles")
        if self.batch_schedule != "constant" and self.batch > self.max_batch:
            raise ValueError("batch must not exceed max_batch")
        if self.noise == "balanced" and (
            self.particles % 2 or self.particle_schedule != "constant"
        ):
            raise ValueError("balanced noise needs a constant, even number of particles")
        if self.noise == "axes" and self.particle_schedule != "constant":
            raise ValueError("noise=axes needs a constant number of particles")
        is_inexact = self.update == "online" or self.gradient == "minibatch"
        if self.prior in ("box", "ridge") and is_inexact:
            raise ValueError(f"the {self.prior} prior needs update=replay and an exact gradient")
        if self.step_interval > 1 and self.particle_schedule != "constant":
            raise ValueError("a growing ensemble needs a step_interval of 1")
        if self.update == "online" and self.gradient != "auto":
            raise ValueError("update=online has the newest comparison's gradient, and no other")
        return self
