"""Eluder dimension: low-rank classes, covering numbers, and sums of squared widths."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Step,
    by,
    claim,
    count,
    gt,
    le,
    log,
)
from proofs_checks.kernel.cited import bandits
from proofs_checks.kernel.cited.symbols import (
    T,
    d,
    d_eluder,
    epsilon,
    half,
    m,
)
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "A()": "coordinate i of the left factor of update u",
    "B()": "coordinate j of the right factor of update v",
    "F()": "1 if pair a differs by more than ε at point t, else 0",
    "U()": "1 if pair a has not done so before point t, else 0",
    "K": "the number of pairs of functions",
    "S": "a bound on the norm of the update",
    "T": "the length of the sequence",
    "f()": "the value of one function at one point",
    "m": "the rows of the layer",
    "n": "a side of the layer, or a point of the sequence",
    "t": "a point of the sequence, or its function",
    "s": "another function",
    "a": "a pair of functions",
    "i": "a row",
    "j": "a column",
    "u": "an update's own row",
    "v": "an update's own column",
}

side = count("n")
LOW_RANK_IDEA = (
    "Take one n × n layer, whose reward on the input (i, j) is ½ + (AB)ᵢⱼ/2, with an update of "
    "rank 1. The update that is 1 at the entry (u, v) agrees with the zero update on every other "
    "input. So all n² inputs are independent of each other, and the dimension is at least n², not "
    "of order n."
)
LOW_RANK_FIX = "Use the number of entries of the layer, not the rank budget."


LOW_RANK_READING = (
    "The sequence is independent both under Definition D.2 and in the sense of Russo and Van Roy. "
    "We allow any further power of ln n."
)
RANK_ONE = CoqRefutation(
    [
        (
            "The reward is bilinear in the two factors, so it is Lipschitz with a constant that "
            "is free of n. That gives Assumptions 2.2 and D.5.",
            "|r − r′| ≤ ‖(A, B) − (A′, B′)‖",
            "low_rank_is_lipschitz",
        ),
        (
            "Let A and B be the unit vectors u and v. That update moves the reward of the input "
            "(u, v) by ½, and no other. So at ε = ¼, every input is independent of all the others.",
            "d_eluder ≥ n²",
            "entries_elude",
        ),
        (
            "At rank 1, the printed bound is of order n.",
            "C·(1 + ln n)ᵏ·2n < n² for all large n",
            "polylog_below_root",
        ),
    ],
    "The class is one n × n layer with the update AB of rank 1, where ‖A‖² + ‖B‖² ≤ 2. The input "
    "(i, j) has the reward ½ + AᵢBⱼ/2.",
    side,
)


@claim(
    "prop-D.4",
    "LoRA classes have eluder dimension of order rank × width",
    place="App. D.3, Proposition D.4",
    says="A rank-r update of a d × d′ layer gives eluder dimension Õ(r(d + d′)·ln(1/ε)).",
    idea=LOW_RANK_IDEA,
    reading=LOW_RANK_READING,
    fix=LOW_RANK_FIX,
    uses=["eq-D.9"],
    repairs=["prop-D.4/repaired"],
)
def low_rank() -> CoqRefutation:
    return RANK_ONE


@claim(
    "cor-D.6",
    "Blockwise Lipschitz LoRA has eluder dimension of order r(m + n − r)",
    place="App. D.3, Corollary D.6",
    says="Under Assumption D.5, the eluder dimension is at most C·Σr(m + n − r)·ln(C′/ε).",
    idea=LOW_RANK_IDEA,
    reading=LOW_RANK_READING,
    fix=LOW_RANK_FIX,
    uses=["eq-D.8", "eq-D.9"],
    repairs=["prop-D.4/repaired"],
)
def blockwise() -> CoqRefutation:
    return RANK_ONE


@claim(
    "remark-5.4",
    "The LoRA rank controls the eluder dimension",
    place="Section 5, Remark 5.4",
    says="For LoRA, the eluder dimension is controlled by the rank and not by the number of "
    "parameters.",
    idea=LOW_RANK_IDEA,
    reading="We allow a factor of the width, as Proposition D.4 does. " + LOW_RANK_READING,
    fix=LOW_RANK_FIX,
    uses=["prop-D.4", "theorem-5.1", "cor-5.3"],
    repairs=["prop-D.4/repaired"],
)
def rank_controls() -> CoqRefutation:
    return RANK_ONE


@claim(
    "prop-D.4/repaired",
    "A layer that enters linearly has eluder dimension of order m·n",
    place="App. D.3, Proposition D.4, repaired",
    says="If the reward is linear in an m × n update of norm at most S, with features of norm at "
    "most 1, the eluder dimension is at most 5mn·ln(3 + 12S²/ε²) + 1, whatever the rank. By "
    "prop-D.4, the order mn is needed at rank 1.",
    idea="The low-rank updates are part of a linear class in mn weights.",
    mutants=[Mutant("mn is replaced by m + n", {"budget": m + side})],
)
def linear_layer(budget: Any = m * side) -> Proof:
    radius = bandits.radius
    logarithm = log(3 + 12 * radius**2 / epsilon**2)
    steps = [
        Step(gt(logarithm, 0), by(), "its argument is above 1"),
        Step(
            le(d_eluder, 5 * budget * logarithm + 1),
            by(bandits.linear_eluder.at({d: m * side})),
            "3e/(e − 1) is below 5",
        ),
    ]
    entries_as_inputs = {m: 1000, side: 1000, d_eluder: 10**6, radius: 1, epsilon: half / 2}
    return concluding(
        [bandits.linear_class(d_eluder, epsilon, m * side, radius)], steps, entries_as_inputs
    )


@claim(
    "eq-D.9",
    "Eluder dimension is at most a constant times metric entropy",
    place="App. D.3, eq. D.9",
    says="The eluder dimension is at most a universal constant times the logarithm of a covering "
    "number.",
    idea="The indicators of T points, with the zero function, form a class of T + 1 functions. "
    "Each point is independent of all the others, so the dimension is T, against ln(T + 1).",
    reading="The sequence is independent under either definition. The paper gives the bound as a "
    "general fact; it also fails for the LoRA class that it is applied to (prop-D.4).",
    fix="Bound the dimension by the number of pairs of functions, not by its logarithm.",
    repairs=["eq-D.9/repaired"],
)
def entropy_bound() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "The indicator of a point differs from the zero function by 1 there, and nowhere "
                "else. So at ε = ½ all T points are independent.",
                "d_eluder ≥ T",
                "spikes_elude",
            ),
            (
                "The class covers itself, at every scale.",
                "C·ln(T + 1) < T for all large T",
                "polylog_below_root",
            ),
        ],
        "The class has the indicators of T points, and the zero function.",
        T,
    )


@claim(
    "eq-D.9/repaired",
    "A finite class has eluder dimension at most its number of pairs",
    place="App. D.3, eq. D.9, repaired",
    says="In a class of M functions, an independent sequence has length at most M(M − 1)/2, at "
    "every scale and under either definition.",
    idea="Each point of the sequence uses up a pair, which can never serve again.",
)
def pair_count() -> CoqProof:
    return CoqProof(
        [
            (
                "A sequence that is independent in the sense of Russo and Van Roy is so under "
                "Definition D.2.",
                "Σ (f − f′)² ≤ ε² implies each |f − f′| ≤ ε",
                "eluding_is_independent",
            ),
            (
                "Count the pairs that have agreed to within ε at all points so far. Each point of "
                "the sequence is one at which such a pair stops agreeing.",
                "length + pairs that still agree ≤ M(M − 1)/2",
                "pairs_run_out",
            ),
        ],
    )


@claim(
    "definition-D.2/linear-class",
    "Under Definition D.2, a linear class in one parameter has infinite dimension",
    place="Our remark on Definition D.2",
    says="For the rewards θx, with θ and x in [0, 1], there are sequences of every length that "
    "are 1/4-independent under Definition D.2.",
    idea="Definition D.2 bounds each earlier difference, where Russo and Van Roy bound the sum of "
    "their squares. Their linear classes have finite dimension; these do not.",
    reading="A definition is neither true nor false. The claims here use that of Russo and Van "
    "Roy, whose results the paper applies, and each witness works under both.",
)
def sup_norm_definition() -> CoqProof:
    return CoqProof(
        [
            (
                "Take rising points in [½, 1). If x is the largest so far, the slope θ = 1/(4x) "
                "stays within ¼ of zero on all of them, and not on the next point x′.",
                "θ·x ≤ ¼ < θ·x′",
                "rising_points",
            ),
        ],
    )


@claim(
    "definition-D.2/monotone",
    "Under Definition D.2, the dimension falls as the scale grows",
    place="Our remark on Definition D.2",
    says="If a class has dimension 1 at one scale under Definition D.2, then it has no independent "
    "sequence of two points at a larger scale.",
    idea="Take the functions (0, 0), (1, ½) and (¼, 1) on two points. Any two differ by more than "
    "1/8 at both, so the dimension at 1/8 is 1. At the scale ¼ the two points are independent.",
    reading="The paper does not claim this. The proof of Lemma D.7 uses monotonicity for the "
    "dimension of Russo and Van Roy, which has it by definition.",
    repairs=["lemma-D.7"],
)
def monotone_in_scale() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "At the scale 1/8, no pair agrees at a first point. At ¼, (1, ½) and (0, 0) "
                "differ at the first point; (¼, 1) and (0, 0) agree there, and differ at the "
                "second.",
                "dimension at 1/8 = 1 < 2 = dimension at ¼",
                "dimension_can_grow",
            ),
        ],
        "The class is (0, 0), (1, ½) and (¼, 1), on two points.",
    )
