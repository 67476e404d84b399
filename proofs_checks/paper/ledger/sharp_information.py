"""Lemma D.3 sharpened: the best constants on both sides, for any logit bound."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Step,
    Trial,
    between,
    by,
    chain,
    claim,
    define,
    eq,
    exp,
    family,
    ge,
    gt,
    identity,
    kl,
    le,
    log,
    logit,
    sigmoid,
    slope,
    termwise,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited.symbols import (
    b,
    epsilon,
    information,
    p,
    posterior_mean,
    q,
    theta,
    variance,
    x,
    y,
)
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from proofs_checks.paper.ledger.variance_information import (
    I,
    V,
    about_mean_logit,
    coin,
    down_to_variance,
    near_edge,
    near_zero,
    pbar,
    z,
)
from theory.btl import LAMBDA_UPPER, lambda_sharp
from theory.exact import decimal_string

NOTATION = {
    "Y()": "a second logit, near zero",
    "epsilon": "how far the logits are from the edge, or from zero",
}


def _from_the_mean_logit(each: Any, constant: Any) -> Step:
    centre = posterior_mean(z)
    rate = define("q", sigmoid(centre))
    average = posterior_mean(kl(sigmoid(z), rate))

    def excess(win: Any) -> Any:
        return win * (log(pbar) - log(rate)) + (1 - win) * (log(1 - pbar) - log(1 - rate))

    ranged = toolbox.link_range.at({x: centre})
    return chain(
        I,
        (
            "=",
            average - posterior_mean(excess(sigmoid(z))),
            identity,
            "measure from q instead of p̄: inside kl, add and subtract ln q and ln(1 − q)",
        ),
        ("=", average - excess(pbar), identity, "the last term is linear in σ(Z), whose mean is p̄"),
        ("=", average - kl(pbar, rate), identity, "which is the definition of kl"),
        (
            "<=",
            average,
            by(gt(sigmoid(centre), 0), ranged, toolbox.pinsker.at({p: pbar, q: sigmoid(centre)})),
            "kl is not negative",
        ),
        (
            "<=",
            constant * V,
            by(termwise(each, theta)),
            "bound each kl by its squared logit gap (Z − E Z)², whose mean is V",
        ),
    )


@claim(
    "lemma-D.3/sharp",
    "Information lies between σ′(b)/2 and 1/8 times the logit variance",
    place="App. D.2, Lemma D.3, sharpened",
    says="For a logit in [−b, b] with variance V, the information I obeys σ′(b)V/2 ≤ I ≤ V/8.",
    idea="I is the mean kl from σ(Z) to the mean win rate. That kl is a Bregman divergence of "
    "softplus, so it is half a slope of σ times a squared distance between logits. The slope "
    "lies between σ′(b) and 1/4.",
    reading="Neither constant can be improved: see lemma-D.3/attained.",
    constant=f"{decimal_string(lambda_sharp(1), 8)} ≤ I/V ≤ 0.125 at b = 1",
    mutants=[
        Mutant("the lower constant is raised by 1%", {"lower": Rational(101, 100)}, near_edge),
        Mutant("the upper constant is cut by 1%", {"upper": Rational(99, 100)}, near_zero),
    ],
    search={z: (-3, 3), b: (3, 4)},
    trials=[Trial("simulation", simulations.information_ratio)],
)
def sharp(lower: Any = 1, upper: Any = 1) -> Proof:
    w, constant = define("w", logit(pbar)), lower * lambda_sharp(b)
    pointwise = Step(
        ge(kl(sigmoid(z), pbar), constant * (z - w) ** 2),
        by(toolbox.kl_from_below.at({x: z, y: w}), eq(sigmoid(w), pbar)),
        "p̄ is σ(w), and both Z and w lie in [−b, b], where σ′ is at least σ′(b)",
    )
    from_below = chain(
        I,
        (
            ">=",
            constant * posterior_mean((z - w) ** 2),
            by(termwise(pointwise, theta)),
            "average over θ",
        ),
        *down_to_variance(w, constant, 1, toolbox.link_range.at({x: b})),
    )
    each = toolbox.kl_from_above.at({x: z, y: posterior_mean(z)})
    steps = [*toolbox.rate_in_range(z, b), *about_mean_logit(w, b), pointwise, from_below]
    steps.append(_from_the_mean_logit(each, upper * LAMBDA_UPPER))
    return concluding(between(-b, z, b), steps, coin, last=2)


@claim(
    "lemma-D.3/attained",
    "Both sharp constants are approached",
    place="App. D.2, Lemma D.3, sharpened",
    says="A logit within ε of the edge b has I ≤ exp(ε)·σ′(b)V/2, and one within ε of zero has "
    "I ≥ exp(−ε)·V/8. So two-point laws approach each constant as ε → 0.",
    idea="On a short interval the curvature of softplus is nearly constant: moving by ε changes "
    "σ′ by a factor of at most exp(ε).",
    mutants=[Mutant("the factor exp(ε) becomes exp(−ε)", {"sign": -1})],
)
def attained(sign: int = 1) -> Proof:
    Y = family("Y")(theta)
    other, other_variance = information(Y, "'"), define("V'", variance(Y))
    each = toolbox.kl_from_above_far_out.at({x: z, y: posterior_mean(z), toolbox.low: b - epsilon})
    steps = [
        *toolbox.rate_in_range(z, b),
        Step(
            ge(posterior_mean(z), b - epsilon), by(termwise(ge(z, b - epsilon), theta)), "average"
        ),
        *toolbox.rate_in_range(Y, epsilon, "'"),
        Step(ge(V, 0), by(termwise(ge((z - posterior_mean(z)) ** 2, 0), theta)), "a variance"),
        Step(
            ge(other_variance, 0),
            by(termwise(ge((Y - posterior_mean(Y)) ** 2, 0), theta)),
            "a variance",
        ),
        near := _from_the_mean_logit(each, lambda_sharp(b - epsilon)),
        edge := Step(
            le(slope(b - epsilon), exp(epsilon) * slope(b)), by(), "from the formula for σ′"
        ),
        middle := Step(ge(slope(epsilon), exp(-epsilon) / 4), by(), "likewise"),
        Step(
            le(I, exp(sign * epsilon) * lambda_sharp(b) * V),
            by(near, edge, ge(V, 0)),
            "at the edge",
        ),
        Step(
            ge(other, exp(-epsilon) * other_variance / 8),
            by(sharp.at({z: Y, b: epsilon}), middle, ge(other_variance, 0)),
            "near zero",
        ),
    ]
    hypotheses = [le(epsilon, b), *between(b - epsilon, z, b), *between(-epsilon, Y, epsilon)]
    return concluding(
        hypotheses, steps, {**coin, **near_edge, epsilon: Rational(1, 100), Y: near_zero[z]}, last=2
    )
