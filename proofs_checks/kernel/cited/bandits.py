"""Cited theorems on the eluder dimension."""

from sympy import E as euler
from sympy import log

from proofs_checks.kernel.cited.symbols import (
    d,
    d_eluder,
    epsilon,
    t,
)  # fmt: skip
from proofs_checks.kernel.statements import Statement, Theorem, le, notion
from proofs_checks.kernel.terms import family, positive

RUSSO = (
    "Russo and Van Roy, Eluder dimension and the sample complexity of optimistic exploration (2013)"
)

width = family("w")(t)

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
