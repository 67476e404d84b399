"""Theory against implementation, over random instances. tests/properties has the other laws."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.evidence.simulations import ensembles, regret
from proofs_checks.evidence.simulations.recordings import PEEKING, history, regrets

SEEDS = st.integers(0, 2**32)


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


# Three arms throughout, so that one compilation serves every example.
REWARDS = st.tuples(*[st.floats(0, 1)] * 3)
SEPARATED = st.tuples(st.floats(0.7, 0.85), st.floats(0.2, 0.45), st.floats(0, 0.2)).flatmap(
    lambda rewards: st.permutations(rewards).map(tuple)
)
BASELINES = st.integers(0, 2)


@examples(10)
@given(REWARDS, BASELINES, SEEDS)
def test_particles_match_the_posterior(rewards, baseline, seed):
    """The limits are over 6 standard errors away: false alarms are under 10⁻⁶."""
    live = history(rewards, baseline, 300, 512, seed)
    mean, square = ensembles.standardised_moments(live, baseline)
    assert mean == pytest.approx(0, abs=ensembles.MEAN_TOLERANCE)
    assert square == pytest.approx(1, abs=ensembles.VARIANCE_TOLERANCE)


@examples(6)
@given(SEPARATED, BASELINES, SEEDS)
def test_only_a_peeking_agent_breaks_the_lower_bound(rewards, baseline, seed):
    """Each estimate gets 4.75 standard errors: false alarms are under 10⁻⁴ in all."""
    for agent, honest in (("ole", True), (PEEKING, False)):
        floor = regret.change_of_measure_floor(agent, rewards, baseline, 3000, 256, seed)
        runs = regrets(agent, rewards, baseline, 3000, 256, seed)
        assert (runs.mean() + regret.Z * runs.std() / 16 >= floor) == honest


@examples(3)
@given(SEPARATED, SEEDS)
def test_only_ole_grows_logarithmically(rewards, seed):
    """Every run counts. One that settles on a worse arm adds at most 85,000/1,024 to a mean, and
    none of 9,216 did. The factor is about 3.2 ± 0.3, so the false-alarm rate is under 10⁻³.
    """
    # Against the worst arm, greedy has a rival to lock on to.
    baseline = int(np.argmin(rewards))
    for agent, runs in {"ole": 1024, "greedy": 64, "uniform": 64}.items():
        before, after = (
            regrets(agent, rewards, baseline, t, runs, seed).mean() for t in regret.GROWTH_HORIZONS
        )
        assert (after < regret.GROWTH_LIMIT * before) == (agent == "ole")
