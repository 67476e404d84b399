"""App. F on real runs. Values are recomputed here from their definitions, in double precision."""

import math
from typing import Any

import numpy as np

from proofs_checks.evidence.simulations.recordings import _seed

Z = 4.75  # a one-sided normal tail of 10⁻⁶
TOLERANCE = 1e-9
SIMULATOR_TOLERANCE = 1e-3  # the simulator works in single precision


def _policies(name: str, world: Any, seed: int, full: bool) -> tuple[np.ndarray, np.ndarray]:
    """Every policy that the agent played, and the regret that the simulator charged for it."""
    import jax

    from ole import registry
    from ole.core.random_keys import run_keys
    from ole.experiments import simulator

    rounds, runs = (500, 8) if full else (100, 2)
    agent = registry.make_agent(name, world.problem(rounds))
    # These few rounds take less time than optimising their code would.
    play = jax.jit(
        lambda keys: simulator.trace(agent, world, keys, rounds)[1],
        compiler_options={"xla_backend_optimization_level": 0},
    )
    played = np.asarray(play(run_keys(_seed(seed), runs)))
    played = played.reshape(-1, *played.shape[2:])
    return played.astype(float), np.asarray(jax.jit(jax.vmap(world.regret))(played))


def _model(world: Any) -> tuple[np.ndarray, ...]:
    transitions = world.transitions.astype(float)
    transitions /= transitions.sum(axis=2, keepdims=True)
    return transitions, world.rewards.astype(float), world.initial.astype(float)


def _episodic_values(world: Any, policies: np.ndarray) -> np.ndarray:
    transitions, rewards, initial = _model(world)
    later = np.zeros((len(policies), len(initial)))
    for stage in policies.swapaxes(0, 1)[::-1]:
        later = np.sum(stage * (rewards + np.einsum("saz,nz->nsa", transitions, later)), axis=2)
    return later @ initial


def episodic_identities(seed: int, full: bool) -> tuple[bool, str]:
    """For every policy that `o-tdle` plays on RiverSwim, the hybrid policies' values telescope to
    its regret (F.3), each difference is the expected gap under its own state distribution (F.4),
    and the simulator charged that regret. With the optimal policy's distribution in its place,
    F.4 fails. All sums are exact, so a false alarm needs every played policy to be optimal.
    """
    from ole import registry
    from ole.mdp.exact import episodic_action_values

    world: Any = registry.make_environment("riverswim")
    policies, charged = _policies("o-tdle", world, seed, full)
    transitions, rewards, initial = _model(world)
    q = episodic_action_values(transitions, rewards, world.steps)
    optimal = np.eye(q.shape[2])[q.argmax(axis=2)]
    steps = np.arange(world.steps)[:, None, None]
    hybrids = [np.where(steps < h, policies, optimal) for h in range(world.steps + 1)]
    differences = -np.diff([_episodic_values(world, hybrid) for hybrid in hybrids], axis=0)
    regrets = initial @ q[0].max(axis=1) - _episodic_values(world, policies)

    def expected_gaps(followed: np.ndarray) -> np.ndarray:
        states, terms = np.tile(initial, (len(policies), 1)), []
        for h in range(world.steps):
            terms.append(np.sum(states * np.sum((optimal[h] - policies[:, h]) * q[h], 2), axis=1))
            states = np.einsum("ns,nsa,saz->nz", states, followed[:, h], transitions)
        return np.array(terms)

    telescoped = np.abs(differences.sum(axis=0) - regrets).max()
    stepwise = np.abs(differences - expected_gaps(policies)).max()
    control = np.abs(differences - expected_gaps(hybrids[0])).max()
    accounting = np.abs(charged - regrets).max()
    agreed = max(telescoped, stepwise) < TOLERANCE and accounting < SIMULATOR_TOLERANCE < control
    return bool(agreed), (
        f"Over {len(policies):,} policies of o-tdle on RiverSwim, with regrets up to "
        f"{regrets.max():.2f}, F.3 held to {telescoped:.0e}, F.4 to {stepwise:.0e} and the "
        f"simulator's regret to {accounting:.0e}; under the wrong state distribution F.4 missed "
        f"by {control:.2f}."
    )


def discounted_identity(seed: int, full: bool) -> tuple[bool, str]:
    """For every policy π that `o-dqle` plays on RiverSwim at γ = 0.95, F.5 holds with π′ optimal
    and with π′ the policy played before it, and the simulator charged V* − V^π. With the occupancy
    of π′ in place of that of π, it fails. All sums are exact, so a false alarm needs every played
    policy to be optimal.
    """
    from ole import registry
    from ole.mdp.exact import discounted_action_values

    discount = 0.95
    world: Any = registry.make_environment("riverswim", discount=discount)
    played, charged = _policies("o-dqle", world, seed, full)
    transitions, rewards, initial = _model(world)
    best = discounted_action_values(transitions, rewards, discount)[0].argmax(axis=1)

    def solved(policies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """V^π and the occupancy d^π."""
        moves = np.einsum("nsa,saz->nsz", policies, transitions)
        visits = np.linalg.inv(np.eye(len(initial)) - discount * moves)
        values = np.einsum("nsz,nza,za->ns", visits, policies, rewards)
        return values, (1 - discount) * initial @ visits

    count, optimal = len(played), np.eye(rewards.shape[1])[best]
    policies = np.concatenate([played[:, 0]] * 2)
    others = np.concatenate([np.tile(optimal, (count, 1, 1)), np.roll(played[:, 0], 1, axis=0)])
    (values, occupancy), (other_values, other_occupancy) = solved(policies), solved(others)
    q = rewards + discount * np.einsum("saz,nz->nsa", transitions, other_values)
    advantages = np.sum((others - policies) * q, axis=2) / (1 - discount)
    differences = (other_values - values) @ initial
    error, control = (
        np.abs(differences - np.sum(weights * advantages, axis=1)).max()
        for weights in (occupancy, other_occupancy)
    )
    accounting = np.abs(charged - differences[:count]).max()
    return bool(error < TOLERANCE and accounting < SIMULATOR_TOLERANCE < control), (
        f"Over {count:,} policies of o-dqle on RiverSwim, with regrets up to "
        f"{differences[:count].max():.2f}, F.5 held to {error:.0e} and the simulator's regret to "
        f"{accounting:.0e}; under the wrong occupancy F.5 missed by {control:.2f}."
    )


def _one_state(rewards: list[float], **settings: Any) -> Any:
    from ole import registry

    loops = np.ones((1, len(rewards), 1))
    return registry.make_environment("mdp", transitions=loops, rewards=[rewards], **settings)


def hard_family_regret(
    agent: str, horizon: int, runs: int, seed: int, **settings: Any
) -> tuple[float, float]:
    """Mean regret and its standard error on one state, over both signs of ½ ± gap/2, gap 1/√T."""
    from ole import registry
    from ole.experiments import simulator

    half, finals = 0.5 / math.sqrt(horizon), []
    for sign in (1, -1):
        world = _one_state([0.5 + sign * half, 0.5 - sign * half], **settings)
        player = registry.make_agent(agent, world.problem(horizon))
        outcome = simulator.play(player, world, horizon, runs, _seed(seed, horizon, sign))
        finals.append(outcome.costs["regret"][-1])
    both = np.mean(finals, axis=0)
    return float(both.mean()), float(both.std(ddof=1) / math.sqrt(runs))


def _distance_from_the_bandit(seed: int) -> tuple[float, float]:
    """The largest difference in regret, and in standard errors of the win rate, over the arms."""
    import jax

    from ole import registry
    from ole.core.random_keys import run_keys

    rewards, draws = [0.2, 0.9, 0.5], 20_000
    bandit: Any = registry.make_environment("rewards", rewards=rewards, baseline=0)
    arms = np.repeat(np.arange(len(rewards)), draws)
    policies = np.eye(len(rewards), dtype=np.float32)[arms, None, None]
    step = jax.jit(jax.vmap(_one_state(rewards, steps=1).step, (0, None, 0)))
    told, costs = step(run_keys(_seed(seed), len(arms)), None, policies)
    rates, expected = np.asarray(told.won).reshape(-1, draws).mean(1), bandit.preferences[:, 0]
    errors = np.abs(rates - expected) / np.sqrt(expected * (1 - expected) / draws)
    return float(np.abs(np.asarray(costs["regret"]) - bandit.gaps[arms]).max()), float(errors.max())


def horizon_one(seed: int, full: bool) -> tuple[bool, str]:
    """One state at horizon 1 gives the bandit's regret and win rates. There, on two actions
    ½ ± gap/2 with gap 1/√T and both signs, the regret of `o-tdle` at T = 10² and 2,500 is not
    under the exact Bayes regret of the bandit, which grows like √T. Each of five estimates gets
    4.75 standard errors, so the false-alarm rate is below 10⁻⁵.
    """
    from theory.lower_bounds import two_arm_bayes_regret

    regret_error, rate_error = _distance_from_the_bandit(seed)
    agreed, figures = regret_error < 1e-6 and rate_error < Z, []
    for horizon in (100, 2500):
        mean, error = hard_family_regret("o-tdle", horizon, 1024 if full else 128, seed, steps=1)
        floor = two_arm_bayes_regret(horizon)
        agreed &= mean + Z * error >= floor
        figures.append(f"{mean:.1f} ± {error:.1f} at T = {horizon:,} (floor {floor:.1f})")
    return agreed, (
        f"At horizon 1 regret matched the bandit's to {regret_error:.1g} and win rates to "
        f"{rate_error:.1f} standard errors; with gap 1/√T, o-tdle's regret was "
        f"{' and '.join(figures)}."
    )
