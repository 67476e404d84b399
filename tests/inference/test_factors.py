"""A batched factorisation hangs a simulation on two cores, so this reads the code of a round."""

import re

import jax
import pytest

import ole
from ole.core.random_keys import run_keys
from ole.experiments import simulator
from ole.registry import make_agent

RUNS = 37


@pytest.mark.parametrize(
    ("agent", "kind", "keys"),
    [
        ("ole", "linear", {"baseline": 0}),
        ("o-tdle", "random-mdp", {"dimension": 4}),
        ("uniform", "riverswim", {"discount": 0.5}),
    ],
)
def test_matrices_are_factored_one_run_at_a_time(agent, kind, keys):
    world, streams = ole.make_environment(kind, **keys), run_keys(0, RUNS)
    player = make_agent(agent, world.problem(10))
    state = jax.eval_shape(simulator.start, player, streams)
    code = jax.jit(simulator.play_round).lower(player, world, streams, state, 1).as_text()
    calls = re.findall(r"custom_call @(?:lapack|cu)\w+.*", code)
    assert calls and not any(f"<{RUNS}x" in call for call in calls)
