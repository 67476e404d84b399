"""The objective reward − B·KL(π ‖ uniform), by which language models learn from preferences."""

from dataclasses import replace
from typing import Annotated, Any

import jax
import jax.numpy as jnp
from jax import Array
from pydantic import Field

from ole.core.interfaces import Environment
from ole.core.problem import Problem
from ole.core.pytrees import pytree
from ole.core.settings import Settings, validate
from theory.errors import require

# Outside this range, float32 no longer resolves the best policy, or its distance from uniform.
LEAST_PENALTY, GREATEST_PENALTY = 1e-6, 1e4
ROUNDING = 1e-3  # of a policy's total


class Objective(Settings):
    kl_penalty: Annotated[float, Field(ge=0, le=GREATEST_PENALTY)] | None


def checked_penalty(kl_penalty: Any, where: str) -> float | None:
    """A penalty of 0 is none."""
    penalty = validate(Objective, {"kl_penalty": kl_penalty}, where).kl_penalty or None
    require(
        penalty is None or penalty >= LEAST_PENALTY,
        f"{where}: kl_penalty must be 0 or at least {LEAST_PENALTY:g}, not {penalty}",
    )
    return penalty


def soft_policy(logits: Array, kl_penalty: Any) -> Array:
    """The best policy if these were the true logits. Arms are the first axis."""
    return jax.nn.softmax(logits / kl_penalty, axis=0)


def shortfall(policy: Array, gaps: Array, kl_penalty: Any) -> Array:
    """What the policy loses to the best one, π*. That is B·KL(π ‖ π*)."""
    log_best = jax.nn.log_softmax(-gaps / kl_penalty)
    ratio = jnp.log(jnp.where(policy > 0, policy, 1)) - log_best
    # With π* − π added, which sums to 0, each term is of second order, so rounding cannot pile up.
    near = policy * (ratio + jnp.expm1(-jnp.clip(ratio, -1, 1)))
    far = policy * (ratio - 1) + jnp.exp(log_best)
    return kl_penalty * jnp.where((jnp.abs(ratio) < 1) & (policy > 0), near, far).sum()


@pytree
class Penalised(Environment):
    """A bandit in which regret is that of each round's policy, under the penalty."""

    plain: Environment
    kl_penalty: Any

    def problem(self, horizon: int) -> Problem:
        problem = self.plain.problem(horizon)
        require(isinstance(problem, Problem), "a KL penalty is for bandits, not for an MDP")
        return replace(problem, kl_penalty=self.kl_penalty)

    def reset(self, key: Array) -> Any:
        return self.plain.reset(key)

    def facts(self) -> dict[str, Any]:
        return self.plain.facts() | {"kl_penalty": self.kl_penalty}

    def play(
        self, key: Array, context: Any, action: Array, policy: Array | None
    ) -> tuple[Array, Any, dict[str, Array]]:
        """The action that is played, its feedback, and the costs.

        The first arm is drawn here, so that no agent is judged by one policy and taught by another.
        """
        gaps = jnp.asarray(self.plain.arm_gaps(context), jnp.float32)
        if policy is None:
            policy = jax.nn.one_hot(action[0], len(gaps), dtype=jnp.float32)
        else:
            require(
                jnp.shape(policy) == gaps.shape,
                f"policy must return {len(gaps)} probabilities, one an arm, "
                f"not an array of the shape {jnp.shape(policy)}",
            )
            policy = jnp.asarray(policy, jnp.float32)
            arm = jax.random.choice(jax.random.fold_in(key, 1), len(gaps), p=policy)
            action = action.at[0].set(arm.astype(action.dtype))
        feedback, costs = self.plain.step(key, context, action)
        # What is not a law costs NaN, so that its run counts as diverged.
        is_law = (policy >= 0).all() & (jnp.abs(policy.sum() - 1) <= ROUNDING)
        regret = jnp.where(is_law, shortfall(policy / policy.sum(), gaps, self.kl_penalty), jnp.nan)
        others = {name: cost for name, cost in costs.items() if name != "pair_regret"}
        return action, feedback, others | {"regret": regret}


def under_penalty(environment: Environment, kl_penalty: float | None) -> Environment:
    return environment if kl_penalty is None else Penalised(environment, kl_penalty)
