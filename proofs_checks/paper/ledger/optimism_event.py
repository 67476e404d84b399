"""Eq. E.5: whether the index of a finite ensemble is optimistic."""

import itertools
from typing import Any

from proofs_checks.authoring import (
    Mutant,
    OneTerm,
    Proof,
    Step,
    between,
    by,
    claim,
    define,
    eq,
    evaluation,
    exceeds,
    exp,
    ge,
    le,
    lt,
    mean,
    reaches,
    real,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import probability
from proofs_checks.kernel.cited.symbols import (
    E,
    N,
    half,
    i,
    kappa,
    omega,
    p,
    x,
)
from proofs_checks.kernel.claims import CoqRefutation
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "r()": "particle i's reward for one action",
    "r_true": "that action's true reward",
    "p": "a probability",
}
PLACE = "App. E.2"
draw = probability.draw
ensemble_mean = define("rhat", mean(draw, i), r"\hat r")
ensemble_variance = define(
    "Var", total((draw - ensemble_mean) ** 2, i) / (N - 1), r"\widehat{\operatorname{Var}}"
)
index_of_draws = ensemble_mean + kappa * sqrt(ensemble_variance)
truth = real("r_true", "r^*")
# Two independent particles, each at 1/4 or 3/4 with equal odds.
two_draws = {
    N: 2,
    omega: (half / 2,) * 4,
    draw: half / 2 + half * table(i, table(omega, 0, 0, 1, 1), table(omega, 0, 1, 0, 1)),
    truth: 3 * half / 2,
}


@claim(
    "eq-E.5",
    "The index is optimistic with probability 1 − δ",
    place=f"{PLACE}, eq. E.5",
    says="For a suitable κ, the index is at least the true reward, for every action and round, "
    "with probability at least 1 − δ. In particular it is so for one action in round 1.",
    idea="Where the reward is flat in θ, all N particles may start at the same low value. Their "
    "variance is then zero, and no κ helps.",
    reading="The paper fixes N, and sets no condition that ties it to δ. Every N fails, for each "
    "δ below 4⁻ᴺ.",
    fix="Ask for N of order ln(T/δ), and κ ≥ √(N − 1).",
    uses=["theorem-3.2", "lemma-D.9"],
    repairs=["eq-E.5/repaired"],
)
def optimism_event() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "With probability 4⁻ᴺ, all N particles start in [−1, −½]. They then agree on the "
                "first action's reward, so its index is that reward, whatever κ.",
                "index = ¼ < ¾ = the true reward",
                "index_of_equals",
            ),
        ],
        "The prior is uniform on [−1, 1], and θ* = 1. The rewards are ½ ± θ/2 for θ in [−½, ½], "
        "and flat beyond.",
    )


@claim(
    "eq-E.5/repaired",
    "With enough independent particles, the index is optimistic",
    place=f"{PLACE}, eq. E.5, repaired",
    says="If N independent particles each reach the true reward with probability at least p, and "
    "κ² ≥ N − 1, the index falls short of it with probability at most exp(−Np).",
    idea="No particle lies more than √(N − 1) standard deviations above the ensemble's mean. So "
    "the index fails only if every particle is too low.",
    reading="This covers one action in one round, with independent particles. That OLE's particles "
    "keep a mass p above the truth is not proved.",
    mutants=[Mutant("the exponent is doubled", {"factor": 2})],
)
def optimism_with_enough_particles(factor: int = 1) -> Proof:
    deviation, covered = (draw - ensemble_mean) ** 2, reaches(index_of_draws, truth)
    short = exceeds(truth, index_of_draws)
    steps = [
        single := Step(
            le(deviation, (N - 1) * ensemble_variance),
            by(OneTerm(deviation, i)),
            "one square is at most the sum",
        ),
        Step(ge(ensemble_variance, 0), by(single), "a sum of squares"),
        below := Step(le(draw, index_of_draws), by(single), "so every particle is below the index"),
        each := Step(
            le(reaches(draw, truth), covered), by(below), "a high particle makes a high index"
        ),
        implied := Step(
            le(short, exceeds(1, total(reaches(draw, truth), i))),
            by(termwise(each, i)),
            "so failure needs every particle low",
        ),
        Step(
            le(E(short), exp(-factor * N * p)),
            by(termwise(implied, omega), probability.independence.at({x: truth})),
            "independence",
        ),
    ]
    hypotheses = [
        probability.independent_draws(draw, truth, p),
        *between(0, p, 1),
        ge(N, 2),
        ge(kappa**2, N - 1),
    ]
    return concluding(hypotheses, steps, {**two_draws, p: half, kappa: 1})


@claim(
    "lemma-D.11/bias",
    "The ensemble's standard deviation is biased low",
    place="Our remark on the hypothesis of Lemma D.11",
    says="Two independent particles, each 1/4 or 3/4 with equal odds, have an expected sample "
    "standard deviation of √2/8, below the true 1/4. So the index is not unbiased, as Lemma D.11 "
    "assumes.",
    idea="Go through the four cases.",
    mutants=[Mutant("the expectation is said to be the true 1/4", {"value": half / 2})],
)
def biased_deviation(value: Any = sqrt(2) / 8) -> Proof:
    cases = itertools.product([half / 2, 3 * half / 2], repeat=2)
    expectation = define(
        "Es", sum(sqrt((first - second) ** 2 / 2) for first, second in cases) / 4, r"\mathbb{E}\,s"
    )
    steps = [
        Step(eq(expectation, value), evaluation, "average the four cases"),
        Step(lt(expectation, half / 2), evaluation),
    ]
    return concluding([], steps, {}, last=2)
