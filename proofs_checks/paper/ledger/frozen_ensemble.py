"""A small ensemble with small steps never moves: the bound improves while learning stops."""

from collections.abc import Sequence
from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Refutation,
    Statement,
    Step,
    by,
    chain,
    claim,
    define,
    exceeds,
    ge,
    gt,
    le,
    log,
    reaches,
    sqrt,
    termwise,
    total,
)
from proofs_checks.kernel.cited import probability
from proofs_checks.kernel.cited.symbols import E, T, beta, delta, eta, half, omega, p, polylog, t
from proofs_checks.paper.ledger import regret_lower
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "G": "a bound on the drift",
    "ell": "where the particles start, or above",
    "p": "the chance of that start",
    "x": "a level; a bound that holds with probability 1 − δ must be at least every level that is"
    " reached with probability above δ",
    "thetabar()": "the mean particle in round t, or half the difference of two",
    "M()": "the length of the particles' whole path",
    "start()": "the value of θ̄ at the start",
}

centre, start, travel = probability.centre, probability.start, probability.travel
drift, height = probability.drift, probability.level


def rounds_above(threshold: Any) -> Any:
    return define("S", total(reaches(centre, threshold), t))


@claim(
    "theorem-5.1/frozen-ensemble",
    "With small steps the ensemble stays where it started",
    place="Section 4, a property of Algorithm 1",
    says="If the mean particle starts at ℓ or above with probability p, it stays at ℓ/2 or above "
    "in all T rounds with probability at least p − 2T(ηG + √(2ηβ))/ℓ, whatever the data.",
    idea="The mean cannot fall further than the total distance M that the particles travel, and "
    "Markov's inequality bounds that.",
    mutants=[Mutant("the travel term is added, not subtracted", {"sign": 1})],
)
def frozen(sign: int = -1) -> Proof:
    moves, stays = probability.displacement.at(), reaches(start - travel, height / 2)
    always = reaches(rounds_above(height / 2), T)
    steps = [
        each := Step(
            ge(reaches(centre, height / 2), stays), by(moves), "the mean is within M of its start"
        ),
        pointwise := chain(
            always,
            (">=", stays, by(termwise(each, t)), "in every round"),
            (">=", reaches(start, height) - 2 * travel / height, by(moves), "Markov's inequality"),
        ),
        Step(ge(centre, -1), by(moves), "the particles stay in [−1, 1]"),
        Step(
            ge(E(always), p + sign * 2 * T * (eta * drift + sqrt(2 * eta * beta)) / height),
            by(termwise(pointwise, omega), moves),
            "take expectations",
        ),
    ]
    example = {
        T: 1,
        omega: (1,),
        centre: half,
        height: half,
        p: 1,
        eta: half / 100,
        drift: 1,
        beta: 1,
    }
    return concluding(
        [probability.langevin_ensemble(centre, eta, drift, beta, height, p)], steps, example, last=2
    )


level = regret_lower.level
FROZEN = (
    "Two particles are drawn from the standard normal law cut to [−1, 1]. Both start above 1/4 "
    "with probability 0.126. With β = 1 the drift is Lipschitz and at most T + 1: 1 from the "
    "prior, and at most 1 from each round's loss. "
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
    "next towards the last round's posterior; the witness's bound on the drift covers both. Any "
    "other bounded drift gives the same result with a smaller step."
)


def _used(constants: Sequence[Any], expression: Any) -> list[Any]:
    return [constant for constant in constants if expression.has(constant)]


def with_frozen_ensemble(
    name: str,
    term: Any,
    floor: Any,
    least: Any,
    bound: Any,
    reason: str,
    constants: Sequence[Any] = (),
) -> Refutation:
    """`term` is at least `least` where the mean particle is above 1/8, and `floor` elsewhere."""
    quantity, above = define(name, total(term, t), rf"\mathrm{{{name}}}"), Rational(1, 8)
    values = {eta: 1 / (1000 * T) ** 2, drift: T + 1, beta: 1, height: half / 2, p: above}
    stuck, always = frozen.at(values), reaches(rounds_above(above), T)
    steps = [
        each := Step(
            ge(term, floor + (least - floor) * reaches(centre, above)), by(stuck), "in each round"
        ),
        implied := Step(
            ge(reaches(quantity, least * T), always), by(termwise(each, t)), "sum over rounds"
        ),
        chain(
            E(reaches(quantity, least * T)),
            (">=", E(always), by(termwise(implied, omega)), "take probabilities"),
            (">=", Rational(1, 10), by(stuck), "the ensemble barely moves"),
        ),
    ]
    hypotheses: list[Any] = [
        probability.langevin_ensemble(centre, eta, drift, beta, height, p),
        gt(E(reaches(quantity, level)), delta),
    ]
    return Refutation(
        Statement(
            hypotheses,
            [le(level, polylog * bound)],
            _used([*regret_lower.CONSTANTS, *constants], term + polylog * bound),
        ),
        {**values, level: least * T, delta: Rational(1, 20)},
        steps,
        grows=T,
        start=3,
        reason=reason,
    )


# Two particles, and batches of one.
approximation = (
    T * eta + regret_lower.index_noise * sqrt(T / 2) + regret_lower.gradient_noise * sqrt(T)
)


def _linear_regret(leading: Any) -> Refutation:
    return with_frozen_ensemble(
        "Regret", exceeds(centre, 0) / 2, 0, half, leading + approximation, WRONG_ARM
    )


def _linear_error(bound: Any) -> Refutation:
    return with_frozen_ensemble("Error", centre / 4, -half / 2, Rational(1, 32), bound, BLIND)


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
def fixed_ensemble() -> Refutation:
    return _linear_regret(2 * log(T))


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
def root_bound() -> Refutation:
    return _linear_regret(sqrt(2 * T) * log(T))


@claim(
    "lemma-E.3",
    "The ensemble's bias is at most a constant times the sum of the steps",
    place="App. E.2, Lemma E.3",
    says="The sum over rounds of E[r̂ₜ | past] − r̄ₜ is at most a constant times Σηₜ, where r̂ is "
    "the ensemble's prediction and r̄ the ideal one.",
    idea="The past includes the particles, so this sum holds their whole error, and not only that "
    "of discretisation. Small steps preserve the error of the initial draw for ever.",
    reading="The paper defines its filtration to include the algorithm's own randomness, so "
    "E[r̂ₜ | past] = r̂ₜ once the particles are drawn. Its text also treats their difference as "
    "sampling noise, which suggests a kinder reading: the expectation is over the particles too, "
    "and the ideal flow runs on the same clock. For a linear drift the lemma is then true with a "
    "constant step (lemma-E.3/repaired), but still false with falling steps, which Corollary 5.3 "
    "allows (lemma-E.3/averaged). " + DRIFT_READING,
    fix="Average over the particles, compare with the diffusion at the same clock time Σηₜ, and "
    "keep the step constant.",
    repairs=["lemma-E.3/repaired"],
)
def discretisation_bias() -> Refutation:
    return _linear_error(T * eta)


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
def approximation_error() -> Refutation:
    return _linear_error(approximation)
