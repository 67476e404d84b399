"""An ensemble of Langevin chains that follows exp(−loss/β)·prior as comparisons arrive.

A chain is composed of a target, which is a `loss` and a `prior`; a `preconditioner`, which keeps
its metric; and the integrator and the noise that its settings name. `samplers.py` picks them.
"""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree
from ole.core.random_keys import substream
from ole.inference import ensemble, langevin, layout, schedules
from ole.inference.chain_settings import ChainSettings
from ole.inference.losses import Loss
from ole.inference.preconditioners import Preconditioner
from ole.inference.priors import ChainPrior, Pull
from ole.inference.state import Round, State


@pytree
class Chain:
    settings: ChainSettings
    loss: Loss
    prior: ChainPrior
    preconditioner: Preconditioner

    def init(self, key: Array) -> State:
        s, runs, size = self.settings, len(key), self.loss.model.size
        prior_key, noise_key = jax.vmap(jax.random.split, out_axes=1)(key)
        draws = self.prior.first(layout.draw_noise(prior_key, size, self.capacity, "gaussian"))
        state = State(
            layout.project(s.prior_scale * draws, self._radius(s.prior_scale))[0],
            layout.draw_noise(noise_key, size, self.capacity, s.noise),
            self.loss.no_data(runs),
            self.preconditioner.first(self.loss, self.capacity, runs),
            self.loss.no_summary(runs),
            jnp.zeros(runs, jnp.float32),
        )
        return state._replace(weights=self.loss.weights(state))

    def update(
        self, state: State, key: Array, t: Array, context: Any, pair: Array, won: Array
    ) -> State:
        """Take in a comparison, and move every particle by a Langevin step."""
        s, loss, active = self.settings, self.loss, self.active(t)
        noise_key, store_key, batch_key, spare_key = (substream(key, use) for use in range(4))
        now = Round(
            t,
            active,
            loss.describe(context, pair, won),
            batch_key,
            weight=1 / (s.temperature * (loss.count(t) if s.loss == "mean" else 1)),
            step=s.step_size * schedules.decay(s.step_schedule, t),
        )
        state = state._replace(data=loss.recorded(state.data, store_key, now, pair))
        pull = self.prior.pull(state.particles, now)
        state, metric = self.preconditioner.adapted(loss, state, now, pull)

        def stepped() -> State:
            draw = layout.draw_noise(noise_key, loss.model.size, self.capacity, s.noise)
            draws = (layout.unpack_noise(each, self.capacity) for each in (draw, state.last_noise))
            noise, moved, pulled = langevin.integrated(s.integrator, *draws), state, pull
            for _ in range(s.drift_steps - 1):
                moved = self._moved(moved, now, pulled, metric, jnp.zeros_like(noise))
                pulled = self.prior.pull(moved.particles, now)
            moved = self._moved(moved, now, pulled, metric, noise)
            # Euler never reads the stored draw, but storing it stops XLA from computing it twice.
            return moved._replace(last_noise=draw, weights=loss.weights(moved))

        if s.step_interval == 1:
            state = stepped()
        else:  # What a step leaves alone stays out of the branch, which would copy it.
            kept = {"data": state.data, "tuning": state.tuning, "summary": state.summary}
            branches = (
                lambda f=f: f()._replace(**dict.fromkeys(kept)) for f in (stepped, lambda: state)
            )
            state = jax.lax.cond(t % s.step_interval == 0, *branches)._replace(**kept)

        if active is None:
            return state
        copies = ensemble.resample_spares(spare_key, state.particles, active)
        grows = self.active(t + 1) > active  # type: ignore[operator]
        return state._replace(particles=jnp.where(grows, copies, state.particles))

    def rewards(self, state: State, context: Any) -> Array:
        """Every particle's reward for every arm: (arms, particles, runs)."""
        return self.prior.shown(self.loss.rewards(state, context))

    def diverged(self, state: State) -> Array:
        """Projection keeps an unstable chain finite, so look for one that keeps overshooting."""
        return ~jnp.isfinite(state.particles).all(axis=(0, 1)) | (state.overshooting > 0.5)

    @property
    def capacity(self) -> int:
        s = self.settings
        return s.particles if s.particle_schedule == "constant" else s.max_particles

    def active(self, t: Array) -> Array | None:
        """Nₜ, or None when every slot is always in use."""
        s = self.settings
        if s.particle_schedule == "constant":
            return None
        return schedules.size(s.particle_schedule, s.particles, self.capacity, s.first_episode, t)

    def _moved(
        self, state: State, now: Round, pull: Pull, metric: langevin.Metric, noise: Array
    ) -> State:
        if (confine := self.prior.confine) is not None:
            state = state._replace(particles=confine(state.particles))
        gradient, remainder = self.loss.gradient(state, now)
        whitened = metric.whiten(now.weight * gradient + pull.precision * pull.offsets)
        whitened = self.preconditioner.tamed(whitened)
        if remainder is not None:
            longest = jnp.sqrt(self.settings.batch_noise / now.step * len(gradient))
            whitened += layout.at_most(longest, metric.whiten(now.weight * remainder))
        moved = langevin.langevin_step(state.particles, whitened, now.step, noise, metric, confine)
        if confine is not None:  # Projected after the noise, the ensemble would shrink at a wall.
            return state._replace(particles=moved)

        particles, shrink = layout.project(moved, self._radius(pull.scale))
        # From two Newton steps on, a chain swings across the mode, though it may stay bounded.
        swings = (now.step >= 2) & (self.settings.preconditioner == "curvature")
        overshot = jnp.float32((shrink.min(axis=0) < 0.5) | swings)
        overshooting = 0.95 * state.overshooting + 0.05 * overshot
        return state._replace(particles=particles, overshooting=overshooting)

    def _radius(self, scale: Any) -> Any:
        return self.settings.radius * scale * self.loss.model.size**0.5
