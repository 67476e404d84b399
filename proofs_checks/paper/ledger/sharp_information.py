"""Lemma D.3 sharpened: the best constants on both sides, for any logit bound."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Rational,
    Statement,
    Trial,
    between,
    claim,
    define,
    exp,
    family,
    ge,
    le,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited.symbols import (
    b,
    epsilon,
    information,
    theta,
    variance,
)
from proofs_checks.kernel.claims import CoqProof
from proofs_checks.paper.ledger.variance_information import (
    CURVATURE,
    LEAST_MOMENT,
    MEAN_LOGIT,
    I,
    V,
    coin,
    near_edge,
    near_zero,
    z,
)
from theory.btl import LAMBDA_UPPER, lambda_sharp
from theory.exact import decimal_string

NOTATION = {
    "Y()": "a second logit, near zero",
    "epsilon": "how far the logits are from the edge, or from zero",
}


FROM_BELOW = (
    "The information is the mean kl from σ(Z) to σ(w), so these combine.",
    "I ≥ σ′(b)·V/2",
    "information_from_below",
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
def sharp(lower: Any = 1, upper: Any = 1) -> CoqProof:
    return CoqProof(
        [
            MEAN_LOGIT,
            CURVATURE,
            LEAST_MOMENT,
            FROM_BELOW,
            (
                "No win rate is closer to σ(Z), in mean kl, than the mean win rate is.",
                "I ≤ E kl(σ(Z) ‖ σ(E Z))",
                "information_below",
            ),
            (
                "The slope of σ is at most 1/4, which bounds that kl from above.",
                "kl(σ(Z) ‖ σ(E Z)) ≤ (Z − E Z)²/8",
                "kl_from_above_between",
            ),
            ("Take the mean.", "I ≤ V/8", "information_from_above"),
        ],
        Statement(
            between(-b, z, b), [ge(I, lower * lambda_sharp(b) * V), le(I, upper * LAMBDA_UPPER * V)]
        ),
        coin,
    )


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
def attained(sign: int = 1) -> CoqProof:
    Y = family("Y")(theta)
    other, other_variance = information(Y, "'"), define("V'", variance(Y))
    return CoqProof(
        [
            (
                "Near the edge the slope is at most σ′(b − ε), which bounds the information.",
                "I ≤ σ′(b − ε)·V/2",
                "information_from_above",
            ),
            (
                "Moving by ε changes the slope by a factor of at most exp(ε).",
                "σ′(b − ε) ≤ exp(ε)·σ′(b)",
                "slope_shift",
            ),
            (
                "Near zero, use the lower bound with ε in place of b.",
                "I′ ≥ σ′(ε)·V′/2",
                "information_from_below",
            ),
            ("The slope there is nearly 1/4.", "σ′(ε) ≥ exp(−ε)/4", "slope_near_zero"),
        ],
        Statement(
            [le(epsilon, b), *between(b - epsilon, z, b), *between(-epsilon, Y, epsilon)],
            [
                le(I, exp(sign * epsilon) * lambda_sharp(b) * V),
                ge(other, exp(-epsilon) * other_variance / 8),
            ],
        ),
        {**coin, **near_edge, epsilon: Rational(1, 100), Y: near_zero[z]},
    )
