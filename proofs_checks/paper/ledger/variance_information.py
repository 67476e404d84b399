"""Lemma D.3: how much one comparison teaches, against the variance of its logit."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    OnBox,
    Proof,
    Rational,
    Refutation,
    Statement,
    Step,
    between,
    by,
    chain,
    claim,
    define,
    entropy,
    eq,
    ge,
    gt,
    identity,
    kl,
    larger,
    le,
    log,
    logit,
    lt,
    magnitude,
    sigmoid,
    slope,
    smaller,
    table,
    termwise,
)
from proofs_checks.kernel.cited import probability
from proofs_checks.kernel.cited.symbols import (
    Z,
    b,
    half,
    information,
    p,
    posterior_mean,
    q,
    theta,
    variance,
    win_rate,
    x,
    y,
)
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.btl import lambda_paper, lambda_sharp
from theory.exact import decimal_string

NOTATION = {
    "X()": "a random variable",
    "fX()": "the function's value at it",
    "fm": "the function's value at the mean m of X",
    "dfm": "its derivative there",
    "lambda": "how strongly concave the function is",
    "x": "a logit",
    "y": "another logit",
}

z = Z(theta)
I, V, pbar = information(z), define("V", variance(z)), win_rate(z)
spread_of_rate = define("VarP", variance(sigmoid(z)), r"\operatorname{Var}P")
unit_logit = between(-1, z, 1)
coin = {theta: (half, half), z: table(theta, -1, 1), b: 1}
near_zero = {z: table(theta, -Rational(1, 100), Rational(1, 100))}
near_edge = {z: table(theta, Rational(999, 1000), 1)}
PLACE = "App. D.2, proof of Lemma D.3"


def about_mean_logit(w: Any, bound: Any) -> list[Step]:
    source = toolbox.mean_logit.at({b: bound})
    return [
        Step(eq(sigmoid(w), pbar), by(source), "w is the logit of the mean win rate"),
        Step(le(magnitude(w), bound), by(source), "and lies in the same range"),
    ]


def down_to_variance(w: Any, constant: Any, factor: Any, *sources: Any) -> list[Any]:
    """The links of a chain from constant·E(Z − w)² down to constant·V."""
    split = constant * (V + (posterior_mean(z) - w) ** 2)
    why = "write Z − w as (Z − E Z) + (E Z − w) and square: the cross term has mean 0"
    return [
        ("=", split, identity, why),
        (">=", factor * constant * V, by(*sources), "drop the square: it and σ′(b) are at least 0"),
    ]


@claim(
    "eq-D.4",
    "Information is a drop in entropy",
    place=PLACE,
    says="The information in one comparison is H(p̄) − E H(P), where P = σ(Z) is its win rate.",
    idea="Write out kl. The terms that are linear in P average to the entropy of the mean.",
    mutants=[Mutant("the sign of the second term is flipped", {"sign": 1})],
    search={z: (-1, 1)},
)
def entropy_drop(sign: int = -1) -> Proof:
    drop = entropy(pbar) + sign * posterior_mean(entropy(sigmoid(z)))
    rate = posterior_mean(sigmoid(z))
    crossed = -rate * log(pbar) - (1 - rate) * log(1 - pbar)
    step = chain(
        I,
        (
            "=",
            crossed - posterior_mean(entropy(sigmoid(z))),
            identity,
            "kl(p ‖ q) is −p·ln q − (1 − p)·ln(1 − q) − H(p), and its first part is linear in p",
        ),
        ("=", drop, identity, "the mean of σ(Z) is p̄"),
    )
    return concluding(unit_logit, [*toolbox.rate_in_range(z, 1), step], coin)


@claim(
    "section-D.2/concavity",
    "Jensen's gap for a strongly concave function",
    place=f"{PLACE}, the Claim",
    says="If f″ ≤ −λ, then f(E X) − E f(X) ≥ (λ/2) Var X.",
    idea="Expand f about the mean. The linear term averages to zero.",
    mutants=[Mutant("the constant λ/2 is raised by 1%", {"factor": Rational(101, 100)})],
)
def strong_jensen(factor: Any = 1) -> Proof:
    X, fX, f0, f1, lam = (
        probability.point,
        probability.value,
        probability.f0,
        probability.f1,
        probability.curvature,
    )
    expansion = termwise(probability.lagrange.at({x: posterior_mean(X)}), theta)
    step = Step(
        ge(f0 - posterior_mean(fX), factor * lam * variance(X) / 2),
        by(expansion),
        "average Taylor's bound",
    )
    setting = probability.concave_values(X, posterior_mean(X), fX, f0, f1, lam)
    parabola = {theta: (half, half), X: table(theta, -1, 1), fX: -1, f0: 0, f1: 0, lam: 2}
    return concluding([setting], [step], parabola)


@claim(
    "eq-D.5",
    "Information is at least twice the variance of the win rate",
    place=PLACE,
    says="H(p̄) − E H(P) ≥ 2 Var P (eq. D.5), so the information is at least 2 Var P (eq. D.6).",
    idea="Average Pinsker's inequality between P and its mean.",
    covers=["eq-D.6"],
    uses=["section-D.2/concavity", "eq-D.4"],
    mutants=[Mutant("the constant 2 becomes 2.01", {"constant": Rational(201, 100)}, near_zero)],
    search={z: (-1, 1)},
)
def information_beats_rate_variance(constant: Any = 2) -> Proof:
    ranged = Step(gt(sigmoid(z), 0), by(toolbox.link_range.at({x: z})), "σ is positive")
    each = termwise(toolbox.pinsker.at({p: sigmoid(z), q: pbar}), theta)
    drop = entropy(pbar) - posterior_mean(entropy(sigmoid(z)))
    steps = [
        *toolbox.rate_in_range(z, 1),
        ranged,
        Step(ge(I, constant * spread_of_rate), by(each), "Pinsker's inequality, averaged"),
        Step(ge(drop, constant * spread_of_rate), by(entropy_drop.at()), "by eq. D.4"),
    ]
    return concluding(unit_logit, steps, coin, last=2)


@claim(
    "eq-D.7",
    "The variance of the win rate against that of the logit",
    place=PLACE,
    says="Var P ≥ c_min² V, where c_min = σ′(1) is the least slope of the link on [−1, 1].",
    idea="The link stretches every distance by at least c_min, and the variance is the least "
    "second moment about any point.",
    mutants=[Mutant("the constant is raised by 1%", {"factor": Rational(101, 100)}, near_edge)],
    search={z: (-1, 1)},
)
def rate_variance(factor: Any = 1) -> Proof:
    w = define("w", logit(pbar))
    c, gap_in_rates = slope(1), sigmoid(z) - pbar
    first, second = smaller(z, w), larger(z, w)
    steps = [
        *toolbox.rate_in_range(z, 1),
        *about_mean_logit(w, 1),
        Step(ge(V, 0), by(termwise(ge((z - posterior_mean(z)) ** 2, 0), theta)), "a variance"),
        stretched := Step(
            ge(gap_in_rates**2, c**2 * (z - w) ** 2),
            by(toolbox.link_separates.at({x: first, y: second, b: 1}), eq(sigmoid(w), pbar)),
            "the slope of σ is at least σ′(1)",
        ),
        chain(
            spread_of_rate,
            (">=", c**2 * posterior_mean((z - w) ** 2), by(termwise(stretched, theta)), "average"),
            *down_to_variance(w, c**2, factor),
        ),
    ]
    return concluding(unit_logit, steps, coin)


@claim(
    "lemma-D.3",
    "Information is at least a constant times the logit variance",
    place="App. D.2, Lemma D.3",
    says="For rewards in [0, 1] and any posterior, one BTL comparison carries information at least "
    "λ V, where V is the posterior variance of its logit and λ = 2σ′(1)².",
    idea="The paper's own argument: information is at least twice the variance of the win rate, "
    "and the link shrinks a variance by at most its least slope, squared.",
    reading="The lemma claims only that some constant exists. The one that its proof gives is "
    "valid, and 21% below the sharp one.",
    constant=f"λ = {decimal_string(lambda_paper(1), 8)}",
    covers=["eq-D.3"],
    uses=["eq-D.4", "eq-D.5", "eq-D.7"],
    mutants=[
        Mutant("λ is raised by 30%, past the sharp value", {"factor": Rational(13, 10)}, near_edge)
    ],
    search={z: (-1, 1)},
)
def variance_information(factor: Any = 1) -> Proof:
    step = chain(
        I,
        (">=", 2 * spread_of_rate, by(information_beats_rate_variance.at()), "eq. D.6"),
        (">=", factor * lambda_paper(1) * V, by(rate_variance.at()), "eq. D.7"),
    )
    return concluding(unit_logit, [*toolbox.rate_in_range(z, 1), step], coin)


@claim(
    "section-D.2/curvature",
    "The BTL model is strongly convex on bounded logits",
    place="App. D.2, Curvature of the BTL link",
    says="The kl between two preference models is at least σ′(1)/2 times their squared logit gap.",
    idea="The kl is a Bregman divergence of softplus, whose second derivative is σ′.",
    mutants=[Mutant("the constant is raised by 1%", {"factor": Rational(101, 100)})],
    search={x: (-1, 1), y: (-1, 1)},
)
def curvature(factor: Any = 1) -> Proof:
    bound = ge(kl(sigmoid(x), sigmoid(y)), factor * lambda_sharp(1) * (x - y) ** 2)
    step = Step(bound, by(toolbox.kl_from_below.at({b: 1})), "with b = 1")
    return concluding(
        [*between(-1, x, 1), *between(-1, y, 1)], [step], {x: 1, y: Rational(999, 1000)}
    )


@claim(
    "section-D.2/slope",
    "The slope of the link stays below 1/4",
    place=f"{PLACE}, step 4",
    says="σ′(z) ≤ c_max < 1/4 on [−1, 1].",
    idea="At zero the slope is exactly 1/4. No later step needs the strict inequality.",
    slip="A misprint: < stands for ≤.",
    fix="Write c_max = 1/4.",
    repairs=["section-D.2/slope-repaired"],
)
def slope_below_a_quarter() -> Refutation:
    return Refutation(Statement(between(-1, x, 1), [lt(slope(x), half / 2)]), {x: 0})


@claim(
    "section-D.2/slope-repaired",
    "The slope of the link lies between σ′(1) and 1/4",
    place=f"{PLACE}, step 4, repaired",
    says="σ′(1) ≤ σ′(z) ≤ 1/4 on [−1, 1], and both ends are attained.",
    idea="Each side is an inequality in one variable that touches equality, and has a certificate.",
    constant=f"c_min = {decimal_string(slope(1), 8)}",
    mutants=[Mutant("1/4 becomes 0.2499", {"top": Rational(2499, 10000)})],
    search={x: (-1, 1)},
)
def slope_range(top: Any = half / 2) -> Proof:
    steps = [Step(bound, OnBox({x: (-1, 1)})) for bound in between(slope(1), slope(x), top)]
    return concluding(between(-1, x, 1), steps, {x: 0}, last=2)
