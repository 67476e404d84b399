"""The PAC-Bayes bounds: the classical ones, and Theorem 3.2."""

import math
from typing import Any

from sympy import pi

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Statement,
    Step,
    between,
    by,
    claim,
    define,
    exceeds,
    family,
    ge,
    le,
    log,
    lt,
    real,
    softplus,
    sqrt,
    table,
    termwise,
)
from proofs_checks.kernel.cited import information as cited_information
from proofs_checks.kernel.cited.symbols import (
    E,
    delta,
    h,
    half,
    m,
    omega,
    x,
)
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from proofs_checks.paper.ledger.toolbox import concluding
from theory.pac_bayes import maurer_budget, smoothed_complexity

NOTATION = {
    "EZ": "the mean length of a standard Gaussian vector",
    "K": "the divergence of any posterior from the prior",
    "K_best": "that of the best posterior",
    "R": "the empirical risk of any posterior",
    "R_best": "that of the best posterior",
    "KL()": "the posterior's divergence from the prior",
    "L": "the Lipschitz constant of the loss",
    "R()": "the posterior's true risk, after any smoothing",
    "Rhat()": "its risk on the sample",
    "Rplain()": "the true risk of the particles themselves",
    "Rhatplain()": "their risk on the sample",
    "m": "the number of examples",
    "omega": "a draw of the sample",
    "x": "a logit",
}

risk, empirical, complexity = (
    cited_information.risk,
    cited_information.empirical,
    cited_information.complexity,
)
lipschitz, mean_norm = cited_information.lipschitz, cited_information.mean_norm
setting = cited_information.posterior_risks(risk, empirical, complexity, m)
# One predictor, whose loss is a fair coin, and one example.
one_coin = {
    m: 1,
    delta: half / 2,
    omega: (half, half),
    risk: half,
    empirical: table(omega, 0, 1),
    complexity: 0,
}
NO_PENALTY = "the square root is dropped"


def nonnegative_divergence() -> Step:
    gibbs = cited_information.gibbs_inequality
    return Step(ge(complexity, 0), by(gibbs.at()), "a divergence is never negative")


def fails(penalty: Any) -> Any:
    return exceeds(risk, empirical + penalty)


@claim(
    "eq-3.1",
    "McAllester's PAC-Bayes bound",
    place="Section 3, eq. 3.1",
    says="With probability at least 1 − δ, the risk is at most the empirical risk plus "
    "√((KL + ln(2√m/δ))/2m).",
    idea="The paper quotes this as a classical result, and so do we.",
    reading="The paper asks for a posterior independent of the sample. The bound also holds for "
    "one that depends on it, which is what the later proofs need.",
    mutants=[Mutant(NO_PENALTY, {"factor": 0})],
)
def mcallester(factor: int = 1) -> Proof:
    bad = fails(factor * sqrt(maurer_budget(complexity, m, delta) / 2))
    steps = [
        nonnegative_divergence(),
        Step(ge(log(2 * sqrt(m) / delta), 0), by(), "δ is below 1"),
        Step(le(E(bad), delta), by(cited_information.mcallester.at()), "this is the cited result"),
    ]
    return concluding([setting, lt(delta, 1)], steps, one_coin)


def _wider(penalty: Any, argument: Any) -> list[Step]:
    """From eq. 3.1 to the same bound with a larger logarithm."""
    threshold, root = 2 * sqrt(m) / delta, sqrt(maurer_budget(complexity, m, delta) / 2)
    return [
        nonnegative_divergence(),
        Step(ge(log(threshold), 0), by(), "δ is below 1"),
        Step(le(log(threshold), log(argument)), by(), "ln increases"),
        Step(le(root, penalty), by(), "so the square root is no smaller than that of eq. 3.1"),
    ]


catoni_penalty = sqrt((complexity + log(m / delta)) / (2 * m))
TINY_SAMPLES = "Samples of fewer than four examples are set aside."
classical_failure = fails(sqrt(maurer_budget(complexity, m, delta) / 2))


@claim(
    "eq-D.1",
    "The PAC-Bayes bound with ln(m/δ)",
    place="App. D.1, eq. D.1",
    says="For m ≥ 4, with probability at least 1 − δ, the risk is at most the empirical risk plus "
    "√((KL + ln(m/δ))/2m).",
    idea="From four examples on, m ≥ 2√m, so this is weaker than eq. 3.1.",
    reading="With one example, the bound fails for δ near 1 (eq-D.1/one-example); two and three "
    "are not checked here.",
    slip=TINY_SAMPLES,
    fix="Ask for m ≥ 4, or keep ln(2√m/δ) from eq. 3.1.",
    mutants=[Mutant(NO_PENALTY, {"factor": 0})],
)
def catoni(factor: int = 1) -> Proof:
    penalty = factor * catoni_penalty
    steps = _wider(penalty, m / delta)
    implied = termwise(le(fails(penalty), classical_failure), omega)
    steps.append(Step(le(E(fails(penalty)), delta), by(implied, mcallester.at()), "by eq. 3.1"))
    four_coins = {
        m: 4,
        omega: tuple(Rational(math.comb(4, heads), 16) for heads in range(5)),
        empirical: (omega - 1) / 4,
    }
    return concluding([setting, lt(delta, 1), ge(m, 4)], steps, {**one_coin, **four_coins})


@claim(
    "eq-D.1/one-example",
    "The bound with ln(m/δ), for every sample size",
    place="App. D.1, the case that eq-D.1 sets aside",
    says="Eq. D.1 holds for every m ≥ 1 and every δ in (0, 1).",
    idea="With m = 1 and δ near 1 the logarithm vanishes, and two predictors suffice to make the "
    "bound fail on every sample. This corner has no bearing on the rest of the paper.",
    fix="Ask for m ≥ 4, or keep ln(2√m/δ) from eq. 3.1.",
    slip=TINY_SAMPLES,
    repairs=["eq-D.1", "eq-3.1"],
)
def catoni_for_one_example() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "On the first example the posterior is the prior, whose risk is 0.45 and whose "
                "loss there is 0.4.",
                "0.45 > 0.4 + √(ln(1/δ)/2)",
                "ln_tangent",
            ),
            (
                "On the second it is B, whose risk is 0.75 and whose loss there is 0. So the "
                "bound fails on every sample.",
                "0.75 > 0 + √((ln 2.5 + ln(1/δ))/2)",
                "one_example_is_too_few",
            ),
        ],
        "Let δ = 0.999. The two examples have probabilities 3/4 and 1/4. Predictor A has losses "
        "(0, 1) and prior weight 3/5; B has losses (1, 0).",
    )


@claim(
    "section-D.1/equivalence",
    "The best posterior for eq. D.1 minimises a free energy",
    place="App. D.1, after eq. D.2",
    says="Let a posterior with empirical risk R* and divergence K* minimise the right side of eq. "
    "D.1, and let β be 1/(4m) over its square root. Then it minimises R + β·K as well. That "
    "minimiser is unique (section-D.1/gibbs), so the two problems have the same solution.",
    idea="The square root lies below its tangent at K*, whose slope is β.",
    reading="We take “equivalent” to mean that the minimisers agree, for a β that may depend on "
    "the sample. The two objectives do not differ by a constant, since a root is not linear.",
    mutants=[Mutant("β is halved", {"factor": half})],
)
def same_minimiser(factor: Any = 1) -> CoqProof:
    best_risk, best_kl, other_risk, other_kl = (
        real("R_best", "R^*"),
        real("K_best", "K^*"),
        real("R"),
        real("K"),
    )
    logarithm = log(m / delta)
    best_root, other_root = (sqrt((k + logarithm) / (2 * m)) for k in (best_kl, other_kl))
    temperature = define("beta", factor / (4 * m * best_root))
    tangent = (
        "A root lies below its tangent. So a posterior with a smaller R + β·K would have a "
        "smaller bound too.",
        "root at K ≤ root at K* + β·(K − K*)",
        "same_minimiser",
    )
    conclusion = le(best_risk + temperature * best_kl, other_risk + temperature * other_kl)
    hypotheses = [
        lt(delta, 1),
        ge(best_kl, 0),
        ge(other_kl, 0),
        le(best_risk + best_root, other_risk + other_root),
    ]
    example = {
        m: 4,
        delta: half,
        best_risk: half,
        best_kl: 0,
        other_risk: Rational(2, 5),
        other_kl: 1,
    }
    return CoqProof([tangent], Statement(hypotheses, [conclusion]), example)


plain_risk = family("Rplain", r"\mathrm{Risk}_{\mathcal D}")(omega)
plain_empirical = family("Rhatplain", r"\mathrm{Risk}_{S}")(omega)
smoothing_setting: list[Any] = [
    setting,
    cited_information.smoothing(plain_risk, risk, lipschitz, h, mean_norm),
    cited_information.smoothing(plain_empirical, empirical, lipschitz, h, mean_norm),
    lt(delta, 1),
]


def smoothed_failure(times: Any, sign: int = 1) -> Any:
    penalty = times * lipschitz * h * mean_norm + sign * smoothed_complexity(complexity, m, delta)
    return exceeds(plain_risk, plain_empirical + penalty)


@claim(
    "theorem-3.2/repaired",
    "PAC-Bayes via smoothing, paying for the smoothing twice",
    place="Section 3.1, Theorem 3.2, repaired",
    says="With probability at least 1 − δ, the risk of the particles is at most their empirical "
    "risk, plus 2·L·h·E‖Z‖, plus √((smoothed KL + ln(2m/δ))/2m).",
    idea="Apply eq. 3.1 to the smoothed posterior and the smoothed prior. Smoothing moves each of "
    "the two risks by at most L·h·E‖Z‖.",
    pages=["certificate"],
    mutants=[Mutant("the square root is subtracted", {"sign": -1})],
)
def smoothed_twice(sign: int = 1) -> Proof:
    before, after = cited_information.before, cited_information.after
    moves = [
        cited_information.lipschitz_smoothing.at({before: plain, after: smooth})
        for plain, smooth in ((plain_risk, risk), (plain_empirical, empirical))
    ]
    bad = smoothed_failure(2, sign)
    steps = _wider(smoothed_complexity(complexity, m, delta), 2 * m / delta)
    steps += [
        implied := Step(
            le(bad, classical_failure), by(*moves, steps[-1]), "smoothing moves each risk a little"
        ),
        Step(
            le(E(bad), delta),
            by(termwise(implied, omega), mcallester.at()),
            "eq. 3.1, for the smoothed laws",
        ),
    ]
    # The loss ignores θ, and the one particle sits where the prior has all its mass.
    example = {**one_coin, plain_risk: half, plain_empirical: one_coin[empirical], lipschitz: 1}
    return concluding(
        smoothing_setting, steps, {**example, h: Rational(1, 10), mean_norm: sqrt(2 / pi)}
    )


@claim(
    "section-3/loss-range",
    "The BTL loss ranges over an interval of length 1",
    place="Section 3, Per-example loss",
    says="For logits in [−1, 1] the loss −ln σ(z) is bounded: it lies between ln(1 + 1/e) = 0.3133 "
    "and that plus 1. Shifted by ln(1 + 1/e), it lies in [0, 1], as Theorem 3.2 asks.",
    idea="The loss decreases in z, and its values at ∓1 differ by exactly 1.",
    mutants=[Mutant("the loss is said to be at most 1", {"top": 1})],
    search={x: (-1, 1)},
)
def loss_range(top: Any = softplus(-1) + 1) -> CoqProof:
    return CoqProof(
        [
            ("The loss is ln(1 + e⁻ᶻ), and exp increases.", "1 + 1/e ≤ 1 + e⁻ᶻ ≤ 1 + e", "exp_le"),
            (
                "Take logarithms. The upper end is e times the lower.",
                "ln(1 + e) = 1 + ln(1 + 1/e)",
                "section_3_loss_range",
            ),
        ],
        Statement(between(-1, x, 1), between(softplus(-1), softplus(-x), top)),
        {x: -1},
    )
