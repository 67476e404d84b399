"""The kernel's own simplifications, which SymPy cannot make since it is told nothing of a symbol.

Each keeps the value of a term wherever the term had one.
"""

from functools import lru_cache

import sympy as sp

from proofs_checks.kernel.evident import above_zero, at_least_zero, has_value, is_even, is_whole
from proofs_checks.kernel.piecewise import larger, magnitude, smaller
from proofs_checks.kernel.sums import PartialSum


@lru_cache(maxsize=65536)
def normal(node: sp.Expr) -> sp.Expr:
    parts = tuple(map(normal, node.args))
    simpler = _at_the_top(node) if parts == node.args else node.func(*parts)
    return node if simpler == node else normal(simpler)


def _at_the_top(node: sp.Expr) -> sp.Expr:
    if node.func is sp.Abs:
        return magnitude(*node.args)
    if node.func in (sp.Max, sp.Min):
        return (larger if node.func is sp.Max else smaller)(node.args[0], node.func(*node.args[1:]))
    if node.func is sp.log and node.args[0].func is sp.exp and has_value(node.args[0]):
        return node.args[0].exp
    if node.func in (sp.floor, sp.ceiling):
        whole = sp.Add(*filter(is_whole, sp.Add.make_args(node.args[0])))
        return whole + node.func(node.args[0] - whole)
    if isinstance(node, PartialSum):
        return node.written_out()
    power = _power(*node.args) if node.is_Pow and not node.exp.is_Integer else None
    return node if power is None else power


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr | None:
    if base.func is sp.exp and (has_value(base) or is_whole(exponent)):
        return sp.exp(base.exp * exponent)
    if base.is_Mul and exponent.is_Rational:
        # √(x²y) has a value at x = 0 and y < 0, where |x|·√y has none.
        apart = at_least_zero if all(map(at_least_zero, base.args)) else above_zero
        rest = sp.Mul(*(factor for factor in base.args if not apart(factor)))
        return sp.Mul(*(factor**exponent for factor in filter(apart, base.args)), rest**exponent)
    if not (base.is_Pow and has_value(base.exp)):
        return None
    inner, product = base.base, base.exp * exponent
    if above_zero(inner) or (is_whole(exponent) and is_whole(base.exp) and at_least_zero(exponent)):
        return inner**product
    if is_even(base.exp) and has_value(inner) and not at_least_zero(inner):
        inner = magnitude(-inner if inner.could_extract_minus_sign() else inner)
    elif not at_least_zero(inner):
        return None
    return inner**product if product.is_number or not is_whole(exponent) else None
