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
    eq,
    ge,
    kl,
    le,
    log,
    magnitude,
    positive,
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
    beta,
    d_eluder,
    epsilon,
    half,
    information,
    kappa,
    omega,
    posterior_mean,
    t,
    theta,
    variance,
    x,
    y,
)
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
    reading="We count contexts and actions as part of the history, as the paper's filtration does.",
    covers=["eq-E.21"],
    mutants=[Mutant("the sum is halved", {"factor": half})],
)
def chain_rule(factor: Any = 1) -> Proof:
    last = Step(
        eq(I_total, factor * total(E(gain), t)), by(cited_information.chain_rule.at()), "as cited"
    )
    return concluding(bayesian, [*toolbox.rate_in_range(logit_t, 1, "_t"), last], one_round(1))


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
            by(termwise(each, omega, t), chain_rule.at()),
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
        Step(ge(V, 0), by(termwise(ge(deviation**2, 0), theta)), "a variance"),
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
            "the bonuses",
        ),
        Step(
            le(total(E(error), t), factor * sqrt(budget)),
            by(termwise(each, omega, t), rooted),
            "the errors",
        ),
    ]
    return concluding(bayesian, steps, one_round(1), last=2)


growth = positive("C_cov", r"C_{\mathrm{cov}}")
covered = cited_information.covered_class(I_total, T, 1 / T, log_cover)
two_functions = {
    T: 3,
    I_total: information_in_two_logits(1, 3),
    log_cover: log(2),
    growth: 1,
    d_eluder: 1,
    beta: 1,
}
FLAT_CLASSES = (
    "Classes of diameter at most 1/T are set aside: they have dimension 0, and may still carry a "
    "little information."
)
small_entropy = le(log_cover, growth * log(T))


@claim(
    "lemma-D.8",
    "The total information is of order d·log²T",
    place="App. D.3, Lemma D.8",
    says="If the class has metric entropy at most C_cov·ln(1/ε), the information in T comparisons "
    "is at most C_cov·ln T + 1/(2T), and so at most (C_cov + 1)·d_eluder·ln²(eT).",
    idea="Name the nearest member of a cover at scale 1/T, which costs C_cov·ln T. Each round then "
    "adds at most the kl between two logits 2/T apart. The eluder dimension plays no part.",
    reading="The paper's proof goes through eq. E.19, which fails; this one does not.",
    slip=FLAT_CLASSES,
    fix="Write max(d_eluder, 1).",
    covers=["eq-D.12"],
    uses=["lemma-D.3", "lemma-D.7", "eq-E.19", "section-D.3/radius"],
    mutants=[
        Mutant(
            "the bound on the metric entropy is dropped",
            {"entropy_bounded": False},
            {growth: Rational(1, 100)},
        )
    ],
)
def information_bound(entropy_bounded: bool = True) -> Proof:
    z, near = cited_information.true_logit, cited_information.near_logit
    cover = cited_information.yang_barron.at({epsilon: 1 / T})
    steps = [
        each := Step(
            le(kl(sigmoid(z), sigmoid(near)), 1 / (2 * T**2)),
            by(cover, toolbox.kl_from_above.at({x: z, y: near})),
            "the logits differ by at most 2/T",
        ),
        Step(
            le(I_total, growth * log(T) + 1 / (2 * T)),
            by(cover, termwise(each, omega, t)),
            "the covering bound",
        ),
        Step(le(I_total, (growth + 1) * d_eluder * (1 + log(T)) ** 2), by(), "weaken it"),
    ]
    hypotheses = [covered, ge(d_eluder, 1), *([small_entropy] if entropy_bounded else [])]
    return concluding(hypotheses, steps, two_functions, last=2)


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
    mutants=[Mutant("the hypothesis β ≥ 1 is dropped", {"least": 0}, {beta: Rational(1, 100)})],
)
def information_by_radius(least: int = 1) -> Proof:
    step = Step(
        le(I_total, (growth + 1) * d_eluder * beta * (1 + log(T))),
        by(information_bound.at()),
        "Lemma D.8",
    )
    return concluding(
        [covered, small_entropy, ge(d_eluder, 1), ge(beta, least)], [step], two_functions
    )
