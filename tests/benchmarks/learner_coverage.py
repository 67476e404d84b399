"""How often `Learner`'s 95% intervals hold the true score, by the span of the rewards.

`python tests/benchmarks/learner_coverage.py [LEARNERS [SEED]]`. Each learner has its own rewards,
asks its own questions, and is scored after 100 and after 1,000 of them. For speed they play side
by side, and each state is then handed to a `Learner`.
"""

import sys

import jax
import jax.numpy as jnp
import numpy as np

import ole
from ole.core.random_keys import run_keys, substream
from ole.experiments import simulator

SPANS, STOPS = (0.5, 1, 3, 6), (100, 1000)
SCALES = np.geomspace(100, 0.01, 4)
CASES = {
    "5 arms": (5, {}),
    "20 arms": (20, {}),
    "5 arms, baseline": (5, {"baseline": 0}),
    "10 arms, baseline": (10, {"baseline": 0}),
    "12 arms, 4 features × 100 to 0.01": (12, {"features": None}),
    "6 arms, contexts of 4 × 100 to 0.01": (6, {"dimension": 4}),
}


@jax.jit
def play(agent, state, keys, t, context, rewards, noise):
    pair = simulator.choose(agent, state, substream(keys, 2 * t + 1), t, context)
    first, second = jnp.take_along_axis(rewards, pair, axis=1).T
    won = jnp.float32(noise < first - second)
    return agent.update(state, substream(keys, 2 * t), t, context, pair, won)


def one_state(state, run):
    """A buffer has runs first, and everything else has them last."""
    buffered = hasattr(state.data, "comparisons")
    data = jax.tree.map(lambda x: x[[run]] if buffered else x[..., [run]], state.data)
    return jax.tree.map(lambda x: x[..., [run]], state._replace(data=None))._replace(data=data)


def coverage(arms, options, span, count, random):
    """For each stop and learner, the share of its intervals that hold the truth."""
    contextual = "dimension" in options
    weights = random.normal(size=(count, 4, 1)) / SCALES[:, None]
    if "features" in options:
        options = {"features": random.normal(size=(arms, 4)) * SCALES}

    def draw():
        if contextual:
            context = np.float32(random.normal(size=(count, arms, 4)) * SCALES)
            return context, (context @ weights)[..., 0]
        if "features" in options:
            return None, (options["features"] @ weights)[..., 0]
        return None, random.uniform(size=(count, arms))

    def share(state, context, true):
        learner._state = state
        rows = learner.scores(context)
        return np.mean([row["low"] <= true[row["arm"]] <= row["high"] for row in rows])

    draws = [draw() for _ in range(20 if contextual else 1)]
    stretch = span / np.mean([np.ptp(rewards, axis=1, keepdims=True) for _, rewards in draws], 0)
    learner = ole.Learner(arms, settings={"buffer": STOPS[-1]}, **options)
    keys = run_keys(int(random.integers(2**31)), count)
    agent, state = learner._agent, jax.jit(simulator.start)(learner._agent, keys)
    for t in range(1, STOPS[-1] + 2):
        context, rewards = draw() if contextual else draws[0]
        true = stretch * (rewards - rewards.mean(axis=1, keepdims=True))
        if t - 1 in STOPS:
            held, contexts = jax.device_get(state), context if contextual else [None] * count
            yield [share(one_state(held, n), contexts[n], true[n]) for n in range(count)]
        state = play(agent, state, keys, t, context, true, random.logistic(size=count))


def main(learners=256, seed=0):
    random, largest_error = np.random.default_rng(int(seed)), 0
    print(f"| Span of the rewards | {' | '.join(map(str, SPANS))} |\n|---|{'---:|' * len(SPANS)}")
    for name, case in CASES.items():
        cells = []
        for span in SPANS:
            shares = 100 * np.array([*coverage(*case, span, int(learners), random)])
            cells.append(", ".join(f"{share:.1f}" for share in shares.mean(axis=1)))
            largest_error = max(largest_error, shares.std(axis=1).max() / int(learners) ** 0.5)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(f"\nStandard errors are at most {largest_error:.1f} points.")


if __name__ == "__main__":
    main(*sys.argv[1:])
