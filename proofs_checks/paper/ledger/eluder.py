"""Eluder dimension: low-rank classes, covering numbers, and sums of squared widths."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Refutation,
    Statement,
    Step,
    Telescope,
    between,
    by,
    claim,
    count,
    define,
    eq,
    exceeds,
    family,
    ge,
    gt,
    index,
    larger,
    le,
    log,
    magnitude,
    reaches,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import bandits
from proofs_checks.kernel.cited.symbols import (
    C,
    K,
    T,
    a,
    d,
    d_eluder,
    epsilon,
    half,
    log_power,
    m,
    n,
    t,
)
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
row, column, own_row, own_column = (index(name, side) for name in ("i", "j", "u", "v"))
A, B = family("A"), family("B")


SEQUENCE = (
    "The kernel checks the values along one sequence of points. That these make it independent, "
    "and so bear on the eluder dimension, is argued in words."
)


def same(first: Any, second: Any) -> Any:
    return reaches(first, second) * reaches(second, first)


LOW_RANK_IDEA = (
    "Take one n × n layer, whose reward on the input (i, j) is ½ + (AB)ᵢⱼ/2, with an update of "
    "rank 1. The update that is 1 at the entry (u, v) agrees with the zero update on every other "
    "input. So all n² inputs are independent of each other, and the dimension is at least n², not "
    "of order n."
)
LOW_RANK_READING = (
    "The reward is bilinear, so it is smooth and Lipschitz in A and in B with constants free of "
    "n. The hypotheses say that each input (u, v) has an update of bounded norm that moves its "
    "reward by more than ε = 1/4 and moves no other. That is independence both under Definition "
    "D.2 and in the sense of Russo and Van Roy. We allow any further power of ln n."
)
LOW_RANK_FIX = "Use the number of entries of the layer, not the rank budget."


def with_rank_one_updates(bound: Any) -> Refutation:
    left, right = A(own_row, row), B(own_column, column)
    elsewhere = larger(magnitude(row - own_row), magnitude(column - own_column))
    hypotheses = [
        le(total(left**2, row), 1),
        le(total(right**2, column), 1),
        gt(A(own_row, own_row) * B(own_column, own_column) / 2, half / 2),
        eq(elsewhere * left * right, 0),
    ]
    steps = [
        Step(
            le(total(same(axis, own) ** 2, axis), 1),
            by(
                termwise(
                    eq(same(axis, own) ** 2, reaches(axis, own) - reaches(axis - 1, own)), axis
                ),
                Telescope(reaches(axis, own), axis),
            ),
            "a unit vector",
        )
        for axis, own in ((row, own_row), (column, own_column))
    ]
    statement = Statement(
        hypotheses, [le(side**2, C * (1 + log(side)) ** log_power * bound)], [C, log_power]
    )
    return Refutation(
        statement, {left: same(row, own_row), right: same(column, own_column)}, steps, grows=side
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
    unchecked=SEQUENCE,
)
def low_rank() -> Refutation:
    return with_rank_one_updates(2 * side * log(4))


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
    unchecked=SEQUENCE,
)
def blockwise() -> Refutation:
    return with_rank_one_updates(2 * side - 1)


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
    unchecked=SEQUENCE,
)
def rank_controls() -> Refutation:
    return with_rank_one_updates(2 * side)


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
    reading="The hypotheses say that fₜ and the zero function differ by more than ε = ½ at point "
    "t, and agree at every earlier point. That is independence under either definition. The paper "
    "gives the bound as a general fact; it also fails for the LoRA class that it is applied to "
    "(prop-D.4).",
    fix="Bound the dimension by the number of pairs of functions, not by its logarithm.",
    repairs=["eq-D.9/repaired"],
    unchecked=SEQUENCE,
)
def entropy_bound() -> Refutation:
    f = family("f")
    hypotheses = [*between(0, f(t, n), 1), gt(f(t, t), half), eq(exceeds(t, n) * f(t, n), 0)]
    return Refutation(
        Statement(hypotheses, [le(T, C * log(T + 1))], [C]), {f(t, n): same(t, n)}, grows=T
    )


@claim(
    "eq-D.9/repaired",
    "A finite class has eluder dimension at most its number of pairs",
    place="App. D.3, eq. D.9, repaired",
    says="In a class with K pairs of functions, an independent sequence has length at most K. "
    "Here F marks that pair a differs by more than ε at point t, and U that it has not done so "
    "before.",
    idea="Each point of the sequence uses up a pair, which can never serve again.",
    mutants=[Mutant("the bound is K − 1", {"slack": 1})],
    unchecked="The kernel counts pairs of functions. That this bounds the eluder dimension is "
    "argued in words.",
)
def pair_count(slack: int = 0) -> Proof:
    unused, far = family("U"), family("F")(t, a)
    spent = unused(t, a) * far
    hypotheses = [
        eq(unused(1, a), 1),
        eq(unused(t + 1, a), unused(t, a) * (1 - far)),
        ge(unused(T + 1, a), 0),
        ge(total(spent, a), 1),
    ]
    differences = termwise(eq(spent, unused(t, a) - unused(t + 1, a)), t)
    steps = [
        once := Step(
            le(total(spent, t), 1),
            by(differences, Telescope(unused(t + 1, a), t)),
            "a pair serves at most once",
        ),
        Step(
            le(T, K - slack),
            by(termwise(once, a), termwise(ge(total(spent, a), 1), t)),
            "count in two ways",
        ),
    ]
    return concluding(hypotheses, steps, {T: 1, K: 1, far: 1, unused(t, a): 2 - t})


@claim(
    "definition-D.2/linear-class",
    "Under Definition D.2, a linear class in one parameter has infinite dimension",
    place="Our remark on Definition D.2",
    says="For the rewards θx, with θ and x in [0, 1], the points xₜ = (T + t)/2T are "
    "1/4-independent for every T: the slope 1/(4xₜ₋₁) stays within 1/4 of zero on the earlier "
    "points, and not on xₜ.",
    idea="Definition D.2 bounds each earlier difference, where Russo and Van Roy bound the sum of "
    "their squares. Their linear classes have finite dimension; these do not.",
    reading="A definition is neither true nor false. The claims here use that of Russo and Van "
    "Roy, whose results the paper applies, and each witness works under both.",
    mutants=[Mutant("the new point is said to differ by more than 1/2", {"level": half})],
    unchecked=SEQUENCE,
)
def sup_norm_definition(level: Any = half / 2) -> Proof:
    def point(position: Any) -> Any:
        return (T + position) / (2 * T)

    slope_t = define("theta_t", 1 / (4 * point(t - 1)))
    steps = [
        Step(le(slope_t, 1), by(), "the slope is in the class"),
        Step(
            le(exceeds(t, n) * slope_t * point(n), half / 2),
            by(),
            "earlier points are no further out",
        ),
        Step(gt(slope_t * point(t), level), by(), "the new point is"),
    ]
    return concluding([], steps, {T: 3}, last=3)


@claim(
    "definition-D.2/monotone",
    "Under Definition D.2, the dimension falls as the scale grows",
    place="Our remark on Definition D.2",
    says="If a class has dimension 1 at one scale under Definition D.2, then it has no independent "
    "sequence of two points at a larger scale.",
    idea="Take the functions (0, 0), (1, ½) and (¼, 1) on two points. Any two differ by more than "
    "1/8 at both, so the dimension at 1/8 is 1. At the scale ¼ the two points are independent.",
    reading="The paper does not claim this. The proof of Lemma D.7 uses monotonicity for the "
    "dimension of Russo and Van Roy, which has it by definition. The hypotheses say that fₜ and "
    "the zero function make point t independent at ¼, and that all differences exceed 1/8.",
    repairs=["lemma-D.7"],
    unchecked=SEQUENCE,
)
def monotone_in_scale() -> Refutation:
    f, other, quarter, eighth = family("f"), index("s", T), half / 2, half / 4
    hypotheses = [
        gt(f(t, t), quarter),
        le(exceeds(t, n) * f(t, n), quarter),
        gt(f(t, n), eighth),
        gt(magnitude(f(t, n) - f(other, n)) + same(t, other), eighth),
    ]
    functions = table(t, table(n, 1, half), table(n, quarter, 1))
    return Refutation(Statement(hypotheses, [le(T, 1)]), {T: 2, f(t, n): functions})
