"""Cited theorems on the eluder dimension."""

from sympy import E as euler
from sympy import log

from proofs_checks.kernel.cited.symbols import (
    T,
    beta,
    d,
    d_eluder,
    epsilon,
    t,
)  # fmt: skip
from proofs_checks.kernel.piecewise import exceeds
from proofs_checks.kernel.statements import Statement, Theorem, ge, le, notion
from proofs_checks.kernel.terms import family, positive, total

RUSSO = (
    "Russo and Van Roy, Eluder dimension and the sample complexity of optimistic exploration (2013)"
)

confidence_widths = notion(
    "<0> is the width, at the action of round t, of a confidence set of squared radius at most <1> "
    "in the empirical norm, in a class whose eluder dimension at scale 1/T is <2>"
)
width = family("w")(t)
large_widths = Theorem(
    "Few widths are large",
    f"{RUSSO}, Proposition 3",
    Statement(
        [confidence_widths(width, beta, d_eluder), ge(epsilon, 1 / T)],
        [le(total(exceeds(width, epsilon), t), (4 * beta / epsilon**2 + 1) * d_eluder)],
    ),
    compared="a secondary copy, the paper's own quotation in App. D.3, which has the dimension at "
    "scale ε; that is at most the one at 1/T",
)

linear_class = notion(
    "<0> is the eluder dimension (Russo and Van Roy's) at scale <1> of a class that is linear in "
    "<2> weights of norm at most <3>, with features of norm at most 1"
)
radius = positive("S")
linear_eluder = Theorem(
    "The eluder dimension of a linear class",
    f"{RUSSO}, on linear spaces",
    Statement(
        [linear_class(d_eluder, epsilon, d, radius)],
        [le(d_eluder, 3 * d * euler / (euler - 1) * log(3 + 12 * radius**2 / epsilon**2) + 1)],
    ),
)
