"""Lemma D.7: the sum of the squared widths of confidence sets."""

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Statement,
    Step,
    Telescope,
    between,
    by,
    claim,
    define,
    exceeds,
    ge,
    index,
    le,
    log,
    lt,
    positive,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import bandits
from proofs_checks.kernel.cited import information as cited_information
from proofs_checks.kernel.cited import widths as cited_widths
from proofs_checks.kernel.cited.symbols import (
    K,
    T,
    beta,
    d_eluder,
    delta,
    half,
    t,
)
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "K": "the number of dyadic scales",
    "k": "a dyadic scale",
    "P_cover": "the chance that every confidence set holds the truth",
    "beta": "the largest squared radius of the confidence sets",
    "m": "a whole number",
}

width, scale_index = bandits.width, index("k", K)
scale = 2**-scale_index
SMALL_RADII = "Radii below 1, which the paper never uses, and classes of dimension 0 are set aside."
two_constants = {T: 2, K: 1, width: table(t, 1, 0), d_eluder: 1, beta: 1}


@claim(
    "lemma-D.7",
    "Squared widths sum to at most 19·d·β·ln(eT), for β ≥ 1",
    place="App. D.3, Lemma D.7",
    says="If T ≥ 2, β ≥ 1 and d_eluder ≥ 1, and the widths lie in [0, 1], then Σwₜ² ≤ "
    "19·d_eluder·β·ln(eT).",
    idea="Slice each squared width at the scales 2⁻ᵏ. Few widths exceed each scale, so each of "
    "the log₂T slices costs at most 13·β·d_eluder.",
    reading="For arbitrary radii the lemma fails (lemma-D.7/any-radius). The dimension is that of "
    "Russo and Van Roy, as in the lemma.",
    slip=SMALL_RADII,
    fix="Ask for β ≥ 1 and d_eluder ≥ 1.",
    constant="C = 19",
    covers=["eq-D.10"],
    uses=["eq-D.11", "section-D.3/scales"],
)
def large_radius() -> CoqProof:
    return CoqProof(
        [
            (
                "Two members of one confidence set are close on the earlier inputs.",
                "Σ (f − f′)² ≤ 4β",
                "members_are_close",
            ),
            (
                "Sort the rounds with w > ε into more than 4β/ε² lists. Each such round is "
                "independent of one list, and no list grows longer than d.",
                "number of rounds with w > ε ≤ d·(4β/ε² + 1)",
                "few_are_wide",
            ),
            (
                "The slice of w² between ε² and 4ε² is at most 3ε², and only those rounds have "
                "one.",
                "each slice sums to at most d·(12β + ¾)",
                "sliced_squares",
            ),
            (
                "There are log₂T slices, and what lies below the finest sums to 2 at most.",
                "Σ w² ≤ 19·d·β·ln(eT)",
                "squared_widths_sum",
            ),
        ],
    )


@claim(
    "lemma-D.7/any-radius",
    "Squared widths sum to order d·β·log T, for every radius",
    place="App. D.3, the case that lemma-D.7 sets aside",
    says="For confidence sets of any radii, Σwₜ² is at most a universal constant times "
    "d_eluder·β·ln(eT).",
    idea="Before any data the confidence set is the whole class, so the first width can be 1 "
    "however small β is. The proof drops a term that lacks the factor β. This is an edge case: "
    "for the radii that the paper goes on to use, the lemma holds.",
    reading="We take d_eluder ≥ 1, without which any class of diameter below 1/T is a "
    "counterexample.",
    slip=SMALL_RADII,
    repairs=["lemma-D.7"],
)
def any_radius() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "The empirical norm of no data is zero, so the first set holds both functions, "
                "however small β is.",
                "Σ w² ≥ 1 > C·β·ln(2e) for small β",
                "first_width_is_one",
            ),
        ],
        "The class holds the constants 0 and 1 on one action, and has dimension 1. There are two "
        "rounds.",
    )


@claim(
    "eq-D.11",
    "Squared widths, sorted into dyadic bins",
    place="App. D.3, eq. D.11",
    says="The squares of the widths above 1/T sum to at most Σε²·|S|, over the bins S = (ε/2, ε] "
    "at ε = 1, ½, ¼, …, where the K bins reach down to 1/T.",
    idea="Each such width lies in exactly one bin, and is at most that bin's upper end.",
    mutants=[Mutant("each bin is charged at its lower end", {"factor": 1})],
)
def dyadic_bins(factor: int = 4) -> Proof:
    above = exceeds(width, scale)
    in_bin = define(
        "S_kt", above - above.subs(scale_index, scale_index - 1), r"\mathbf{1}\{t \in S_k\}"
    )
    charge = factor * scale**2 * in_bin
    steps = [
        each := Step(
            le(width**2 * in_bin, charge), by(), "a width is at most the upper end of its bin"
        ),
        one := Step(
            le(width**2 * exceeds(width, 1 / T), total(charge, scale_index)),
            by(termwise(each, scale_index), Telescope(above, scale_index)),
            "the bins tile the range",
        ),
        Step(
            le(
                total(width**2 * exceeds(width, 1 / T), t),
                total(factor * scale**2 * total(in_bin, t), scale_index),
            ),
            by(termwise(one, t)),
            "sum over rounds",
        ),
    ]
    return concluding([*between(0, width, 1), le(2**-K, 1 / T)], steps, two_constants)


@claim(
    "section-D.3/scales",
    "Every dyadic scale is at least 1/T",
    place="App. D.3, proof of Lemma D.7, step 3",
    says="With K the whole part of log₂T, the scale 2⁻⁽ᵏ⁺¹⁾ is at least 1/T for every k from 0 to "
    "K.",
    idea="At k = K it is below 1/T. The lemma is not harmed.",
    slip="The last scale, k = K, is set aside.",
    fix="In the last bin, count the widths above 1/T.",
    repairs=["lemma-D.7"],
)
def last_scale() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "Take T = 2, so that K = 1.",
                "2⁻⁽ᴷ⁺¹⁾ = ¼ < ½ = 1/T",
                "last_scale",
            ),
        ],
        statement=Statement([le(2**K, T), lt(T, 2 * 2**K)], [ge(2 ** -(K + 1), 1 / T)]),
        witness={T: 2, K: 1},
    )


@claim(
    "section-D.3/radius",
    "The confidence radius is of order log T",
    place="App. D.3, proof of Lemma D.8, step 4",
    says="If the metric entropy at scale 1/T² is at most 2·C_cov·ln T, the squared radius β of the "
    "confidence sets is at most (4·C_cov + 20)·ln T.",
    idea="Bound each term of the radius by a multiple of ln T.",
    reading="The radius is that of Russo and Van Roy, for outcomes in {0, 1} and the level 1/T. "
    "The level 1/(2T) of section-D.3/coverage changes only the constant.",
    mutants=[Mutant("the constant 20 becomes 10", {"constant": 10})],
)
def radius(constant: int = 20) -> Proof:
    log_cover, growth = cited_information.log_cover, positive("C_cov", r"C_{\mathrm{cov}}")
    deviation = sqrt(2 * (2 * log(2) + 3 * log(T)))
    squared_radius = define("beta_T", 2 * (log_cover + log(T)) + 2 * (8 + deviation) / T)
    steps = [
        Step(ge(log(T), log(2)), by(), "there are at least two rounds"),
        root := Step(le(deviation, half + 5 * log(T)), by(), "√(2y) ≤ ½ + y"),
        Step(le(squared_radius, (4 * growth + constant) * log(T)), by(root), "add up"),
    ]
    return concluding(
        [ge(T, 2), le(log_cover, 2 * growth * log(T))], steps, {T: 2, growth: 1, log_cover: log(2)}
    )


@claim(
    "section-D.3/coverage",
    "The confidence sets hold the truth with probability 1 − 1/T",
    place="App. D.3, proof of Lemma D.8, step 1",
    says="With probability at least 1 − 1/T, the true function lies in every confidence set.",
    idea="This is Proposition 2 of Russo and Van Roy.",
    reading="The paper names no level for the radii, and we take 1/(2T). At the level 1/T the "
    "cited result gives 1 − 2/T.",
    mutants=[Mutant("the sets are said never to miss", {"misses": 0})],
)
def coverage(misses: int = 1) -> Proof:
    chance, level = cited_widths.coverage, 1 / (2 * T)
    step = Step(
        ge(chance, 1 - misses / T),
        by(cited_widths.confidence_sets.at({delta: level})),
        "this is the cited result",
    )
    example = {T: 100, chance: Rational(999, 1000)}
    return concluding([cited_widths.least_squares_sets(chance, level)], [step], example)
