"""Each invariant of theorem-5.1/linear in every round of real runs, and a planted error in each.

Three invariants may fail by luck, with the probability δ = 10⁻⁹ a run, so the false-alarm rate is
below 10⁻⁶. The others hold on every run.
"""

import functools
from dataclasses import replace

import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import strategies as st

from ole.bandits.environments import RandomContexts
from ole.core.pytrees import pytree
from proofs_checks.evidence.simulations.linear_runs import shares_of_limits

from .cases import GRID, SEEDS, Case, search

pytestmark = pytest.mark.xdist_group("linear properties")
ROUNDS, RUNS, SETTINGS = 150, 4, {"delta": 1e-9}


def shares(case, judge=lambda world: world, rounds=ROUNDS):
    agent, world = case.game()
    weights = case.world.get("weights") or getattr(world, "plain", world).direction / 2
    return shares_of_limits(agent, judge(world), np.array(weights), rounds, case.runs, case.seed)


def keeps_the_invariants(case):
    assert {name: share for name, share in shares(case).items() if not share <= 1} == {}


def cases(kind, horizons, kl_penalty=None, **world):
    fixed = (st.just("ole-proved"), st.just(kind), st.fixed_dictionaries(world))
    effort = (horizons, st.just(RUNS), SEEDS, st.just(SETTINGS))
    return st.builds(Case, *fixed, *effort, st.just(None) if kl_penalty is None else kl_penalty)


ANY_HORIZON, JUST = st.integers(ROUNDS, 10**7), st.just
SPHERE = {"arms": JUST(3), "instance": SEEDS}
FAMILIES = {
    "finite contexts, a baseline": cases(
        "linear",
        ANY_HORIZON,
        **SPHERE,
        dimension=JUST(2),
        contexts=JUST(4),
        baseline=st.integers(0, 2),
    ),
    "fresh contexts, a free pair, a penalty": cases(
        "linear", JUST(ROUNDS), st.sampled_from([0.1, 1.0, 5.0]), **SPHERE, dimension=JUST(3)
    ),
    "fixed features, a free pair": cases(
        "features",
        ANY_HORIZON,
        features=st.integers(1, GRID - 1).map(lambda n: [[0, 0], [1, n / GRID], [n / GRID, 1]]),
        weights=st.lists(st.integers(-16, 16).map(lambda n: n / GRID * 2), min_size=2, max_size=2),
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_the_invariants_hold(family):
    search(keeps_the_invariants, FAMILIES[family], 15)


@pytree
class Partial(RandomContexts):
    """A judge who always prefers the first arm."""

    def step(self, key, context, action):
        return jnp.float32(1), RandomContexts.step(self, key, context, action)[1]


WORLD = {"arms": 3, "dimension": 2, "contexts": 4, "baseline": 0}
SOUND = Case("ole-proved", "linear", WORLD, 1000, RUNS, 0, SETTINGS)
ERRORS = {
    "descent_contracts": ("step_size", 0.5),
    "descent_nears_truth": ("temperature", 100.0),
    "drifted_stay_close": ("drift_steps", 1),
    "spread_is_width": ("temperature", 2.0),
    "gain_bounded": ("ridge", 0.1),
    "elliptical_potential": ("ridge", 0.1),
    "linear_greedy": ("optimism", 0.0),
    "linear_soft": ("optimism", 0.0),
    "rarely_alarmed": None,
    "centre_tracks_truth": None,
    "linear_index_between": ("temperature", 100.0),
}


@functools.cache
def planted(setting, kl_penalty):
    """With a wrong setting, or else with a judge who does not follow the model."""
    if setting is None:
        return shares(SOUND, lambda world: Partial(**vars(world)), rounds=1000)
    return shares(replace(SOUND, settings=SETTINGS | dict([setting]), kl_penalty=kl_penalty))


@pytest.mark.parametrize("invariant", ERRORS)
def test_a_planted_error_breaks_the_invariant(invariant):
    assert planted(ERRORS[invariant], 1.0 if invariant == "linear_soft" else None)[invariant] > 1


def test_every_invariant_has_a_planted_error():
    assert {*shares(SOUND), "linear_soft"} == set(ERRORS)
