"""Eqs. E.9 to E.12 and Proposition E.4: the ensemble variance of a reward need not shrink."""

from proofs_checks.authoring import (
    Rational,
    Refutation,
    Statement,
    claim,
    define,
    family,
    ge,
    mean,
    notion,
    table,
    total,
)
from proofs_checks.kernel.cited.symbols import C, N, Z, half, i, information, theta
from proofs_checks.kernel.claims import CoqRefutation
from proofs_checks.paper.ledger import frozen_ensemble

NOTATION = {
    "r()": "particle i's reward for the played action",
}

SHIFT = (
    "With rewards 3/4 + θ/4 and 1/4 + θ/4, the logit is ½ whatever θ, so comparisons teach "
    "nothing. "
)
READING = (
    "Step 2 of the proof defines Vₜ as the ensemble variance of the played action's reward, and "
    "eq. E.8 needs that. Table 2 and Lemma D.3 mean the variance of the logit, and with it eqs. "
    "E.9 to E.11 hold in expectation. So one link is broken. We count it once, at eq. E.11, where "
    "the proof must join the two."
)
SUMS_READING = (
    " With two actions the eluder dimension is at most 2. We allow any constant, any further "
    "power of ln T, and failure with probability δ = 1/20. Small steps only make the check easy: "
    "see prop-E.4/exact-posterior. "
) + frozen_ensemble.DRIFT_READING
SLIP = "A clash of notation: it holds for the logit variance, which Table 2 calls Vₜ."
FIX = "Use the variance of the compared logit, as Lemma D.3 does, and not that of one reward."


def _in_round_one() -> Refutation:
    reward, z = family("r")(i), Z(theta)
    spread = define("V", total((reward - mean(reward, i)) ** 2, i) / (N - 1))
    first_round = notion(
        "in round 1, <0> is the compared logit under the prior, and the <1> are the particles' "
        "rewards for the played action"
    )
    return Refutation(
        Statement([first_round(z, reward), ge(N, 2)], [ge(information(z), C * spread)], [C]),
        {theta: (1,), z: half, N: 2, reward: table(i, Rational(5, 8), Rational(7, 8))},
        reason="The prior is uniform on [−1, 1], and the particles are ∓½. Any two distinct "
        "particles would do.",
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
def information_against_reward_variance() -> Refutation:
    return _in_round_one()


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
def summed_information() -> Refutation:
    return _in_round_one()


APART = (
    "The rewards are 3/4 + θ/4 and 1/4 + θ/4, and θ* = −1, so every index is optimistic. Two "
    "particles are drawn from the standard normal law cut to [−1, 1]; the first leads by ½ or "
    "more with probability above 1/8. With β = 1 the drift is at most T + 1."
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
