"""Theorem 3.2: one smoothing term is too few, and √2 of them are enough.

Both arguments are ours, and no machine checks them whole. The manual's page has them in full.
"""

from dataclasses import replace
from typing import Any

from sympy import pi

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Refutation,
    Statement,
    Step,
    by,
    claim,
    define,
    entropy,
    evaluation,
    exp,
    ge,
    gt,
    le,
    log,
    lt,
    notion,
    positive,
    real,
    sqrt,
)
from proofs_checks.kernel.cited.symbols import d, delta, half, m
from proofs_checks.paper.ledger.toolbox import concluding
from theory.pac_bayes import smoothed_complexity

NOTATION = {
    "K": "a bound on the smoothed divergence",
    "L": "the Lipschitz constant of the loss",
    "R": "a floor on the true risk",
    "c": "the smoothed divergence plus ln(2m/δ)",
    "lambda": "the nearest point of the grid",
    "m": "the number of examples",
    "n": "the number of points of the grid",
}
DIMENSION, EXAMPLES, BITS = 8_000_000, 4_096, 20
COSET_BITS, DISTANCE, ORDER = 1_072_000, Rational(28, 100), Rational(1, 50)


def _numbers() -> list[Step]:
    """In the order of the manual's page."""
    q = define("q", exp(-(pi**2) / 8))
    even = define("b", 1 - 2 * q**4 - Rational(1, 10**6))
    odd = define("a", 2 * q + Rational(1, 10**4))
    second, fourth = odd**2 / (2 * even), 3 * odd**4 / (8 * even**3)
    leak = define("I", (1 + ORDER) * (second / 2 + fourth / 10), r"\bar I")
    covering = ORDER * (DIMENSION * leak - COSET_BITS * log(2)) - log(ORDER)
    packing = (COSET_BITS + EXAMPLES * BITS) * log(2) - DIMENSION * (log(2) - entropy(DISTANCE))
    return [
        Step(lt(2 * q**16 / (1 - q), Rational(1, 10**6)), evaluation, "the even part's tail"),
        Step(lt(2 * q**9 / (1 - q), Rational(1, 10**4)), evaluation, "the odd part's tail"),
        Step(lt(odd / even, Rational(3, 5)), evaluation, "so a bit's ratio is within 0.6 of 1"),
        Step(lt(leak, Rational(925, 10**4)), evaluation, "the nats that a coordinate leaks"),
        Step(lt(covering, -50), evaluation, "the logarithm of a random code's expected divergence"),
        Step(lt(packing, -50), evaluation, "and that of its chance to have two close words"),
    ]


@claim(
    "theorem-3.2",
    "PAC-Bayes via smoothing, paying for the smoothing once",
    place="Section 3.1, Theorem 3.2",
    says="With probability at least 1 − δ, the risk of the particles is at most their empirical "
    "risk, plus L·h·E‖Z‖, plus √((smoothed KL + ln(2m/δ))/2m).",
    idea="The proof moves from the particles to their smoothed law for the risk, and back for the "
    "empirical risk. Each move costs L·h·E‖Z‖, and the statement counts one. That is too few: the "
    "particles can spell out the sample in a code that the smoothing erases, though the codes of "
    "two samples are more than h·√d apart.",
    reading="Its full version, Theorem C.4, lets the particles depend on the sample. For particles "
    "that do not, the bound holds by Hoeffding's inequality. "
    "The theorem allows any number of particles and any prior. The witness has "
    "exponentially many, and a prior on a grid, and it misses the bound by 0.01. It says nothing "
    "of few particles, or of Gaussian priors: there the printed bound may hold, though its proof "
    "does not show that.",
    fix="Write L·h·√(2d).",
    uses=["eq-3.1", "theorem-3.2/closed-form", "theorem-3.2/norm"],
    repairs=["theorem-3.2/sharp", "theorem-3.2/repaired"],
    pages=["pac-bayes"],
)
def smoothed_once() -> Refutation:
    risk, divergence, lipschitz = real("R"), positive("K"), positive("L")
    memorises = notion(
        "for an <2>-Lipschitz loss in <3> dimensions, h = 1 and every sample of <4> examples, the "
        "particles have the empirical risk 0, a risk of at least <0>, and a smoothed KL of at "
        "most <1>"
    )
    statement = Statement(
        [memorises(risk, divergence, lipschitz, d, m), lt(delta, 1)],
        [le(risk, lipschitz * sqrt(d) + smoothed_complexity(divergence, m, delta))],
    )
    witness = {
        d: DIMENSION,
        m: EXAMPLES,
        delta: Rational(1, 20),
        divergence: 1,
        lipschitz: 1 / (2 * sqrt(DISTANCE * DIMENSION)),
        risk: 1 - Rational(EXAMPLES, 2**BITS),
    }
    return Refutation(
        statement,
        witness,
        _numbers(),
        reason="An example is one of 2²⁰ equally likely values. The prior is uniform on a large "
        "grid of even coordinates, and the word of a grid point θ is θ/2 mod 2. The sample picks "
        "a coset of a binary linear code, and the particles are all grid points whose word is in "
        "it. Each coset is so large that smoothing hides which it is, and any two differ in 28% "
        "of their bits. The loss at z is the distance from θ to the particles of all samples that "
        "hold z, times L, and capped at 1. The steps certify the numbers that show such a code to "
        "exist.",
    )


in_the_appendix = replace(
    smoothed_once, id="theorem-C.4", place="App. C.2, Theorem C.4, which restates Theorem 3.2"
)


@claim(
    "theorem-3.2/sharp",
    "PAC-Bayes via smoothing, paying L·h·√(2d)",
    place="Section 3.1, Theorem 3.2, repaired more sharply",
    says="With probability at least 1 − δ, the risk of the particles is at most their empirical "
    "risk, plus L·h·√(2d), plus √((smoothed KL + ln(2m/δ))/2m).",
    idea="Smooth a particle θ, and then redraw θ′ from its law given the smoothed value. Since θ′ "
    "has the law of θ, the true risk costs nothing. The two are h·√(2d) apart at most on average, "
    "which pays for the empirical risk. And θ′ knows no more of the sample than the smoothed "
    "value does.",
    reading="By theorem-3.2, the factor √2 cannot be lowered to 1.",
    constant="L·h·√(2d)",
    unchecked="The redraw, and the change of measure that gives a bound for each fixed λ, are "
    "argued in words in the manual. The kernel checks that the best of n values of λ gives the "
    "printed square root.",
    pages=["pac-bayes", "certificate"],
    mutants=[Mutant("the square root is halved", {"factor": half})],
)
def root_two(factor: Any = 1) -> Proof:
    complexity, nearest, points = positive("c"), positive("lambda", r"\lambda"), positive("n")
    best, slack = sqrt(8 * m * complexity), log(2 * m / points)
    steps = [
        spare := Step(ge(slack, log(2)), by(), "there are at most m points"),
        Step(gt(log(2), half), evaluation),
        Step(
            le((complexity - slack) / nearest + nearest / (8 * m), factor * best / (4 * m)),
            by(spare),
            "the grid's spacing costs less than the union bound has to spare",
        ),
    ]
    hypotheses = [le(points, m), le((nearest - best) ** 2, 4 * m)]
    return concluding(hypotheses, steps, {m: 2, points: 2, complexity: 4, nearest: 8})
