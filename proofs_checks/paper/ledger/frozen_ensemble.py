"""A small ensemble with small steps never moves: the bound improves while learning stops."""

from proofs_checks.authoring import (
    claim,
)
from proofs_checks.kernel.cited.symbols import T
from proofs_checks.kernel.claims import CoqProof, CoqRefutation, CoqStep
from proofs_checks.paper.ledger import regret_lower

STAYS = [
    (
        "Projection cannot lengthen a step, and the noise has E|ξ| ≤ 1.",
        "E|θₜ₊₁ − θₜ| ≤ ηG + √(2ηβ)",
        "displacement",
    ),
    (
        "To fall from ℓ to ℓ/2, the particles must travel ℓ/2 on average. Apply Markov's "
        "inequality to that distance M.",
        "Pr(M > ℓ/2) ≤ 2T(ηG + √(2ηβ))/ℓ",
        "stays_above",
    ),
]


@claim(
    "theorem-5.1/frozen-ensemble",
    "With small steps the ensemble stays where it started",
    place="Section 4, a property of Algorithm 1",
    says="Let each particle take projected Langevin steps in [−1, 1], with a drift of at most G. "
    "If the mean particle starts at ℓ or above with probability p, it stays at ℓ/2 or above in "
    "all T rounds with probability at least p − 2T(ηG + √(2ηβ))/ℓ, whatever the data.",
    idea="The mean cannot fall further than the total distance M that the particles travel, and "
    "Markov's inequality bounds that.",
)
def frozen() -> CoqProof:
    return CoqProof(STAYS)


FROZEN = (
    "Algorithm 1 runs with two particles from the uniform prior on [−1, 1], β = 1 and the step "
    "1/(1000T)². "
)
WRONG_ARM = FROZEN + (
    "The rewards are ½ ± θ/2 and θ* = −½. Both arms have the same ensemble variance, so OLE plays "
    "the worse arm, at a cost of ½, exactly when the mean particle is positive, whatever κ."
)
BLIND = FROZEN + (
    "The rewards are 3/4 + θ/4 and 1/4 + θ/4. Comparisons say nothing of θ, so the ideal "
    "posterior stays at the prior, with mean 0, and the ensemble's prediction is off by a quarter "
    "of its mean."
)


DRIFT_READING = (
    "The term ∇ln μ has no meaning for a finite ensemble, and we take the noise to supply it, as "
    "in eq-3.4/repaired. One line of Algorithm 1 pulls the particles towards the prior, and the "
    "next towards the last round's posterior; the witness covers both, and any choice of the "
    "second action and of the batches. The action that counts is that of the largest index, as in "
    "App. E.2. Particles are kept from round to round, as in Algorithms 1, 2 and 4 and Remark 4.1. "
    "If Algorithm 3 draws them afresh, this witness does not cover it."
)


def when_frozen(in_each_round: CoqStep, reason: str) -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "Each comparison's loss has a slope of 1 at most, and a posterior holds at most T "
                "of them.",
                "|drift| ≤ G = T + 1",
                "algorithm_is_a_run",
            ),
            *STAYS,
            (
                "Take two particles and η = 1/(1000T)². Let X be their mean, or half their "
                "difference. It starts at 1/4 or above with probability 1/8, and barely moves.",
                "Pr(X ≥ 1/8 in all T rounds) ≥ 1/10",
                "frozen_event",
            ),
            in_each_round,
            (
                "So the sum grows like T. The printed bound does not, whatever its constants.",
                "C·(1 + ln T)ᵏ·√T < c·T for all large T",
                "below_linear",
            ),
        ],
        reason,
        T,
    )


@claim(
    "theorem-5.1/fixed-ensemble",
    "Theorem 5.1 on one fixed instance, with a fixed ensemble",
    place="Section 5, Theorem 5.1, in the setting of Remark 4.1 and App. G.1",
    says="Theorem 5.1 holds for a fixed number of particles and a fixed batch size, with constants "
    "that may depend on the instance.",
    idea="The bound improves as the step shrinks, but then the particles never move. If they "
    "start on the wrong side, OLE plays the worse arm in every round.",
    reading=DRIFT_READING,
    fix="Bound the steps from below as well, and charge for the time that the sampler needs to "
    "mix.",
    repairs=regret_lower.BANDIT_REPAIRS,
)
def fixed_ensemble() -> CoqRefutation:
    wrong = (
        "While the mean X is positive, OLE plays the worse arm.",
        "regret of the round = ½",
        "ole_on_two_arms",
    )
    return when_frozen(wrong, WRONG_ARM)


@claim(
    "section-E.2/root-bound",
    "OLE has regret of order √(dT)·log T, plus approximation terms",
    place="App. E.2, the last display of step 4",
    says="With probability 1 − δ, regret is at most a constant times √(d_eluder·T)·ln T, plus the "
    "three approximation terms.",
    idea="This is where the paper's proof ends. The order is the right one, but the frozen "
    "ensemble has linear regret while all the other terms stay of order √T.",
    reading=DRIFT_READING,
    fix="Bound the steps from below as well, and charge for the time that the sampler needs to "
    "mix.",
    uses=["eq-E.5", "eq-E.7", "eq-E.12", "eq-E.15", "eq-E.16"],
    repairs=["theorem-5.1/gap-free"],
)
def root_bound() -> CoqRefutation:
    return fixed_ensemble.build()


@claim(
    "eq-E.16",
    "The ensemble's total error is bounded by the three approximation terms",
    place="App. E.2, eq. E.16",
    says="The sum over rounds of r̂ₜ − r̄ₜ is at most a constant times the discretisation, "
    "ensemble and gradient terms.",
    idea="The particles are kept from round to round, so their sampling error repeats and does not "
    "cancel. It adds up to order T/√N, not √(T/N).",
    reading=DRIFT_READING,
    fix="Draw the particles afresh each round, or charge T/√N for the ensemble.",
    uses=["lemma-E.1", "lemma-E.2", "lemma-E.3"],
    repairs=["lemma-E.1", "lemma-E.3/repaired"],
)
def approximation_error() -> CoqRefutation:
    off = (
        "The prediction is off by a quarter of the mean X.",
        "r̂ₜ − r̄ₜ = X/4 ≥ 1/32",
        "ole_on_shifted_arms",
    )
    return when_frozen(off, BLIND)
