"""Every trial of the ledger can fail: each turns red on a wrong formula or a wrong agent.

That each is green without the error is checked by the site build, which runs them all.
"""

import pkgutil

import numpy as np
import pytest

from ole import registry
from proofs_checks.evidence import simulations
from proofs_checks.evidence.simulations import recordings, regret
from proofs_checks.paper.ledger import CLAIMS

pytestmark = pytest.mark.xdist_group("planted")


def formula(target, change):
    """Pass the result of a function through `change`."""

    def plant(monkeypatch):
        sound = pkgutil.resolve_name(target)
        monkeypatch.setattr(target, lambda *args, **options: change(sound(*args, **options)))

    return plant


def agent(name, impostor, **settings):
    """Play another agent, or other settings, under this name."""

    def plant(monkeypatch):
        make = registry.make_agent

        def swapped(asked, problem, given=None):
            if asked != name:
                return make(asked, problem, given)
            return make(impostor, problem, {**(given or {}), **settings})

        monkeypatch.setattr(registry, "make_agent", swapped)
        # Runs are cached by the agent's name, so a planted one must neither read nor fill a cache.
        monkeypatch.setattr(
            "proofs_checks.evidence.simulations.regret.regrets", recordings.regrets.__wrapped__
        )
        monkeypatch.setattr(
            "proofs_checks.evidence.simulations.ensembles.history", recordings.history.__wrapped__
        )

    return plant


def stuck_runs(monkeypatch):
    """One run of `ole` in 25 settles on the second-best arm, which trimming would hide."""

    def regrets(name, rewards, baseline, horizon, count, seed):
        found = np.array(recordings.regrets(name, rewards, baseline, horizon, count, seed))
        if name == "ole":
            found[::25] = (rewards[0] - rewards[1]) * horizon
        return found

    monkeypatch.setattr(regret, "regrets", regrets)


CLOSED_FORM, INFORMATION = "theory.smoothed_kl.closed_form", "theory.mixture_kl._information"
BAYES = "theory.lower_bounds.two_arm_bayes_regret"
EPISODIC_VALUES = "ole.mdp.exact.episodic_action_values"
ERRORS = {
    "smoothed_kl_bound": {
        "7·KL + 100": formula(CLOSED_FORM, lambda kl: 7 * kl + 100),
        "closed form 2% low": formula(CLOSED_FORM, lambda kl: kl * 49 / 50),
        "information halved": formula(INFORMATION, lambda found: (found[0] / 2, found[1])),
    },
    "two_particle_gap": {
        "7·KL + 100": formula(CLOSED_FORM, lambda kl: 7 * kl + 100),
        "closed form 2% low": formula(CLOSED_FORM, lambda kl: kl * 49 / 50),
    },
    "information_ratio": {
        "lower constant 30% high": formula("theory.btl.lambda_sharp", lambda c: c * 13 / 10),
        "information in bits": formula(
            "theory.btl.information_and_variance", lambda found: (found[0] / np.log(2), found[1])
        ),
    },
    "posterior_match": {"half the temperature": agent("ole", "ole", temperature=0.5)},
    "logarithmic_growth": {"greedy": agent("ole", "greedy"), "rare stuck runs": stuck_runs},
    "hard_family_growth": {"floor doubled": formula(BAYES, lambda floor: 2 * floor)},
    "finite_time_lower_bounds": {
        "Bayes floor doubled": formula(BAYES, lambda floor: 2 * floor),
        "change of measure tenfold": formula(
            "theory.lower_bounds.change_of_measure_bound", lambda floor: 10 * floor
        ),
    },
    "ucb_bound": {
        "uniform play": agent("ucb", "uniform"),
        "bound a tenth": formula("theory.upper_bounds.ucb_exploration", lambda g: g / 10),
    },
    "exp3_bound": {
        "uniform play": agent("exp3", "uniform"),
        "bound a tenth": formula("theory.upper_bounds.exp3_regret", lambda bound: bound / 10),
    },
    "ole_bounds": {
        "uniform play": agent("ole-proved", "uniform"),
        "bound a tenth": formula("theory.upper_bounds.ole_exploration", lambda g: g / 10),
    },
    "ole_invariants": {
        "noise doubled": agent("ole-proved", "ole-proved", temperature=4.0),
        "a short step": agent("ole-proved", "ole-proved", step_size=0.1),
        "independent signs": agent("ole-proved", "ole-proved", noise="sign"),
    },
    "ole_gaussian_noise": {
        "noise doubled": agent("ole-proved", "ole-proved", temperature=4.0),
        "a hundredth of the particles": formula(
            "theory.upper_bounds.gaussian_particles", lambda count: count / 100
        ),
    },
    "linear_invariants": {"noise doubled": agent("ole-proved", "ole-proved", temperature=4.0)},
    "linear_bounds": {"optimism tenfold": agent("ole-proved", "ole-proved", optimism=3.9)},
    "linear_penalised": {"optimism tenfold": agent("ole-proved", "ole-proved", optimism=3.9)},
    "finite_penalised": {
        "no true function": agent("ole-finite", "ole-finite", functions=[[1, 0], [0.5, 0.5]])
    },
    "episodic_identities": {"action values 1% high": formula(EPISODIC_VALUES, lambda q: q * 1.01)},
    "discounted_identity": {
        "the worst action as optimal": formula(
            "ole.mdp.exact.discounted_action_values", lambda q: -q
        )
    },
    "horizon_one": {"floor doubled": formula(BAYES, lambda floor: 2 * floor)},
}


def test_every_trial_of_the_ledger_has_a_planted_error():
    used = {trial.run for claim in CLAIMS.values() for trial in claim.trials}
    assert used == {getattr(simulations, name) for name in ERRORS}


@pytest.mark.parametrize(("trial", "error"), [(t, e) for t in ERRORS for e in ERRORS[t]])
def test_a_planted_error_turns_the_trial_red(monkeypatch, trial, error):
    ERRORS[trial][error](monkeypatch)
    agrees, summary = getattr(simulations, trial)(0, False)
    assert not agrees, summary
