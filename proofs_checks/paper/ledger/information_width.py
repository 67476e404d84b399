"""Eqs. E.19 to E.22: information against the width of a confidence set."""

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
    evaluation,
    exceeds,
    ge,
    le,
    log,
    magnitude,
    positive,
    real,
    sigmoid,
    slope,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import widths
from proofs_checks.kernel.cited.symbols import (
    E,
    T,
    Z,
    b,
    half,
    information,
    n,
    omega,
    posterior_mean,
    t,
    theta,
    win_rate,
)
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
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


TWO_POINTS = (
    "Let the posterior have log-odds of at most b between θ = 1 and θ = −1, whose win rates "
    "differ by g. Apply Pinsker's inequality.",
    "I ≥ exp(−b)·g²/2",
    "information_of_two_points",
)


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
    reading="The confidence sets are those of the paper's Lemma D.8, fitted to the win rates, "
    "with any squared radius β of order ln T.",
)
def information_by_width() -> CoqRefutation:
    return CoqRefutation(
        [
            TWO_POINTS,
            (
                "After n wins and n losses, b = 0. But the 2n comparisons keep the members of the "
                "confidence set together.",
                "I ≥ 1/10, w² ≤ 2β/n",
                "tied_histories",
            ),
            (
                "The radius is of order ln n.",
                "C·2β/n < 1/10 for all large n",
                "logarithm_below_share",
            ),
        ],
        "The rewards are ½ ± θ/2 for θ in [−1, 1], and the prior is ±1 with equal odds. The "
        "history is n wins and n losses of the first arm, which has positive probability.",
        n,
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
    "logits a and b trace a U: down the branch a = −½ from b = 1 to −1, across to a = ½, and up "
    "again. The prior is fair on the two tips. Many comparisons at B keep the confidence set off "
    "the bottom of the U, so it lies on one branch, where its width at A is zero. It fails to far "
    "more rarely than the few comparisons at A leave the posterior in doubt.",
    reading="The confidence sets are those of the paper's Lemma D.8, fitted to the win rates, with "
    "any squared radius of order ln T. Only late rounds fail, where both sides are tiny; the sum "
    "over rounds is true (eq-E.22).",
    fix="Drop this step, and bound the sum directly; or add the posterior mass outside the set.",
    uses=["eq-E.19"],
    repairs=["eq-E.22", "eq-E.19/repaired"],
)
def expected_width() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "Let S be the wins at B less their mean. Unless S < −10n, the fit is far from the "
                "bottom of the U, and the n comparisons at A leave no room in the set for both "
                "branches.",
                "w = 0",
                "set_on_one_branch",
            ),
            (
                "By Hoeffding's lemma that exception is rare.",
                "E w² ≤ Pr(S < −10n) ≤ exp(−3n/2)",
                "second_luck_is_rare",
            ),
            TWO_POINTS,
            (
                "The tips agree at B, and a comparison at A moves the log-odds by ½. So on every "
                "history:",
                "I ≥ exp(−n)/52 > C·exp(−3n/2) for all large n",
                "posterior_stays_split",
            ),
        ],
        "The contexts are A for n rounds, B for 100n rounds, and then A. Each round compares the "
        "context's two actions.",
        n,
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
            "a variance is a mean of squares",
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
            "a probability lies in [0, 1]",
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
