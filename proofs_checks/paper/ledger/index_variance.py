"""Eqs. E.9 to E.12 and Proposition E.4: the ensemble variance of a reward need not shrink."""

from proofs_checks.authoring import (
    claim,
)
from proofs_checks.kernel.claims import CoqRefutation
from proofs_checks.paper.ledger import frozen_ensemble

SHIFT = (
    "With rewards 3/4 + θ/4 and 1/4 + θ/4, the logit is ½ whatever θ, so comparisons teach "
    "nothing. "
)
READING = (
    "Step 2 of the proof defines Vₜ as the ensemble variance of the played action's reward, and "
    "eq. E.8 needs that. Table 2 and Lemma D.3 mean the variance of the logit, and with it eqs. "
    "E.9 to E.11 hold in expectation. So one link is broken. We count it at eq. E.12, where the "
    "proof must join the two."
)
SUMS_READING = (
    " With two actions the eluder dimension is at most 2. We allow any constant, any further "
    "power of ln T, and failure with probability δ = 1/20. Small steps only make the check easy: "
    "see prop-E.4/exact-posterior. "
) + frozen_ensemble.DRIFT_READING
SLIP = "A clash of notation: it holds for the logit variance, which Table 2 calls Vₜ."
FIX = "Use the variance of the compared logit, as Lemma D.3 does, and not that of one reward."


UNINFORMED = CoqRefutation(
    [
        (
            "Every logit is the same for all θ, so a comparison carries no information, whatever "
            "the posterior.",
            "I = 0",
            "kl_same",
        ),
        (
            "But any two particles θ ≠ θ′ disagree about each reward.",
            "Vₜ = (θ − θ′)²/32 > 0",
            "no_information",
        ),
    ],
    "The rewards are 3/4 + θ/4 and 1/4 + θ/4, and there are two particles. Under a prior with a "
    "density they differ with probability 1.",
)


@claim(
    "eq-E.9",
    "Information is at least a constant times the variance of the reward",
    place="App. E.2, eq. E.9",
    says="The information in round t is at least a constant times Vₜ, the ensemble variance of "
    "the played action's reward.",
    idea=SHIFT
    + "Yet the particles disagree about each reward. Lemma D.3 is about a difference of rewards.",
    reading=READING,
    fix=FIX,
    uses=["lemma-D.3"],
    repairs=["lemma-D.3/sharp"],
    slip=SLIP,
)
def information_against_reward_variance() -> CoqRefutation:
    return UNINFORMED


@claim(
    "eq-E.10",
    "The reward variances sum to at most a constant times the information",
    place="App. E.2, eq. E.10",
    says="ΣVₜ is at most a constant times the total information. In particular it is so for T = 1.",
    idea=SHIFT + "The total information is zero at every horizon, and the variances are not.",
    reading=READING,
    fix=FIX,
    uses=["eq-E.9", "eq-E.18"],
    repairs=["eq-E.10/repaired"],
    slip=SLIP,
)
def summed_information() -> CoqRefutation:
    return UNINFORMED


APART = frozen_ensemble.FROZEN + (
    "The rewards are 3/4 + θ/4 and 1/4 + θ/4, and θ* = −1, so every index is optimistic."
)
SPREAD = (
    "With X half the difference of the particles, the variance of either reward stays large.",
    "Vₜ = X²/8 ≥ 1/512, √Vₜ ≥ 1/24",
    "ole_on_shifted_arms",
)


@claim(
    "eq-E.11",
    "The reward variances sum to order d·log²T",
    place="App. E.2, eq. E.11",
    says="ΣVₜ is at most a constant times d_eluder·ln²(eT).",
    idea=SHIFT + "Nothing draws the particles together, and the sum grows like T.",
    reading=READING + SUMS_READING,
    fix=FIX,
    uses=["eq-E.10", "lemma-D.8"],
    repairs=["eq-E.10/repaired", "lemma-D.8"],
    slip=SLIP,
)
def summed_variance() -> CoqRefutation:
    return frozen_ensemble.when_frozen(SPREAD, APART)


@claim(
    "eq-E.12",
    "The optimism bonuses sum to order √(dT)·log T",
    place="App. E.2, eq. E.12",
    says="Σκ√Vₜ is at most a constant times √(d_eluder·T)·ln T.",
    idea=SHIFT + "Nothing draws the particles together, and the bonuses sum to order κT.",
    reading=READING + SUMS_READING,
    fix=FIX,
    uses=["eq-E.8", "eq-E.11"],
    repairs=["prop-E.4/repaired"],
)
def summed_bonus() -> CoqRefutation:
    return frozen_ensemble.when_frozen(SPREAD, APART)


@claim(
    "prop-E.4",
    "The optimism bonuses sum to order d·log T",
    place="App. E.2, Proposition E.4",
    says="On the optimism event, Σκ√Vₜ is at most a constant times d_eluder·ln T.",
    idea=SHIFT
    + "The bonuses then sum to order κT. Even for logits, a bound on ΣV gives only √T for Σ√V.",
    reading=READING + SUMS_READING,
    fix=FIX + " The bound is then of order √T.",
    covers=["eq-E.17"],
    uses=["eq-E.18", "eq-E.19", "eq-E.20", "eq-E.22", "eq-E.23", "lemma-D.3", "lemma-D.7"],
    repairs=["prop-E.4/repaired"],
)
def exploration_term() -> CoqRefutation:
    return frozen_ensemble.when_frozen(SPREAD, APART)
