"""Comparisons cannot see a shift common to all rewards, so the index variance need not shrink."""

from typing import Any

from proofs_checks.authoring import (
    Statement,
    between,
    claim,
    define,
    eq,
    family,
    ge,
    gt,
    le,
    log,
    reaches,
    real,
    sigmoid,
    sqrt,
    table,
    total,
)
from proofs_checks.kernel.cited.symbols import (
    C,
    T,
    gap,
    half,
    kappa,
    log_power,
    polylog,
    posterior_mean,
    t,
    theta,
)
from proofs_checks.kernel.claims import CoqRefutation, CoqStep

NOTATION = {
    "mu()": "the posterior's density against the prior, in round t",
    "r_true": "the better action's true reward",
    "rw()": "the better action's reward under θ",
    "rl()": "the worse action's reward under θ",
    "s()": "the outcome of round t, 1 or −1",
    "theta": "a parameter drawn from the prior",
}

better, worse, truth = (
    family("rw", "r^{w}")(theta),
    family("rl", r"r^{\ell}")(theta),
    real("r_true", "r^*"),
)
weight, result = family("mu"), family("s")(t)
SHIFT = {
    theta: (half, half),
    better: table(theta, half, 1),
    worse: table(theta, 0, half),
    weight(t, theta): 1,
    truth: half,
    gap: half,
    result: 1,
}


def under_posterior(body: Any) -> Any:
    return posterior_mean(weight(t, theta) * body)


def _moments(reward: Any, mark: str) -> tuple[Any, Any]:
    centre = define(f"rbar{mark}", under_posterior(reward), rf"\bar r{mark}_t")
    return centre, define(f"V{mark}", under_posterior((reward - centre) ** 2), f"V{mark}_t")


(prediction, V), (other_prediction, other_variance) = _moments(better, ""), _moments(worse, "'")
likelihood = sigmoid(result * (better - worse))
SETTING = [
    ge(T, 2),
    eq(better - worse, gap),
    eq(result**2, 1),
    *between(0, worse, better),
    le(better, 1),
    gt(posterior_mean(reaches(better, truth) * reaches(truth, better)), 0),
    eq(weight(1, theta), 1),
    eq(weight(t + 1, theta) * under_posterior(likelihood), weight(t, theta) * likelihood),
    ge(prediction + kappa * sqrt(V), other_prediction + kappa * sqrt(other_variance)),
    le(truth, prediction + kappa * sqrt(V)),
]
READING = (
    "The statement is set out for two actions, so that the eluder dimension is at most 2, and for "
    "the exact posterior μ. A Gibbs posterior at any temperature would do as well, since the "
    "loss is the same for every θ, and so would any prior with mean 0. The hypotheses say that the "
    "rewards differ by the same Δ for every θ, so that no sequence of outcomes is special; that μ "
    "follows Bayes' rule for the outcomes s = ±1; that the first action has the larger index; and "
    "that its true reward r* is in the class and below that index. We allow any constant, and "
    "any further power of ln T."
)
WITNESS = (
    "With rewards 3/4 + θ/4 and 1/4 + θ/4, and θ = ±1, the logit is ½ whatever θ. The posterior "
    "never moves, and the reward's variance stays at 1/16. "
)


def with_common_shift(conclusion: Any, step: CoqStep) -> CoqRefutation:
    slower = (
        "That grows like T. The bound does not, whatever its constants.",
        "C·(1 + ln T)ᵏ·√T < c·T for all large T",
        "below_linear",
    )
    statement = Statement(SETTING, [conclusion], [C, log_power, kappa])
    return CoqRefutation([step, slower], grows=T, statement=statement, witness=SHIFT, start=3)


@claim(
    "eq-E.15",
    "The ideal posterior's errors sum to order √T",
    place="App. E.2, eq. E.15",
    says="The sum over rounds of r̄ₜ − r* is at most a constant times √T.",
    idea=WITNESS + "With θ* = −1 the prediction is too high by 1/4 in every round.",
    reading=READING,
    fix="Bound the error of the compared logit, and not that of one reward.",
    uses=["theorem-3.2", "remark-C.5"],
    repairs=["prop-E.4/repaired"],
)
def ideal_error() -> CoqRefutation:
    return with_common_shift(
        le(total(prediction - truth, t), polylog * sqrt(T)),
        (
            "The prediction is 3/4 in every round, and the truth ½.",
            "Σ (r̄ₜ − r*) = T/4",
            "sum_constant",
        ),
    )


@claim(
    "prop-E.4/exact-posterior",
    "The exact posterior's bonuses sum to order √(dT)·log T",
    place="Our remark on Proposition E.4 and eq. E.12",
    says="With the variance of the exact posterior in place of the ensemble's, Σκ√Vₜ is at most a "
    "constant times √(d_eluder·T)·ln T.",
    idea=WITNESS + "So the bonuses sum to κT/4. The failure of Proposition E.4 is thus no artefact "
    "of a small or slow ensemble.",
    reading="The paper does not claim this. Its bound is for the ensemble's variance: see "
    "prop-E.4. " + READING,
    repairs=["prop-E.4/repaired"],
)
def ideal_bonus() -> CoqRefutation:
    return with_common_shift(
        le(total(kappa * sqrt(V), t), polylog * sqrt(2 * T) * log(T)),
        ("The variance is 1/16 in every round.", "Σ κ·√Vₜ = κT/4", "sum_constant"),
    )
