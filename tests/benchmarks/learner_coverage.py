"""How often `Learner`'s 95% intervals hold the true score, by the span of the rewards.

`python tests/benchmarks/learner_coverage.py [LEARNERS [SEED [CASE]]]`. Each learner has its own
rewards, asks its own questions, and is scored after 100 and after 1,000 of them. For speed, those
without features play side by side, and each state is then handed to a `Learner`. Those with
features play in turn, and are an eighth as many.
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


@jax.jit
def play(agent, state, keys, t, rewards, noise):
    pair = simulator.choose(agent, state, substream(keys, 2 * t + 1), t, None)
    first, second = jnp.take_along_axis(rewards, pair, axis=1).T
    won = jnp.float32(noise < first - second)
    return agent.update(state, substream(keys, 2 * t), t, None, pair, won)


def share(learner, true, context=None):
    true = true - true.mean()
    return np.mean([r["low"] <= true[r["arm"]] <= r["high"] for r in learner.scores(context)])


def of_arms(arms, baseline, span, count, random):
    """For each stop and learner, the share of its intervals that hold the truth."""
    rewards = random.uniform(size=(count, arms))
    rewards *= span / np.ptp(rewards, axis=1, keepdims=True)
    learner, keys = (
        ole.Learner(arms, baseline=baseline),
        run_keys(int(random.integers(2**31)), count),
    )
    agent = learner._work._agent
    state = jax.jit(simulator.start)(agent, keys)

    def of_run(held, run):
        learner._work._state = jax.tree.map(lambda x: x[..., [run]], held)
        return share(learner, rewards[run])

    for t in range(1, STOPS[-1] + 1):
        state = play(agent, state, keys, t, rewards, random.logistic(size=count))
        if t in STOPS:
            held = jax.device_get(state)
            yield [of_run(held, run) for run in range(count)]


def of_features(arms, contextual, span, count, random):
    def of_one():
        rows = random.normal(size=(STOPS[-1] + 1 if contextual else 1, arms, 4)) * SCALES
        rewards = rows @ (random.normal(size=4) / SCALES)
        rewards *= span / np.ptp(rewards, axis=1).mean()
        learner = ole.Learner(arms, **{"dimension": 4} if contextual else {"features": rows[0]})
        for t in range(STOPS[-1] + 1):
            context, true = (rows[t], rewards[t]) if contextual else (None, rewards[0])
            if t in STOPS:
                yield share(learner, true, context)
            first, second = pair = learner.ask(context)
            learner.tell(pair, pair[int(random.logistic() > true[first] - true[second])], context)

    return np.transpose([list(of_one()) for _ in range(count // 8)])


CASES = {
    "5 arms": (of_arms, 5, None),
    "20 arms": (of_arms, 20, None),
    "5 arms, baseline": (of_arms, 5, 0),
    "10 arms, baseline": (of_arms, 10, 0),
    "12 arms, 4 features × 100 to 0.01": (of_features, 12, False),
    "6 arms, contexts of 4 × 100 to 0.01": (of_features, 6, True),
}


def main(learners=256, seed=0, only=""):
    random = np.random.default_rng(int(seed))
    print(f"| Span of the rewards | {' | '.join(map(str, SPANS))} | Standard errors up to |")
    print(f"|---|{'---:|' * (len(SPANS) + 1)}")
    for name, (coverage, *case) in CASES.items():
        if only not in name:
            continue
        shares = 100 * np.array([[*coverage(*case, span, int(learners), random)] for span in SPANS])
        cells = (", ".join(f"{share:.1f}" for share in cell) for cell in shares.mean(axis=2))
        error = shares.std(axis=2).max() / shares.shape[2] ** 0.5
        print(f"| {name} | {' | '.join(cells)} | {error:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
