"""Generated games, and the search for the smallest one that breaks a law.

A strategy fixes every shape, so that one compilation serves all its cases: rewards, baselines and
horizons are traced. The runs of a case are played as one batch.
"""

import json
import shlex
from dataclasses import dataclass, field, replace

import hypothesis
import numpy as np
from hypothesis import strategies as st

from ole import registry
from ole.core.penalty import under_penalty
from ole.core.random_keys import run_keys
from ole.experiments import simulator

SEEDS = st.integers(0, 2**31 - 1)
# Sixty-fourths are exact in float32, and shrink to short decimals.
GRID = 64


@dataclass(frozen=True)
class Case:
    agent: str
    kind: str
    world: dict
    horizon: int
    runs: int
    seed: int
    settings: dict = field(default_factory=dict)
    kl_penalty: float | None = None

    def changed(self, **world):
        return replace(self, world=self.world | world)

    def game(self):
        world = under_penalty(registry.make_environment(self.kind, **self.world), self.kl_penalty)
        return registry.make_agent(self.agent, world.problem(self.horizon), self.settings), world

    def regrets(self):
        outcome = simulator.play(*self.game(), self.horizon, self.runs, self.seed, workers=1)
        assert not outcome.diverged.any()
        return outcome.costs["regret"][-1]

    def trace(self, rounds):
        """The states and actions of the first rounds."""
        return simulator.trace(*self.game(), run_keys(self.seed, self.runs), rounds)

    def effort(self):
        flags = {key: getattr(self, key) for key in ("agent", "horizon", "runs", "seed")}
        flags |= {"kl-penalty": self.kl_penalty} if self.kl_penalty else {}
        return [word for key, value in flags.items() for word in (f"--{key}", str(value))]

    def simulate_command(self):
        words = ["ole", "simulate", "--env", self.kind, *self.effort()]
        for flag, values in (("--env-set", self.world), ("--set", self.settings)):
            for key, value in values.items():
                if value is not None:
                    words += [flag, f"{key}={json.dumps(value, separators=',:')}"]
        return shlex.join(words)

    def bounds_command(self):
        rewards, baseline = ",".join(map(str, self.world["rewards"])), str(self.world["baseline"])
        words = ["ole-check", "bounds", "--rewards", rewards, "--baseline", baseline]
        return shlex.join(words + self.effort())


def _rewards(count, most=1):
    reward = st.integers(0, int(most * GRID)).map(lambda n: n / GRID)
    return st.lists(reward, min_size=count, max_size=count)


def _cases(agent, kind, horizons, runs, settings, **world):
    fixed = map(st.just, (agent, kind))
    worlds, horizon = st.fixed_dictionaries(world), st.integers(*horizons)
    return st.builds(Case, *fixed, worlds, horizon, st.just(runs), SEEDS, st.just(settings))


def bandits(agent, arms, horizons, runs, free=False, most=1, **settings):
    baseline = st.none() if free else st.integers(0, arms - 1)
    world = {"rewards": _rewards(arms, most), "baseline": baseline}
    return _cases(agent, "rewards", horizons, runs, settings, **world)


def contexts(agent, horizon, runs):
    """The horizon is fixed, since it sizes the replay buffer."""
    world = {"arms": st.just(3), "dimension": st.just(2), "baseline": st.integers(0, 2)}
    return _cases(agent, "linear", (horizon, horizon), runs, {}, instance=SEEDS, **world)


def mdps(agent, horizons, runs, discount=None):
    """Three states and two actions, with rewards up to ½ so that they can be shifted."""

    def per_state(values):
        return st.lists(values, min_size=3, max_size=3)

    cuts = st.tuples(st.integers(0, 8), st.integers(0, 8)).map(sorted)
    law = cuts.map(lambda cut: (np.diff([0, *cut, 8]) / 8).tolist())
    world = {
        "transitions": per_state(st.lists(law, min_size=2, max_size=2)),
        "rewards": per_state(_rewards(2, most=0.5)),
        "initial": law,
        "baseline": st.integers(0, 1),
        "steps": st.just(3),
        "discount": st.just(discount),
    }
    return _cases(agent, "mdp", horizons, runs, {}, **world)


def search(law, cases, examples, command=Case.simulate_command, seed=0):
    """Try the law on this many cases. A failure is shrunk, and carries its command as a note."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
    )
    @hypothesis.given(cases)
    def attempt(case):
        hypothesis.note(command(case))
        tried.append(case)
        law(case)

    tried = []
    attempt()
    assert len(tried) >= examples
