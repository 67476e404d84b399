"""Eqs. E.19 to E.22: information against the width of a confidence set."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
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
    evaluation,
    exceeds,
    exp,
    ge,
    kl,
    le,
    log,
    magnitude,
    notion,
    positive,
    reaches,
    real,
    sigmoid,
    slope,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import probability, widths
from proofs_checks.kernel.cited.symbols import (
    C,
    E,
    N,
    T,
    Z,
    b,
    half,
    information,
    m,
    omega,
    posterior_mean,
    t,
    theta,
    win_rate,
)
from proofs_checks.kernel.claims import CoqProof
from proofs_checks.paper.ledger import (
    sharp_information,
    toolbox,
    total_information,
    variance_information,
)
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "I": "a floor on the expected information",
    "W": "a cap on the expected squared width",
    "S()": "1 if a confidence set excludes some function by round T, else 0",
    "U()": "1 in the rounds before that, else 0",
    "c": "the centre of the confidence set",
    "e()": "the error of the observed win rate at B",
    "m": "half the number of comparisons of each pair",
    "w": "the width of the confidence set at the comparison",
}
z, width = Z(theta), positive("w")


@claim(
    "eq-E.19",
    "Information is at most a constant times the squared width",
    place="App. E.2, eq. E.19; also step 2 of the proof of Lemma D.8",
    says="For every history, the information in the next comparison is at most a constant times "
    "the squared width of the confidence set at that comparison.",
    idea="Lemma D.3 bounds information from below, and this needs a bound from above. That bound "
    "is by the posterior variance, and the posterior can lie outside the confidence set.",
    fix="Add the posterior mass outside the confidence set.",
    uses=["lemma-D.3"],
    repairs=["eq-E.19/repaired"],
)
def information_by_width() -> Refutation:
    after_a_history = notion(
        "after some history, <0> is the queried logit under the posterior, and the least-squares "
        "confidence set has width at most <1> there"
    )
    return Refutation(
        Statement(
            [after_a_history(z, width), *between(-1, z, 1)], [le(information(z), C * width**2)], [C]
        ),
        {theta: (half, half), z: table(theta, -1, 1), width: 1 / m},
        grows=m,
        reason="The rewards are ½ ± θ/2 for θ in [−1, 1], and the prior is ±1 with equal odds. "
        "After n wins and n losses, a history of positive probability, the posterior is the "
        "prior. The least-squares estimate is 0, and the width, of order √(ln n / n), is below "
        "1/m for large n.",
    )


@claim(
    "eq-E.19/repaired",
    "Information is at most the squared width over 8, plus the mass outside",
    place="App. E.2, eq. E.19, repaired",
    says="If the confidence set keeps the logit within w of a centre c, the information is at "
    "most w²/8 plus half the posterior mass outside the set.",
    idea="Information is at most an eighth of the variance, and so of the second moment about c.",
    mutants=[Mutant("the mass outside is left out", {"weight": 0})],
    search={z: (-1, 1), width: (Rational(1, 100), 2)},
)
def information_by_width_and_mass(weight: Any = half) -> CoqProof:
    centre = real("c")
    outside = posterior_mean(exceeds(magnitude(z - centre), width))
    return CoqProof(
        [
            (
                "No win rate is closer to σ(Z), in mean kl, than the mean win rate is.",
                "I ≤ E kl(σ(Z) ‖ σ(c))",
                "information_below",
            ),
            (
                "That kl is at most an eighth of the squared gap between the logits.",
                "kl(σ(Z) ‖ σ(c)) ≤ (Z − c)²/8",
                "kl_from_above",
            ),
            (
                "The gap is at most w inside the set, and at most 2 outside it.",
                "I ≤ w²/8 + Pr(|Z − c| > w)/2",
                "eq_E_19_repaired",
            ),
        ],
        Statement(
            [*between(-1, z, 1), *between(-1, centre, 1)],
            [le(information(z), width**2 / 8 + weight * outside)],
        ),
        {theta: (half, half), z: table(theta, -1, 1), width: half, centre: 0},
    )


@claim(
    "eq-E.20",
    "Expected information is at most a constant times the expected squared width",
    place="App. E.2, eq. E.20",
    says="The expected information of each round is at most a constant times its expected squared "
    "width. The constant depends only on the link and the range of the rewards.",
    idea="Take two contexts A and B, with two actions each. As θ runs over [−1, 1], let their "
    "logits trace a U: down the branch z_A = −½ from z_B = 1 to −1, across to z_A = ½, and up "
    "again. The prior is fair on the two tips. Show A and B 2m times each, and then A; each time "
    "the two actions are compared. The confidence set almost always lies on one branch, where its "
    "width at A is zero. A tie at A, which leaves the posterior fair, is rare too, but "
    "exponentially less so.",
    reading="The confidence sets are those of the paper's Lemma D.8, fitted to the win rates, with "
    "any squared radius of order ln T. Only late rounds fail, where both sides are tiny; the sum "
    "over rounds is true (eq-E.22).",
    fix="Drop this step, and bound the sum directly; or add the posterior mass outside the set.",
    uses=["eq-E.19"],
    repairs=["eq-E.22", "eq-E.19/repaired"],
)
def expected_width() -> Refutation:
    least_information, most_width = positive("I"), positive("W")
    in_one_round = notion(
        "in one round of a problem that meets Assumptions 2.1 to 2.3, the expected information is "
        "at least <0> and the expected squared width at most <1>"
    )
    win, third = sigmoid(half), Rational(1, 3)
    hoeffding = probability.hoeffding_bounded.at(
        {N: 2 * m, probability.spread: 1, probability.level: third}
    )
    tie, astray = exp(-m / 16) / (2 * m + 1), 2 * exp(-4 * m / 9)
    steps = [
        Step(
            ge(sigmoid(1) - sigmoid(-1) - (win - half), third),
            evaluation,
            "to bring the bottom of the U into the set, the win rate at B must err by a third",
        ),
        Step(
            le(E(reaches(magnitude(probability.error), third)), astray),
            by(hoeffding),
            "by Hoeffding's inequality that is rare, and otherwise the width is zero",
        ),
        Step(
            ge(4 * win * (1 - win), exp(-Rational(1, 16))),
            evaluation,
            "a tie at A has probability at least the power m of this, over 2m + 1",
        ),
        Step(
            ge(kl(win, half), Rational(1, 40)),
            evaluation,
            "the information in a comparison at A, after a tie",
        ),
    ]
    return Refutation(
        Statement(
            [in_one_round(least_information, most_width)],
            [le(least_information, C * most_width)],
            [C],
        ),
        {least_information: tie / 40, most_width: astray},
        steps,
        grows=m,
        granted=[probability.sampling_error(probability.error, 2 * m, 1)],
        reason="Here e is the error of the observed win rate at B. Take m so large that the "
        "radius, over √(2m), is below σ(½) − ½, half the distance between the branches. The width "
        "at A is then zero unless the set meets the bottom of the U. For that, the observed win "
        "rate at B must be within σ(½) − ½ of σ(−1), or lower, since no win rate at A between the "
        "branches is further than that from one of them. The tips agree at B, so after a tie at A "
        "the posterior is the prior; and the middle binomial coefficient is at least 4ᵐ/(2m + 1).",
    )


@claim(
    "eq-E.22",
    "The total information is at most 4 times the expected squared widths",
    place="App. E.2, eq. E.22; also step 2 of the proof of Lemma D.8",
    says="For T ≥ 2, the expected information of the rounds sums to at most a constant times the "
    "sum of their expected squared widths. The constant 4 serves.",
    idea="While the confidence set is the whole class, its width bounds the posterior variance, "
    "and so the information. By the time that it excludes anything, the squared widths have summed "
    "to more than the squared radius, which pays for all that is left to learn.",
    reading="The sets are those of the paper's Lemma D.8: Russo and Van Roy's, for the win rates, "
    "with the sub-Gaussian constant ½ of a coin and a level of at most 1/T. The paper's proof sums "
    "eq. E.20, which fails; this one does not. The stopping argument is an assumption that the "
    "reader must check, and the kernel checks the rest.",
    constant="c₀ = 4",
    uses=["eq-E.18", "eq-E.20"],
    mutants=[Mutant("the constant 4 becomes 1/2", {"constant": half})],
)
def summed_widths(constant: Any = 4) -> Proof:
    logit_t, gain, log_cover = (
        total_information.logit_t,
        total_information.gain,
        total_information.log_cover,
    )
    w, early, cut = widths.round_width, widths.early, widths.cut
    split, squares = widths.first_exclusion.at(), total(E(w**2), t)
    deviation = (sigmoid(logit_t) - win_rate(logit_t, "_t")) ** 2
    spread, ratio = (
        define("VarP_t", posterior_mean(deviation), r"\operatorname{Var}P_t"),
        Rational(7, 2),
    )
    steps = [
        *toolbox.rate_in_range(logit_t, 1, "_t"),
        Step(ge(early, 0), by(split), "U marks the early rounds"),
        Step(
            ge(total_information.V, 0),
            by(termwise(ge((logit_t - posterior_mean(logit_t)) ** 2, 0), theta)),
            "a variance",
        ),
        flat := Step(ge(slope(1) ** 2, 1 / (8 * ratio)), evaluation, "the least slope of the link"),
        local := chain(
            gain,
            (
                "<=",
                total_information.V / 8,
                by(sharp_information.sharp.at({z: logit_t, b: 1})),
                "the sharp form of Lemma D.3",
            ),
            (
                "<=",
                ratio * spread,
                by(variance_information.rate_variance.at({z: logit_t}), flat),
                "eq. D.7",
            ),
        ),
        narrow := Step(
            le(early * spread, w**2),
            by(
                termwise(
                    Step(le(early * deviation, w**2), by(split), "an early set is the whole class"),
                    theta,
                )
            ),
            "average over the posterior",
        ),
        before := Step(le(early * gain, ratio * w**2), by(local, narrow), "the early rounds"),
        Step(ge(log(T), log(2)), by(), "there are at least two rounds"),
        Step(ge(slope(1), Rational(19, 100)), evaluation),
        rest := Step(le(1 / (slope(1) * T**3), log(T)), by(), "the cover's error is small"),
        paid := Step(
            ge(total(w**2, t), 2 * cut * (log_cover + log(T))),
            by(split),
            "an exclusion is paid for",
        ),
        marked := Step(
            ge(E(cut), 0),
            by(termwise(Step(ge(cut, 0), by(split), "S marks it"), omega)),
            "a probability",
        ),
        after := Step(
            le(total(E((1 - early) * gain), t), squares / 2),
            by(split, termwise(paid, omega), marked, rest),
            "the late rounds",
        ),
        Step(
            le(total(E(gain), t), constant * squares),
            by(termwise(before, omega, t), after),
            "add the two",
        ),
    ]
    hypotheses = [widths.widths_of_a_run(logit_t, w, log_cover), *between(-1, logit_t, 1), ge(T, 2)]
    # Two rounds on the logits ±1; the second is at a context that tells nothing.
    example = {
        T: 2,
        omega: (1,),
        theta: (half, half),
        logit_t: (2 - t) * table(theta, -1, 1),
        w: (2 - t) * (sigmoid(1) - sigmoid(-1)),
        log_cover: log(2),
    }
    return concluding(hypotheses, steps, example)
