"""That a ratio tends to infinity, for all values of the constants.

If its expansion leads with c·g(n), for c > 0 and g unbounded, then the ratio is at least c·g(n)/2
from some n on. Where a sign depends on the constants, each possible sign is a case of its own.
"""

import contextlib
from collections.abc import Collection
from functools import cache

import sympy as sp

from proofs_checks.kernel import arithmetic
from proofs_checks.kernel.expansions import ONE, Expander
from proofs_checks.kernel.failures import Malformed, Rejected
from proofs_checks.kernel.normal import normal
from proofs_checks.kernel.statements import Relation
from proofs_checks.kernel.terms import Aggregate, Family, table
from theory.functions import expand_named

LENGTHS = (1, 2, 4, 6)
MAX_CASE_DEPTH = 4
SIGNS = {">": 1, "<": -1, "=": 0}


class _DependsOnConstants(Exception):
    def __init__(self, quantity: sp.Expr) -> None:
        self.quantity = quantity


def growth_rates(ratio: sp.Expr, n: sp.Symbol, constants: Collection[sp.Symbol]) -> list[sp.Expr]:
    """For each case, the unbounded g. Rejected if some case has none."""
    ratio = normal(expand_named(ratio))
    if not ratio.free_symbols <= {n, *constants} or ratio.has(Aggregate, Family, table):
        raise Malformed("the ratio must be a formula in the growing variable and the constants")
    return list(dict.fromkeys(_rates(ratio, n, ())))


def _rates(ratio: sp.Expr, n: sp.Symbol, case: tuple[Relation, ...]) -> list[sp.Expr]:
    try:
        return [_rate(ratio, n, case)]
    except _DependsOnConstants as question:
        quantity = question.quantity
    if len(case) == MAX_CASE_DEPTH:
        raise Rejected("the growth of the ratio depends on the constants in too many ways")
    options = (Relation(quantity, op, 0) for op in SIGNS)
    possible = (fact for fact in options if not arithmetic.follows(fact.negated(), case, ()))
    return [rate for fact in possible for rate in _rates(ratio, n, (*case, fact))]


def _rate(ratio: sp.Expr, n: sp.Symbol, case: tuple[Relation, ...]) -> sp.Expr:
    @cache
    def sign(quantity: sp.Expr) -> int:
        quantity = sp.S(quantity)
        if quantity.is_Rational:
            return (quantity.p > 0) - (quantity.p < 0)
        for op, value in SIGNS.items():
            fact = Relation(quantity, op, 0)
            if fact in case or arithmetic.follows(fact, case, ()):
                return value
        raise _DependsOnConstants(quantity)

    when = f" when {' and '.join(map(str, case))}" if case else ""
    for length in LENGTHS:
        expander = Expander(n, sign, length)
        try:
            c, scale = expander.expand(ratio).leading()
        except Rejected as failure:
            obstacle = failure
            continue
        if sign(c) > 0 and expander.compare(scale, ONE) > 0:
            return scale.formula(n)
        raise Rejected(f"the ratio does not diverge{when}: it is close to {c * scale.formula(n)}")
    with contextlib.suppress(Rejected):
        c, scale = expander.expand_log(ratio).leading()
        if sign(c) > 0 and expander.compare(scale, ONE) > 0:
            return sp.exp(c * scale.formula(n) / 2)
    raise Rejected(f"the ratio has no lower bound that diverges{when}: {obstacle}")
