"""Lemma D.3: how much one comparison teaches, against the variance of its logit."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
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
    logit,
    lt,
    magnitude,
    sigmoid,
    slope,
    smaller,
    table,
    termwise,
)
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
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.btl import lambda_paper, lambda_sharp
from theory.exact import decimal_string

NOTATION = {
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


drop = entropy(pbar) - posterior_mean(entropy(sigmoid(z)))
MEAN_LOGIT = (
    "The mean win rate is the win rate of some logit w in range.",
    "σ(w) = p̄, |w| ≤ b",
    "mean_logit",
)
LEAST_MOMENT = (
    "The variance is the least second moment about any point.",
    "E(Z − w)² ≥ V",
    "above_variance",
)
CURVATURE = (
    "The kl is the gap between softplus and its tangent, and softplus has the second derivative σ′ "
    "≥ σ′(b).",
    "kl(σ(x) ‖ σ(y)) ≥ σ′(b)·(x − y)²/2",
    "kl_from_below",
)


@claim(
    "eq-D.4",
    "Information is a drop in entropy",
    place=PLACE,
    says="The information in one comparison is H(p̄) − E H(P), where P = σ(Z) is its win rate.",
    idea="Write out kl. The terms that are linear in P average to the entropy of the mean.",
    mutants=[Mutant("the sign of the second term is flipped", {"sign": 1})],
    search={z: (-1, 1)},
)
def entropy_drop(sign: int = -1) -> CoqProof:
    return CoqProof(
        [
            (
                "Write kl out, with P = σ(Z). Its last term has mean 0, since E P = p̄; so take "
                "means.",
                "kl(P ‖ p̄) = H(p̄) − H(P) − logit(p̄)·(P − p̄)",
                "eq_D_4",
            ),
        ],
        Statement(unit_logit, [eq(I, entropy(pbar) + sign * posterior_mean(entropy(sigmoid(z))))]),
        coin,
    )


@claim(
    "section-D.2/concavity",
    "Jensen's gap for a strongly concave function",
    place=f"{PLACE}, the Claim",
    says="If f″ ≤ −λ, then f(E X) − E f(X) ≥ (λ/2) Var X.",
    idea="Expand f about the mean. The linear term averages to zero.",
)
def strong_jensen() -> CoqProof:
    return CoqProof(
        [
            (
                "The mean m lies between two values of X, and so in the interval on which f″ ≤ −λ.",
                "X(ω) ≤ m ≤ X(ω′)",
                "mean_is_straddled",
            ),
            (
                "By Taylor's theorem, f lies below a parabola about m.",
                "f(X) ≤ f(m) + f′(m)·(X − m) − (λ/2)·(X − m)²",
                "taylor_above",
            ),
            (
                "Take means. The linear term vanishes.",
                "f(m) − E f(X) ≥ (λ/2)·Var X",
                "strong_jensen",
            ),
        ]
    )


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
def information_beats_rate_variance(constant: Any = 2) -> CoqProof:
    return CoqProof(
        [
            (
                "Pinsker's inequality holds between P and its mean.",
                "kl(P ‖ p̄) ≥ 2(P − p̄)²",
                "pinsker",
            ),
            (
                "The mean of the left side is the information, and that is the drop in entropy.",
                "I = H(p̄) − E H(P)",
                "eq_D_4",
            ),
            ("The mean of the right side is twice the variance.", "I ≥ 2 Var P", "eq_D_5"),
        ],
        Statement(unit_logit, [ge(side, constant * spread_of_rate) for side in (I, drop)]),
        coin,
    )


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
def rate_variance(factor: Any = 1) -> CoqProof:
    return CoqProof(
        [
            MEAN_LOGIT,
            (
                "With b = 1, the slope of σ between Z and w is at least σ′(1).",
                "(P − p̄)² ≥ σ′(1)²·(Z − w)²",
                "link_separates",
            ),
            LEAST_MOMENT,
            ("Take the mean of step 2, and use step 3.", "Var P ≥ σ′(1)²·V", "eq_D_7"),
        ],
        Statement(unit_logit, [ge(spread_of_rate, factor * slope(1) ** 2 * V)]),
        coin,
    )


@claim(
    "lemma-D.3",
    "Information is at least a constant times the logit variance",
    place="App. D.2, Lemma D.3",
    says="For rewards in [0, 1] and any posterior, one BTL comparison carries information at least "
    "λ V, where V is the posterior variance of its logit and λ = 2σ′(1)².",
    idea="In the symbols, Z is the logit, p̄ the mean win rate, I the information and V the "
    "variance. The argument is the paper's own. Information is at least twice the variance of the "
    "win rate σ(Z), and the link shrinks a variance by at most its least slope, squared.",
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
    w, in_range = define("w", logit(pbar)), toolbox.mean_logit.at({b: 1})
    separated = toolbox.link_separates.at({x: smaller(z, w), y: larger(z, w), b: 1})
    constant = 2 * slope(1) ** 2
    steps = [
        *toolbox.rate_in_range(z, 1),
        Step(gt(sigmoid(z), 0), by(toolbox.link_range.at({x: z})), "σ is positive"),
        Step(eq(sigmoid(w), pbar), by(in_range), "w is the logit whose win rate is p̄"),
        Step(le(magnitude(w), 1), by(in_range), "p̄ lies between σ(−1) and σ(1), and σ increases"),
        Step(
            ge(V, 0),
            by(termwise(ge((z - posterior_mean(z)) ** 2, 0), theta)),
            "a variance is a mean of squares",
        ),
        stretched := Step(
            ge((sigmoid(z) - pbar) ** 2, slope(1) ** 2 * (z - w) ** 2),
            by(separated, eq(sigmoid(w), pbar)),
            "between Z and w the slope of σ is at least σ′(1), and σ(w) = p̄. Apply the mean "
            "value theorem, and square",
        ),
        chain(
            I,
            (
                ">=",
                2 * spread_of_rate,
                by(termwise(toolbox.pinsker.at({p: sigmoid(z), q: pbar}), theta)),
                "Var P is the variance of the win rate. Pinsker's inequality gives kl(σ(Z) ‖ p̄) "
                "≥ 2(σ(Z) − p̄)²; take its mean over θ",
            ),
            (
                ">=",
                constant * posterior_mean((z - w) ** 2),
                by(termwise(stretched, theta)),
                "take the mean of step 7 over θ",
            ),
            (
                "=",
                constant * (V + (posterior_mean(z) - w) ** 2),
                identity,
                "write Z − w as (Z − E Z) + (E Z − w) and square: the cross term has mean 0",
            ),
            (">=", factor * lambda_paper(1) * V, by(), "drop the square"),
        ),
    ]
    return concluding(unit_logit, steps, coin)


@claim(
    "section-D.2/curvature",
    "The BTL model is strongly convex on bounded logits",
    place="App. D.2, Curvature of the BTL link",
    says="The kl between two preference models is at least σ′(1)/2 times their squared logit gap.",
    idea="The kl is a Bregman divergence of softplus, whose second derivative is σ′.",
    mutants=[Mutant("the constant is raised by 1%", {"factor": Rational(101, 100)})],
    search={x: (-1, 1), y: (-1, 1)},
)
def curvature(factor: Any = 1) -> CoqProof:
    bound = ge(kl(sigmoid(x), sigmoid(y)), factor * lambda_sharp(1) * (x - y) ** 2)
    statement = Statement([*between(-1, x, 1), *between(-1, y, 1)], [bound])
    return CoqProof([CURVATURE], statement, {x: 1, y: Rational(999, 1000)})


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
def slope_below_a_quarter() -> CoqRefutation:
    return CoqRefutation(
        [("Evaluate the slope at zero.", "σ′(0) = 1/(2 + 1 + 1) = 1/4", "slope_0")],
        statement=Statement(between(-1, x, 1), [lt(slope(x), half / 2)]),
        witness={x: 0},
    )


@claim(
    "section-D.2/slope-repaired",
    "The slope of the link lies between σ′(1) and 1/4",
    place=f"{PLACE}, step 4, repaired",
    says="σ′(1) ≤ σ′(z) ≤ 1/4 on [−1, 1], and both ends are attained.",
    idea="The slope falls as |z| grows.",
    constant=f"c_min = {decimal_string(slope(1), 8)}",
    mutants=[Mutant("1/4 becomes 0.2499", {"top": Rational(2499, 10000)})],
    search={x: (-1, 1)},
)
def slope_range(top: Any = half / 2) -> CoqProof:
    return CoqProof(
        [
            (
                "The slope is 1/(2 + eˣ + e⁻ˣ), and the denominator grows with |x|.",
                "σ′(x) ≥ σ′(1) for |x| ≤ 1",
                "slope_decreasing",
            ),
            ("The denominator is least at zero, where it is 4.", "σ′(x) ≤ 1/4", "slope_at_most"),
        ],
        Statement(between(-1, x, 1), between(slope(1), slope(x), top)),
        {x: 0},
    )
