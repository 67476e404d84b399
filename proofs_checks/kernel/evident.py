"""What the form of a term shows, given the sorts of its variables. SymPy is not asked."""

from contextlib import suppress
from functools import lru_cache, reduce

import sympy as sp

from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.intervals import enclose, precision
from proofs_checks.kernel.piecewise import Cased, xlogx
from proofs_checks.kernel.terms import Abbreviation, Aggregate, Family, Name, table

Signs = frozenset[int]
ANY, POSITIVE = frozenset({-1, 0, 1}), frozenset({1})
_RANGES = {"real": (-sp.oo, sp.oo), "positive": (sp.S.Zero, sp.oo), "count": (sp.S.One, sp.oo)}


def has_value(node: sp.Expr) -> bool:
    return signs(node) is not None


def above_zero(node: sp.Expr) -> bool:
    return signs(node) == POSITIVE


def at_least_zero(node: sp.Expr) -> bool:
    return -1 not in (signs(node) or ANY)


def is_whole(node: sp.Expr) -> bool:
    if node.is_Add or node.is_Mul:
        return all(map(is_whole, node.args))
    if node.is_Pow:
        return all(map(is_whole, node.args)) and at_least_zero(node.exp)
    return bool(node.is_Integer) or sort_of(node) == "count" or node.func in (sp.floor, sp.ceiling)


def is_even(node: sp.Expr) -> bool:
    if node.is_Add or node.is_Mul:
        return is_whole(node) and (all if node.is_Add else any)(map(is_even, node.args))
    return bool(node.is_Integer) and node.p % 2 == 0


def sort_of(node: sp.Expr) -> str:
    return node.sort if isinstance(node, Name) else "real"


@lru_cache(maxsize=65536)
def signs(node: sp.Expr) -> Signs | None:
    """The signs that the term can have; None unless its operations are all evidently allowed."""
    if node.is_Rational:
        return frozenset({(node.p > 0) - (node.p < 0)})
    if node in (sp.pi, sp.E):
        return POSITIVE
    if node.is_Symbol:
        return ANY if sort_of(node) == "real" else POSITIVE
    if isinstance(node, Abbreviation | Aggregate | Cased | Family | table | xlogx):
        return ANY
    parts = [part for part in map(signs, node.args) if part is not None]
    if not parts or len(parts) < len(node.args):
        return None
    if node.is_Add:
        return _narrowed(node, reduce(_of_sum, parts))
    if node.is_Mul:
        return reduce(lambda a, b: frozenset(x * y for x in a for y in b), parts)
    if node.is_Pow:
        return _of_power(parts[0], node.exp)
    if node.func is sp.log:
        return signs(node.args[0] - 1) if parts[0] == POSITIVE else None
    if node.func in (sp.floor, sp.ceiling):
        inward = 1 if node.func is sp.floor else -1
        return parts[0] | {0} if inward in parts[0] else parts[0]
    return POSITIVE if node.func is sp.exp else None


def _of_sum(a: Signs, b: Signs) -> Signs:
    if {1, -1} <= a | b:
        return ANY
    return a | b if 0 in a & b else (a | b) - {0}


def _of_power(base: Signs, exponent: sp.Expr) -> Signs | None:
    if base == POSITIVE:
        return POSITIVE
    if is_whole(exponent) and (0 not in base or at_least_zero(exponent)):
        if above_zero(exponent) or 0 not in base:
            return frozenset(map(abs, base)) if is_even(exponent) else base | set(map(abs, base))
        return base | POSITIVE
    return base if -1 not in base and exponent.is_number and above_zero(exponent) else None


def _narrowed(node: sp.Expr, possible: Signs) -> Signs:
    """By an enclosure, which sees that T − 1 is not negative for a count T."""
    with suppress(Rejected), precision(64):
        lo, hi = enclose(node, {x: _RANGES[sort_of(x)] for x in node.free_symbols})
        excluded = {-1: lo >= 0, 0: lo > 0 or hi < 0, 1: hi <= 0}
        return frozenset(sign for sign in possible if not excluded[sign])
    return possible
