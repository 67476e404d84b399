"""Lemma E.3 under its kinder reading: the bias of Euler's scheme for a linear drift."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Rational,
    Refutation,
    Statement,
    Step,
    Telescope,
    by,
    claim,
    define,
    eq,
    exp,
    family,
    ge,
    gt,
    le,
    positive,
    reaches,
    termwise,
    total,
)
from proofs_checks.kernel.cited.symbols import C, T, beta, eta, half, n, t
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from theory.langevin import mean_bias, stationary_variance

NOTATION = {
    "a": "the curvature of the loss",
    "m()": "the chain's mean after t steps",
}


@claim(
    "lemma-E.3",
    "The ensemble's bias is at most a constant times the sum of the steps",
    place="App. E.2, Lemma E.3",
    says="The sum over rounds of E[r̂ₜ | past] − r̄ₜ is at most a constant times Σηₜ, where r̂ is "
    "the ensemble's prediction and r̄ the ideal one.",
    idea="A bias fades only as the clock Σηₜ runs. If the later steps are tiny, the bias of the "
    "first step is paid again in every round.",
    reading="We take the kinder reading: the expectation is over the particles too. The prior is "
    "stationary for the ideal flow, so that flow's clock does not matter. The drift is 0, and on "
    "the ball it has one invariant law, as the lemma asks. The lemma puts no limit on a step. The "
    "witness's first is long, which makes it easy to check; lemma-E.3/averaged has short ones.",
    fix="Average over the particles, compare with the diffusion at the same clock time Σηₜ, and "
    "keep the step constant.",
    repairs=["lemma-E.3/repaired"],
)
def stalled_clock() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "Comparisons say nothing of θ, so the ideal posterior stays uniform.",
                "E θ² = 1/3",
                "ideal_stays_at_prior",
            ),
            (
                "The first step's noise throws nearly every particle to a wall, and the later "
                "steps leave it there.",
                "E θ² ≥ 3/4 from round 2 on",
                "particles_at_walls",
            ),
            (
                "The reward is a constant plus θ²/4. The steps sum to 201 at most.",
                "Σ bias ≥ T/20 > C·Σηₜ for all large T",
                "bias_stays",
            ),
        ],
        "Algorithm 1 runs with any number of particles from the uniform prior on [−1, 1], and β = "
        "1. The rewards are 3/4 + θ²/4 and 1/4 + θ²/4. The first step is 200, and the others are "
        "1/(1000T)².",
        T,
    )


@claim(
    "lemma-E.3/averaged",
    "Without projection, the bias of Euler's scheme is at most a constant times the sum of the "
    "steps",
    place="App. E.2, Lemma E.3, for small steps and no projection",
    says="For the drift −θ, from a start with mean 1, Euler's scheme has the mean mₜ = (1 − "
    "ηₜ)·mₜ₋₁, and the diffusion has the mean exp(−τₜ) at the clock time τₜ. The differences sum "
    "to at most a constant times Σηₜ.",
    idea="A bias fades only as the clock runs. With the steps 1/(t + 1)² the clock stops before "
    "2/3. The diffusion's mean stays above 0.513 and the chain's tends to ½, so the bias of the "
    "first steps is paid in every round.",
    reading="This is a second witness for lemma-E.3, with steps of at most ¼ and a drift that is "
    "Lipschitz and coercive. It is for the scheme on the whole line, as the lemma words it. The "
    "steps have a bounded sum, which Corollary 5.3 allows.",
    repairs=["lemma-E.3/repaired"],
    fix="Average over the particles, compare with the diffusion at the same clock time Σηₜ, and "
    "keep the step constant.",
)
def falling_steps() -> Refutation:
    step, chain_mean = family("eta"), family("m")

    def bias(size: Any, centre: Any) -> Any:
        return exp(-define("tau_t", total(reaches(t, n) * size(n), n))) - centre

    def falling(position: Any) -> Any:
        return 1 / (position + 1) ** 2

    def summed(axis: Any) -> Step:
        partial = -1 / (axis + 3 * half)
        each = le(falling(axis), partial - partial.subs(axis, axis - 1))
        return Step(
            le(total(falling(axis), axis), Rational(2, 3)),
            by(termwise(each, axis), Telescope(partial, axis)),
            "telescope",
        )

    centre, clock = (t + 2) / (2 * (t + 1)), total(reaches(t, n) * falling(n), n)
    difference = exp(-clock) - centre
    steps = [
        stopped := Step(
            le(clock, Rational(2, 3)),
            by(summed(n), termwise(le(reaches(t, n) * falling(n), falling(n)), n)),
            "the clock stops",
        ),
        high := Step(ge(exp(-clock), exp(-Rational(2, 3))), by(stopped), "exp increases"),
        each := Step(
            ge(difference, Rational(3, 1000) - 7 * falling(t)),
            by(high),
            "the chain's mean tends to ½",
        ),
        bounded := summed(t),
        Step(
            gt(total(falling(t), t), 0),
            by(termwise(gt(falling(t), 0), t)),
            "a sum of positive terms",
        ),
        Step(ge(total(difference, t), T / 1000), by(termwise(each, t), bounded), "sum over rounds"),
    ]
    hypotheses = [
        gt(step(t), 0),
        le(step(t), half),
        eq(chain_mean(0), 1),
        eq(chain_mean(t), (1 - step(t)) * chain_mean(t - 1)),
    ]
    conclusion = le(total(bias(step, chain_mean(t)), t), C * total(step(t), t))
    return Refutation(
        Statement(hypotheses, [conclusion], [C]),
        {step(t): falling(t), chain_mean(t): centre},
        steps,
        grows=T,
        start=2500,
        ratio=T / (1000 * C),
    )


@claim(
    "lemma-E.3/repaired",
    "For a linear drift, the bias is of the order of the step",
    place="App. E.2, Lemma E.3, repaired",
    says="For the drift −aθ and a step η ≤ 1/(2a), from a start at 1, the chain's mean after t "
    "steps trails exp(−aηt) by between 0 and aη. So the biases sum to at most aΣη. Its stationary "
    "variance exceeds β/a by at most ηβ.",
    idea="Both means decay geometrically, at rates that differ by at most (aη)².",
    reading="Only a linear drift is covered. The diffusion is then Ornstein and Uhlenbeck's, "
    "which has the mean exp(−aτ) at the time τ, and the stationary variance β/a.",
    mutants=[
        Mutant("the variance is said to exceed the target's by at most ηβ/2", {"factor": half})
    ],
    search={eta: (Rational(1, 1000), half)},
)
def linear_bias(factor: Any = 1) -> CoqProof:
    curvature = positive("a")
    rate, bias = curvature * eta, mean_bias(curvature, eta, t)
    excess = stationary_variance(curvature, eta, beta) - beta / curvature
    return CoqProof(
        [
            (
                "Let x = aη. A step multiplies the chain's mean by 1 − x, and the diffusion's by "
                "no less.",
                "e⁻ˣ ≥ 1 − x",
                "exp_tangent",
            ),
            ("Nor by much more.", "e⁻ˣ ≤ 1 − x + x²/2", "exp_below_parabola"),
            (
                "So a bias of at most x becomes at most (1 − x)·x + x²/2, and induction bounds it "
                "in every round. The stationary variance is 2β/(a(2 − x)).",
                "0 ≤ exp(−xt) − (1 − x)ᵗ ≤ x, excess variance = ηβ/(2 − x) ≤ ηβ",
                "euler_bias",
            ),
        ],
        Statement(
            [le(rate, half)],
            [
                le(bias, rate),
                ge(bias, 0),
                le(total(bias, t), curvature * total(eta, t)),
                le(excess, factor * eta * beta),
            ],
        ),
        {T: 3, curvature: 1, eta: half, beta: 1},
    )
