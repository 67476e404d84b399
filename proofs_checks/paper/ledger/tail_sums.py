"""Lemmas on how often an optimistic index errs, summed over the number of pulls."""

from typing import Any

from sympy import pi

from proofs_checks.authoring import (
    Proof,
    Step,
    Taylor,
    Telescope,
    by,
    chain,
    eq,
    exp,
    ge,
    identity,
    larger,
    le,
    lemma,
    positive,
    reaches,
    real,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import gaussian_tail, probability
from proofs_checks.kernel.cited.symbols import E, T, half, n, omega, p, u, x
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding

sample_mean, rate, bonus, margin = (
    probability.sample_mean,
    positive("x"),
    real("c"),
    gaussian_tail.g,
)
setting = probability.running_means(sample_mean, p)
index_of = sample_mean + bonus / sqrt(n)
one_draw = {
    T: 1,
    p: half,
    omega: (half, half),
    sample_mean: table(omega, 0, 1),
    bonus: 1,
    margin: half,
}


@lemma("A geometric sum")
def geometric_sum() -> Proof:
    partial = -exp(-rate * n) / rate
    step = partial - partial.subs(n, n - 1)
    each = chain(
        exp(-rate * n),
        (
            "<=",
            exp(-rate * n) * (exp(rate) - 1) / rate,
            by(toolbox.exp_tangent.at({x: rate})),
            "eˣ − 1 ≥ x",
        ),
        ("=", step, identity, "a difference of neighbours"),
    )
    last = Step(
        le(total(exp(-rate * n), n), 1 / rate),
        by(termwise(each, n), Telescope(partial, n)),
        "telescope",
    )
    return concluding([], [each, last], {T: 2, rate: 1})


@lemma("A sum of exp(−x√n)")
def root_sum() -> Proof:
    def antiderivative(root: Any) -> Any:
        return -2 * (1 + rate * root) * exp(-rate * root) / rate**2

    ends, term = (sqrt(n - 1), sqrt(n)), exp(-rate * sqrt(n))
    rising = Taylor(antiderivative(u) - u**2 * term, u, 1, *ends, ends)
    each = Step(
        le(term, antiderivative(ends[1]) - antiderivative(ends[0])),
        by(rising),
        "a decreasing term is below its integral",
    )
    last = Step(
        le(total(term, n), 2 / rate**2),
        by(termwise(each, n), Telescope(antiderivative(sqrt(n)), n)),
        "telescope",
    )
    return concluding([], [each, last], {T: 2, rate: 1})


@lemma("How often an index is too high")
def too_high() -> Proof:
    deviation = margin - bonus / sqrt(n)
    chance = E(reaches(index_of, p + margin))
    same = termwise(eq(reaches(index_of, p + margin), reaches(sample_mean - p, deviation)), omega)
    exponent = -2 * larger(margin * sqrt(n) - bonus, 0) ** 2
    steps = [
        rescaled := Step(eq(-2 * n * larger(deviation, 0) ** 2, exponent), by(), "take √n inside"),
        each := Step(
            le(chance, exp(exponent)),
            by(same, probability.hoeffding.at({probability.margin: deviation}), rescaled),
            "Hoeffding's inequality",
        ),
        Step(
            le(total(chance, n), (2 * bonus**2 + sqrt(2 * pi) * bonus + 1) / (2 * margin**2)),
            by(termwise(each, n), gaussian_tail.tail_sum.at()),
            "compare the sum with the Gaussian integral",
        ),
    ]
    return concluding([setting, ge(bonus, 0)], steps, one_draw)


def _too_low(kept: Any, summed: Any, bound: Any, sign: Any) -> Proof:
    deviation = margin + bonus / sqrt(n)
    chance = E(reaches(p - margin, index_of))
    same = termwise(eq(reaches(p - margin, index_of), reaches(p - sample_mean, deviation)), omega)
    exponent = -2 * n * larger(deviation, 0) ** 2
    steps = [
        smaller_exponent := Step(
            le(exponent, -2 * bonus**2 - kept), by(), "expand the square, and drop a term"
        ),
        each := chain(
            chance,
            (
                "<=",
                exp(exponent),
                by(same, probability.hoeffding.at({probability.margin: deviation})),
                "Hoeffding's inequality",
            ),
            ("<=", exp(-2 * bonus**2 - kept), by(smaller_exponent), "exp increases"),
            ("=", exp(-2 * bonus**2) * exp(-kept), identity, "split the exponential"),
        ),
        Step(
            le(total(chance, n), exp(-2 * bonus**2) * bound),
            by(termwise(each, n), summed),
            "sum over n",
        ),
    ]
    return concluding([setting, sign(bonus, 0)], steps, one_draw)


@lemma("How often an index is too low")
def too_low() -> Proof:
    return _too_low(
        2 * margin**2 * n, geometric_sum.at({rate: 2 * margin**2}), 1 / (2 * margin**2), ge
    )
