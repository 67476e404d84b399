"""The second sentence of Theorem D.1: the implementation against the ideal posterior."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Step,
    by,
    claim,
    exceeds,
    gt,
    le,
    log,
    magnitude,
    sqrt,
    termwise,
)
from proofs_checks.kernel.cited import information
from proofs_checks.kernel.cited.symbols import E, T, beta, delta, h, m, omega
from proofs_checks.kernel.claims import CoqRefutation
from proofs_checks.paper.ledger import pac_bayes
from proofs_checks.paper.ledger.toolbox import concluding
from theory.pac_bayes import smoothed_complexity

NOTATION = {
    **pac_bayes.NOTATION,
    "T": "the number of steps",
    "c": "a constant of the loss, the prior, the ball and β",
    "e": "the error of a particle's mean reward, against the Gibbs posterior's",
    "epsilon": "an accuracy",
}


@claim(
    "theorem-D.1/approximation",
    "The implementation approximates the ideal posterior, in the long run",
    place="App. D.1, Theorem D.1, second sentence, first half",
    says="On fixed data, let a particle take T projected Langevin steps on mini-batches, with a "
    "suitable constant step. Then its mean of any L-Lipschitz reward is within L·c·√(ln "
    "T)/T^(1/4) of the Gibbs posterior's.",
    idea="This is a known result on projected stochastic gradient Langevin dynamics. An ensemble "
    "of N independent such particles adds an error of order 1/√N, by lemma-D.9.",
    reading="The sentence names no distance and no bound, so we take the kinder reading: the "
    "approximation is in the long run, as the first sentence's is. The drift is that of "
    "eq-3.4/repaired, with a smooth loss and log prior. Under the other reading the three "
    "approximation terms bound the error in every round, and that is false: see "
    "theorem-D.1/without-mixing. Both compare with the Gibbs posterior. For following the flow at "
    "the same clock time, see lemma-E.3 and its repair.",
    uses=["lemma-D.9", "lemma-D.10", "lemma-D.11"],
    mutants=[Mutant("the bound is divided by 1,000", {"factor": Rational(1, 1000)})],
)
def approximation(factor: Any = 1) -> Proof:
    error, lipschitz, constant = information.chain_error, information.lipschitz, information.mixing
    bound = factor * lipschitz * constant * sqrt(log(T)) / sqrt(sqrt(T))
    step = Step(
        le(magnitude(error), bound),
        by(information.projected_langevin.at()),
        "this is the cited result",
    )
    example = {T: 16, error: Rational(1, 100), lipschitz: 1, constant: 1}
    return concluding(information.projected_langevin.statement.hypotheses, [step], example)


@claim(
    "theorem-D.1/without-mixing",
    "The three approximation terms bound the ensemble's error in every round",
    place="Our remark on Theorem D.1",
    says="The ensemble's prediction is near the Gibbs posterior's whenever the discretisation, "
    "ensemble and gradient terms are small.",
    idea="The terms vanish as the step shrinks and the ensemble and batch grow. But then the "
    "particles stay where they were, while the posterior moves with the data.",
    reading="The paper does not claim this in so many words, though its proof points to those "
    "terms alone. A bound needs a term for the time that the sampler takes to mix.",
    repairs=["theorem-D.1/approximation"],
)
def without_mixing() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "After one comparison, the Gibbs posterior's prediction for the first arm has "
                "moved towards the outcome.",
                "r̄ ≥ ½ + 1/32 after a win, r̄ ≤ ½ − 1/32 after a loss",
                "ideal_moves",
            ),
            (
                "With the same start and noise, the outcome moves a particle by 2η at most. So "
                "for any ensemble, one of the two outcomes leaves a large error.",
                "|error after a win| + |error after a loss| ≥ 1/16 − η",
                "outcome_barely_matters",
            ),
        ],
        "The rewards are ½ ± θ/2, the prior is uniform on [−1, 1], and β = 1. There is one round, "
        "which compares the two arms.",
    )


@claim(
    "theorem-D.1/generalisation",
    "The ensemble's risk is controlled by the objective",
    place="App. D.1, Theorem D.1, second sentence, second half",
    says="With probability at least 1 − δ, the risk of the particles is at most J + 2·L·h·E‖Z‖ + "
    "β·ln(2m/δ) + 1/(8βm), where J is their empirical risk plus β times their smoothed KL.",
    idea="A square root lies below its tangents, so the repaired Theorem 3.2 gives a bound that "
    "is linear in the divergence.",
    reading="With the plain divergence, the objective is infinite for finitely many particles "
    "under a prior with a density. So the smoothed one must be meant. The bound holds for any "
    "particles, and so needs no approximation term.",
    uses=["theorem-3.2"],
    mutants=[Mutant("all but the empirical risk is subtracted", {"sign": -1})],
)
def generalisation(sign: int = 1) -> Proof:
    divergence, logarithm = pac_bayes.complexity, log(2 * m / delta)
    linear = beta * (divergence + logarithm) + 1 / (8 * beta * m)
    smoothing = 2 * pac_bayes.lipschitz * h * pac_bayes.mean_norm
    bad = exceeds(pac_bayes.plain_risk, pac_bayes.plain_empirical + sign * (smoothing + linear))
    steps = [
        pac_bayes.nonnegative_divergence(),
        Step(gt(logarithm, 0), by(), "δ is below 1"),
        tangent := Step(
            le(smoothed_complexity(divergence, m, delta), linear),
            by(),
            "a geometric mean is at most the arithmetic one",
        ),
        implied := Step(
            le(bad, pac_bayes.smoothed_failure(2)), by(tangent), "so this bound is weaker"
        ),
        Step(
            le(E(bad), delta),
            by(termwise(implied, omega), pac_bayes.smoothed_twice.at()),
            "the repaired Theorem 3.2",
        ),
    ]
    example = {**pac_bayes.smoothed_twice.build().example, beta: 1}
    return concluding(pac_bayes.smoothing_setting, steps, example)
