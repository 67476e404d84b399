"""The information in a whole history: the chain rule, and its bounds from above."""

import math
from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Step,
    between,
    by,
    claim,
    define,
    ge,
    le,
    log,
    magnitude,
    sigmoid,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import information as cited_information
from proofs_checks.kernel.cited.symbols import (
    E,
    T,
    Z,
    b,
    half,
    information,
    kappa,
    omega,
    posterior_mean,
    t,
    theta,
    variance,
)
from proofs_checks.kernel.claims import CoqProof
from proofs_checks.paper.ledger import sharp_information, toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.btl import lambda_sharp

NOTATION = {
    "z()": "the true logit of round t",
    "ztilde()": "the logit under the nearest function of the cover",
    "beta": "the largest squared radius of the confidence sets",
}

I_total, logit_t, log_cover = (
    cited_information.I_total,
    cited_information.round_logit,
    cited_information.log_cover,
)
history = cited_information.history_information(I_total, logit_t)
gain, V = information(logit_t, "_t"), define("V_t", variance(logit_t))
bayesian = [history, *between(-1, logit_t, 1)]


def information_in_two_logits(size: Any, rounds: int) -> Any:
    """What `rounds` comparisons say about a logit that is ±size with equal odds."""
    win = sigmoid(size)
    chances = [win**wins * (1 - win) ** (rounds - wins) for wins in range(rounds + 1)]
    pairs = zip(chances, reversed(chances), strict=True)
    return sum(
        math.comb(rounds, k) * own * log(2 * own / (own + other))
        for k, (own, other) in enumerate(pairs)
    )


def one_round(size: Any) -> dict:
    laws = {T: 1, omega: (1,), theta: (half, half), kappa: 1}
    return {**laws, logit_t: table(theta, -size, size), I_total: information_in_two_logits(size, 1)}


@claim(
    "eq-E.18",
    "The total information is the sum of the rounds' information",
    place="App. E.2, eqs. E.18 and E.21",
    says="The information in the whole history is the sum of the expected information of each "
    "round.",
    idea="This is the chain rule. Actions chosen from the past carry nothing further about θ*.",
    reading="We count contexts and actions as part of the history, as the paper's filtration "
    "does. The contexts and the agent's own random draws say nothing of θ*, and the statement "
    "holds for each value of them.",
    covers=["eq-E.21"],
)
def chain_rule() -> CoqProof:
    return CoqProof(
        [
            (
                "The likelihood of a history gains one factor with each outcome, and so does its "
                "probability under the prior. Their ratio's logarithm therefore gains one term.",
                "Iₜ₊₁ = Iₜ + E kl(win rate ‖ predicted win rate)",
                "information_adds",
            ),
            (
                "With no outcome there is no information. Sum over the rounds.",
                "I(θ*; history) = Σ E I(θ*; outcome | past)",
                "information_chain",
            ),
        ],
    )


@claim(
    "eq-E.10/repaired",
    "The logit variances sum to at most the information over λ",
    place="App. E.2, eq. E.10, repaired",
    says="For the exact posterior, the expected variances of the compared logits sum to at most "
    "the total information over σ′(1)/2. With Lemma D.8, that is of order ln T.",
    idea="Sum the sharp form of Lemma D.3 over the rounds.",
    mutants=[Mutant("the bound is cut by a fifth", {"factor": Rational(4, 5)})],
)
def summed_logit_variance(factor: Any = 1) -> Proof:
    sharp = sharp_information.sharp.at({Z(theta): logit_t, b: 1})
    steps = [
        *toolbox.rate_in_range(logit_t, 1, "_t"),
        each := Step(le(lambda_sharp(1) * V, gain), by(sharp), "Lemma D.3"),
        Step(
            le(total(E(V), t), factor * I_total / lambda_sharp(1)),
            by(termwise(each, omega, t), cited_information.chain_rule.at()),
            "the chain rule",
        ),
    ]
    return concluding(bayesian, steps, one_round(1))


@claim(
    "prop-E.4/repaired",
    "Bonuses and errors on the logits sum to order √(T·information)",
    place="App. E.2, Proposition E.4 and eqs. E.12 and E.15, repaired",
    says="For the exact posterior, and on average over the prior, Σκ√Vₜ is at most κ√(T·I/λ), "
    "where Vₜ is the variance of the compared logit, I the total information and λ = σ′(1)/2. The "
    "absolute errors of the posterior mean logit sum to at most √(T·I/λ).",
    idea="Apply Cauchy–Schwarz to the bound on the sum of variances. A mean absolute error is at "
    "most a standard deviation.",
    mutants=[Mutant("the bound is cut by a tenth", {"factor": Rational(9, 10)})],
)
def summed_logit_bonus(factor: Any = 1) -> Proof:
    deviation = logit_t - posterior_mean(logit_t)
    error = define("e_t", posterior_mean(magnitude(deviation)))
    budget, spread = T * I_total / lambda_sharp(1), total(E(sqrt(V)), t)
    steps = [
        Step(ge(V, 0), by(termwise(ge(deviation**2, 0), theta)), "a variance is a mean of squares"),
        squared := Step(
            le(spread**2, budget),
            by(toolbox.root_of_sum.at({toolbox.term: sqrt(V)}), summed_logit_variance.at()),
            "Cauchy–Schwarz",
        ),
        rooted := Step(le(spread, factor * sqrt(budget)), by(squared), "take roots"),
        Step(
            le(error**2, V),
            by(termwise(le(2 * error * magnitude(deviation) - error**2, deviation**2), theta)),
            "Jensen's inequality",
        ),
        each := Step(le(error, sqrt(V)), by(), "take roots"),
        Step(
            le(total(E(kappa * sqrt(V)), t), factor * kappa * sqrt(budget)),
            by(rooted),
            "this bounds the sum of the bonuses",
        ),
        Step(
            le(total(E(error), t), factor * sqrt(budget)),
            by(termwise(each, omega, t), rooted),
            "and this the sum of the errors",
        ),
    ]
    return concluding(bayesian, steps, one_round(1), last=2)


FLAT_CLASSES = (
    "Classes of diameter at most 1/T are set aside: they have dimension 0, and may still carry a "
    "little information."
)


BY_COVER = [
    (
        "Each θ has a member of the cover whose logits are within 2/T of its own. The divergences "
        "of the rounds add up.",
        "KL between their laws of the history ≤ T·(2/T)²/8",
        "close_logits",
    ),
    (
        "Predict the history with the even mixture of the cover's M members. That loses at most "
        "ln M to the nearest one, and no prediction is better than the prior's own. This is the "
        "argument of Yang and Barron (1999).",
        "I ≤ ln M + 1/(2T) ≤ C_cov·ln T + 1/(2T)",
        "information_by_cover",
    ),
]


@claim(
    "lemma-D.8",
    "The total information is of order d·log²T",
    place="App. D.3, Lemma D.8",
    says="If the class has metric entropy at most C_cov·ln(1/ε), the information in T comparisons "
    "is at most C_cov·ln T + 1/(2T), and so at most (C_cov + 1)·d_eluder·ln²(eT).",
    idea="Name the nearest member of a cover at scale 1/T, which costs C_cov·ln T. Each round then "
    "adds at most the kl between two logits 2/T apart. The eluder dimension plays no part.",
    reading="The paper's proof goes through eq. E.19, which fails; this one does not. The history "
    "is that of eq-E.18.",
    slip=FLAT_CLASSES,
    fix="Write max(d_eluder, 1).",
    covers=["eq-D.12"],
    uses=["lemma-D.3", "lemma-D.7", "eq-E.19", "section-D.3/radius"],
)
def information_bound() -> CoqProof:
    return CoqProof(BY_COVER)


@claim(
    "eq-E.23",
    "The total information is of order d·β·log T",
    place="App. E.2, eq. E.23",
    says="The information in T comparisons is at most (C_cov + 1)·d_eluder·β·ln(eT).",
    idea="The covering bound of Lemma D.8 is smaller still.",
    reading="We take the entropy bound of Lemma D.8, from which the paper takes its confidence "
    "radius β; that radius is above 1.",
    uses=["eq-E.22", "lemma-D.7"],
    slip=FLAT_CLASSES,
    fix="Write max(d_eluder, 1).",
)
def information_by_radius() -> CoqProof:
    return CoqProof(BY_COVER)
