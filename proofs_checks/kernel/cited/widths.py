"""Confidence sets and covers: one cited theorem, and two assumptions of ours."""

from typing import Any

from sympy import log

from proofs_checks.kernel.cited.bandits import RUSSO
from proofs_checks.kernel.cited.information import log_cover, round_logit
from proofs_checks.kernel.cited.symbols import E, T, delta, epsilon, information, omega, t, win_rate
from proofs_checks.kernel.statements import (
    Statement,
    Theorem,
    between,
    ge,
    le,
    lt,
    notion,
)
from proofs_checks.kernel.terms import count, family, index, positive, real, total
from theory.functions import sigmoid, slope

least_squares_sets = notion(
    "<0> is the probability that the true function lies in every least-squares confidence set, "
    "with the radii of Russo and Van Roy's eq. 4 at level <1>"
)
coverage = real("P_cover", r"P_{\mathrm{cover}}")
confidence_sets = Theorem(
    "Least-squares confidence sets hold the truth",
    f"{RUSSO}, Proposition 2",
    Statement([least_squares_sets(coverage, delta), lt(delta, 1)], [ge(coverage, 1 - 2 * delta)]),
)

widths_of_a_run = notion(
    "<0> is the logit of the comparison of round t under the posterior, and <1> the width there of "
    "the least-squares confidence set for the win rates; its squared radius is at least "
    "2·(<2> + ln T), where <2> is the logarithm of the size of a cover of the win rates at scale "
    "1/T²; contexts and pairs are independent of θ* given the past"
)
round_width, early, cut = family("w")(t, omega), family("U")(t, omega), family("S")(omega)
first_exclusion = Theorem(
    "Before and after a confidence set first excludes a function",
    "U marks the rounds before that, and S that it happens by round T. Before, the set is the "
    "whole class, so the width bounds every difference of win rates. The excluded function is "
    "further than the radius from the fit, and both were in all earlier sets, so the earlier "
    "squared widths sum to more than the squared radius. After, the covering argument of Yang and "
    "Barron (1999), given the past, bounds all later information, since kl(p ‖ q) ≤ (p − q)²/σ′(1)",
    Statement(
        [widths_of_a_run(round_logit, round_width, log_cover), *between(-1, round_logit, 1)],
        [
            *between(0, early, 1),
            ge(cut, 0),
            le(early * (sigmoid(round_logit) - win_rate(round_logit, "_t")) ** 2, round_width**2),
            ge(total(round_width**2, t), 2 * cut * (log_cover + log(T))),
            le(
                total(E((1 - early) * information(round_logit, "_t")), t),
                E(cut) * (log_cover + 1 / (slope(1) * T**3)),
            ),
        ],
        introduces=[early, cut],
    ),
    assumed=True,
)

layers = count("L")
layer = index("l", layers, r"\ell")
rank, rows, columns, reach = (family(name)(layer) for name in "rmna")
net_constant = positive("c")
lora_class = notion(
    "<0> is the logarithm of the covering number, at scale <1> in the sup norm, of a class that "
    "meets Assumption D.5; its layer ℓ is <2> by <3>, with an update of rank <4> whose factors "
    "range over a ball, and <5> is at least that ball's radius times the Lipschitz constant; and "
    "Grassmannians and rotation groups have nets in the operator norm of size (<6>/s) to the power "
    "of their dimension, at every scale s ≤ 1"
)
lora_setting: list[Any] = [
    lora_class(log_cover, epsilon, rows, columns, rank, reach, net_constant),
    *(ge(rank, 1), ge(rows, rank), ge(columns, rank), ge(reach, 1)),
    *(ge(net_constant, 3), le(epsilon, 1)),
]
_dimensions = rank * (rows - rank) + rank * (columns - rank) + rank * (rank - 1) + rank
_per_dimension = log(8 * net_constant * layers * reach / epsilon)
balanced_factors = Theorem(
    "A net for low-rank updates, from their singular values",
    "Write an update as (QH)(PH)ᵀ, with orthonormal columns in Q and P and a diagonal H; these "
    "factors have the least norm. Cover each of Q and P by a subspace and an orthogonal r × r "
    "matrix, which is a rotation or a reflection, and cover H in a ball. At the scale s = ε/(8La) "
    "each factor moves by at most 4s times the radius, and each layer's reward by at most ε/L. "
    "That one constant c serves all dimensions is from Szarek, Metric entropy of homogeneous "
    "spaces (1998)",
    Statement(lora_setting, [le(log_cover, total(log(4) + _dimensions * _per_dimension, layer))]),
    assumed=True,
)
