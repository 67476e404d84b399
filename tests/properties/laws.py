"""What the theory says of a game. Each law takes a case, and fails by an assertion."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from proofs_checks import regret_bounds
from proofs_checks.evidence.simulations import ensembles
from theory import ole_invariants
from theory.concentration import least_mean
from theory.lower_bounds import two_arm_bayes_regret
from theory.upper_bounds import ole_optimism

TRACED_ROUNDS = 120
ROUNDING = 1e-4  # of float32, in one round's arithmetic
FALSE_ALARM = 1e-7  # of one statistical comparison


def within_the_bounds(case):
    """The upper bounds that cover the agent, and the lower bounds, as `ole-check bounds` tests."""
    effort = {"agents": [case.agent], "runs": case.runs, "seed": case.seed}
    result = regret_bounds(case.world["rewards"], case.world["baseline"], case.horizon, **effort)
    assert [row["claim"] for row in result["bounds"] if row.get("contradicted")] == []


def no_better_than_bayes(case):
    """On two arms 1/√T apart, no learner beats the majority vote, even with a free pair."""
    half = 0.5 / case.horizon**0.5
    sides = [case.changed(rewards=[0.5 + shift, 0.5 - shift]) for shift in (half, -half)]
    regrets, most = (sides[0].regrets() + sides[1].regrets()) / 2, case.horizon**0.5
    assert most - least_mean((most - regrets).clip(0), FALSE_ALARM) >= two_arm_bayes_regret(
        case.horizon
    )


def keeps_the_invariants(case):
    """After every round: the deviation's floor and cap, the tracking, and the choice of eq. 4.1."""
    states, actions = case.trace(TRACED_ROUNDS)
    arms, baseline = len(case.world["rewards"]), case.world["baseline"]
    particles = np.asarray(states.particles, float)  # (rounds, arms, particles, runs)
    pulls, wins = (np.asarray(counts, float) for counts in states.data)
    mean, deviation = particles.mean(axis=2), particles.std(axis=2, ddof=1)
    tried = (pulls > 0) & (np.arange(arms)[:, None] != baseline)
    floor, cap = ole_invariants.deviation_range(pulls[tried], particles.shape[2])
    assert (floor - ROUNDING <= deviation[tried]).all(), "the deviation fell below its floor"
    assert (deviation[tried] <= cap + ROUNDING).all(), "the deviation passed its cap"
    error = np.abs(mean[tried] - ole_invariants.estimated_logit(wins[tried], pulls[tried]))
    assert (error <= ole_invariants.tracking_radius(pulls[tried])).all(), "the mean strayed"

    index = mean + float(ole_optimism(arms, case.horizon, 1 / case.horizon)) * deviation
    index = np.where(tried, index, np.inf)
    index[:, baseline] = 0
    chosen = np.take_along_axis(index[:-1], np.asarray(actions)[1:, None, :, 0], axis=1)
    assert (chosen[:, 0] >= index[:-1].max(axis=1) - ROUNDING).all(), "a lower index was played"


def _ensembles(case):
    """Of the first run, after each round: (rounds, particles, parameters)."""
    states, _ = case.trace(TRACED_ROUNDS)
    if case.kind == "mdp":
        return np.asarray(states.rewards.particles, float)[:, 0].swapaxes(1, 2)
    return np.asarray(states.particles, float)[..., 0].swapaxes(1, 2)


def obeys_lemma_d3(case):
    """For the logits of three comparisons, in every round."""
    live = _ensembles(case)
    contrasts = np.random.default_rng(case.seed).uniform(-1, 1, (3, live.shape[2]))
    ratios, lower, upper = ensembles.ratios_and_limits(contrasts @ live.swapaxes(1, 2))
    assert ((lower <= ratios) & (ratios <= upper)).all()


def obeys_the_smoothed_kl_bound(case):
    """The closed form is 0 to ln N above the divergence, integrated from its definition."""
    random = np.random.default_rng(case.seed)
    particles, bandwidth = random.choice(_ensembles(case)), random.uniform(0.02, 0.5)
    gap, margin = ensembles.integrated_gap(particles, 1.0, bandwidth, case.seed)
    assert -margin <= gap <= np.log(len(particles)) + margin


def ignores_a_shift(case):
    """Rewards on the grid shift without rounding, so even the single runs agree."""
    shifted = case.changed(rewards=np.add(case.world["rewards"], 0.375).tolist())
    assert shifted.regrets() == pytest.approx(case.regrets(), rel=1e-4, abs=1e-4)


def ignores_the_labels(case):
    """Reverse the order of the arms, or of the states and actions, and compare the laws."""
    world = case.world
    arrays = [name for name in ("rewards", "transitions", "initial") if name in world]
    changes = {name: np.flip(world[name]).tolist() for name in arrays}
    if world["baseline"] is not None:
        count = world.get("arms") or np.shape(world["rewards"])[-1]
        changes["baseline"] = count - 1 - world["baseline"]
    relabelled = replace(case.changed(**changes), seed=case.seed + 1)
    samples = (game.regrets().round(3) for game in (case, relabelled))
    assert stats.ks_2samp(*samples).pvalue > FALSE_ALARM
