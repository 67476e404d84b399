"""One round on shapes alone, so that a fault in a user's own class is named before any work."""

import jax
import jax.numpy as jnp

from ole.core.interfaces import Agent, Environment
from ole.core.own_code import blamed, is_ours
from ole.core.penalty import under_penalty
from ole.core.problem import Problem
from ole.core.pytrees import as_pytree
from ole.core.random_keys import run_keys
from ole.experiments import simulator
from theory.errors import InputError


def rehearse(
    agent: Agent, environment: Environment, label: str, kl_penalty: float | None = None
) -> tuple[Agent, Environment]:
    """The two, ready for the simulator."""
    problem = environment.problem(1)
    agent = rehearse_alone(agent, problem, label) if isinstance(problem, Problem) else agent
    is_own_world = not is_ours(environment)
    agent, environment = as_pytree(agent), under_penalty(as_pytree(environment), kl_penalty)
    if is_ours(agent) and not is_own_world:
        return agent, environment
    keys = run_keys(0, 1)
    with blamed("the environment" if is_own_world else f"agent {label!r}"):
        state = jax.eval_shape(simulator.start, agent, keys)
        later, _, costs = jax.eval_shape(simulator.play_round, agent, environment, keys, state, 1)
        _check_state(state, later)
        if "regret" not in costs:
            raise InputError("step must return the feedback, and a dict with the key 'regret'")
    return agent, environment


def rehearse_alone(agent: Agent, problem: Problem, label: str) -> Agent:
    """A bandit agent, ready for the simulator or the learner."""
    agent = as_pytree(agent)
    if is_ours(agent):
        return agent
    keys = run_keys(0, 1)
    context = jnp.zeros((1, problem.arms, problem.dimension)) if problem.contextual else None
    with blamed(f"agent {label!r}"):
        state = jax.eval_shape(simulator.start, agent, keys)
        pair = jax.eval_shape(simulator.choose, agent, state, keys, 1, context)
        if getattr(pair, "shape", None) != (1, 2) or not jnp.issubdtype(pair.dtype, jnp.integer):
            raise InputError(
                "select must return two arms in one array of integers, as "
                "self.problem.against_baseline(arm) or jnp.stack([first, second]) does"
            )
        update = simulator.across_runs(agent, "update")
        _check_state(state, jax.eval_shape(update, state, keys, 1, context, pair, jnp.zeros(1)))
    return agent


def _check_state(before: object, after: object) -> None:
    first, second = (
        jax.tree.map(lambda x: f"{x.dtype}{list(x.shape[1:])}", state) for state in (before, after)
    )
    if first != second:
        raise InputError(f"update must return a state like that of init, {first}, not {second}")
