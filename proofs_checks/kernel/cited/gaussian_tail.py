"""A sum of Gaussian tails, derived from the Gaussian integral."""

from typing import Any

from sympy import exp, pi, sqrt

from proofs_checks.kernel.cited.symbols import T, n, u, x, y
from proofs_checks.kernel.claims import Proof, lemma
from proofs_checks.kernel.piecewise import larger, smaller
from proofs_checks.kernel.statements import Statement, Theorem, ge, le
from proofs_checks.kernel.steps import Step, Taylor, Telescope, by, termwise
from proofs_checks.kernel.terms import define, family, positive, real, total

node = family("u")
gaussian_integral = Theorem(
    "The Gaussian integral, above its lower Riemann sums",
    "Rudin, Principles of Mathematical Analysis, chapters 6 and 8",
    Statement(
        [ge(node(n - 1), 0), ge(node(n), node(n - 1))],
        [le(total((node(n) - node(n - 1)) * exp(-2 * node(n) ** 2), n), sqrt(2 * pi) / 4)],
    ),
    compared="a secondary copy, for the value of the integral alone: Mathlib's "
    "integral_gaussian_Ioi",
)

g, offset = positive("g"), real("c")


@lemma("One step of a Gaussian tail")
def tail_step() -> Proof:
    """Of the growth of (c + u)², all but the cross term 2cu has an elementary antiderivative."""
    height = exp(-2 * y**2)
    convex = Taylor(exp(-2 * u), u, 2, y**2, x**2, (x**2, y**2))
    step = Step(le(height * (y**2 - x**2), (exp(-2 * x**2) - height) / 2), by(convex), "convexity")
    return Proof(Statement([ge(x, 0), ge(y, x)], [step.relation]), [step], {x: 0, y: 1})


@lemma("A sum of Gaussian tails")
def tail_sum() -> Proof:
    def beyond(position: Any) -> Any:
        return larger(g * sqrt(position) - offset, 0)

    def partial(position: Any) -> Any:
        return smaller(g**2 * position, offset**2) - exp(-2 * beyond(position) ** 2) / 2

    now, before = define("u_n", beyond(n)), define("u_before", beyond(n - 1), "u_{n-1}")
    term = exp(-2 * now**2)
    flat = smaller(g**2 * n, offset**2) - smaller(g**2 * (n - 1), offset**2)
    steps = [
        ordered := Step(ge(now, before), by(), "the root increases"),
        split := Step(
            le(g**2, flat + now**2 - before**2 + 2 * offset * (now - before)),
            by(),
            "split g√n at c",
        ),
        capped := Step(le(term * flat, flat), by(), "a tail is at most 1"),
        each := Step(
            le(
                g**2 * term,
                flat + (exp(-2 * before**2) - term) / 2 + 2 * offset * (now - before) * term,
            ),
            by(split, capped, tail_step.at({x: before, y: now})),
            "compare each term with an integral",
        ),
        area := Step(
            le(total((now - before) * term, n), sqrt(2 * pi) / 4),
            by(ordered, gaussian_integral.at({node(n): now})),
            "the Gaussian integral",
        ),
        last := Step(
            le(
                total(exp(-2 * beyond(n) ** 2), n),
                (2 * offset**2 + sqrt(2 * pi) * offset + 1) / (2 * g**2),
            ),
            by(termwise(each, n), Telescope(partial(n), n), area),
            "telescope",
        ),
    ]
    return Proof(Statement([ge(offset, 0)], [last.relation]), steps, {T: 2, g: 1, offset: 1})
