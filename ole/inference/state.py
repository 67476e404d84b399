"""What the parts of a chain pass to one another. Runs are the last axis, unless a part says not."""

from typing import Any, NamedTuple

from jax import Array


class State(NamedTuple):
    """Saved learners hold these arrays in this order."""

    particles: Array  # (parameters, particles, runs)
    last_noise: Array
    data: Any  # the loss's
    tuning: Any  # the preconditioner's
    summary: Any  # what else the loss keeps
    overshooting: Array  # the recent share of steps that were unstable, or far outside the ball
    weights: Any = None  # between steps: the particles as weights of the contexts' own features


class Round(NamedTuple):
    t: Array
    active: Array | None  # Nₜ, or None when every slot is in use
    newest: Any  # the comparison just made, as the loss describes it
    batch_key: Array
    weight: Any  # of the summed loss in the target's exponent
    step: Array  # ηₜ
