"""Enclosures of an expression's values on a box, at the points where it is defined.

An interval is a pair of exact Arb endpoints, possibly infinite. Unlike a single ball, it keeps
the sign of x on [0, 1].
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq

from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.piecewise import larger, magnitude, smaller, xlogx
from proofs_checks.kernel.sums import MAX_ADDED, PartialSum

Interval = tuple[arb, arb]
Box = Mapping[sp.Symbol, tuple[sp.Rational, sp.Rational]]

ZERO, INFINITY = arb(0), arb.pos_inf()
EVERYTHING = (-INFINITY, INFINITY)


@contextmanager
def precision(bits: int, terms: int = 10) -> Iterator[None]:
    """python-flint keeps its precision and series length in globals; restore them after use."""
    saved = ctx.prec, ctx.cap
    ctx.prec, ctx.cap = bits, terms
    try:
        yield
    finally:
        ctx.prec, ctx.cap = saved


def ball(number: sp.Rational) -> arb:
    if not number.is_Rational:
        return {sp.oo: INFINITY, -sp.oo: -INFINITY}[number]
    return arb(fmpq(number.p, number.q))


def hull(*balls: arb) -> Interval:
    for x in balls:
        if not x.is_finite() and (x.is_nan() or not x.rad().is_finite()):
            return EVERYTHING
    return min(map(arb.lower, balls)), max(map(arb.upper, balls))


def enclose(expression: sp.Expr, box: Box) -> Interval:
    return _enclose(expression, {x: hull(ball(lo), ball(hi)) for x, (lo, hi) in box.items()})


def _enclose(node: sp.Expr, known: dict[sp.Expr, Interval]) -> Interval:
    if node not in known:
        known[node] = _apply(node, [_enclose(argument, known) for argument in node.args])
    return known[node]


def _apply(node: sp.Expr, parts: list[Interval]) -> Interval:
    if node.is_Rational:
        return hull(ball(node))
    if node is sp.pi or node is sp.E:
        return hull(arb.pi() if node is sp.pi else arb.const_e())
    if node.is_Add:
        return reduce(_plus, parts)
    if node.is_Mul:
        return reduce(_times, parts)
    if node.is_Pow:
        return _power(parts[0], int(node.exp)) if node.exp.is_Integer else _real_power(*parts)
    if isinstance(node, larger | smaller):
        choose = max if isinstance(node, larger) else min
        return choose(parts[0][0], parts[1][0]), choose(parts[0][1], parts[1][1])
    if isinstance(node, PartialSum):
        return _partial_sum(node, *parts)
    if node.func in _UNARY:
        return _UNARY[node.func](parts[0])
    raise Rejected(f"{node} has no enclosure")


def _plus(a: Interval, b: Interval) -> Interval:
    return hull(a[0] + b[0])[0], hull(a[1] + b[1])[1]


def _partial_sum(node: PartialSum, last: Interval, *parameters: Interval) -> Interval:
    end = last[0].unique_fmpz() if last[0] == last[1] else None
    if end is None or end - node.first >= MAX_ADDED:
        return EVERYTHING
    known = dict(zip(node.slots, parameters, strict=True))
    places = range(node.first, int(end) + 1)
    terms = (_enclose(node.summand, {**known, node.index: hull(arb(t))}) for t in places)
    return reduce(_plus, terms, (ZERO, ZERO))


def _times(a: Interval, b: Interval) -> Interval:
    # An infinite endpoint is never attained, so it vanishes against an exact zero.
    return hull(*(ZERO if x.is_zero() or y.is_zero() else x * y for x in a for y in b))


def _power(a: Interval, exponent: int) -> Interval:
    lo, hi = _magnitude(a) if exponent % 2 == 0 else a
    if exponent < 0:
        lo, hi = _power((lo, hi), -exponent)
        if not ((lo >= 0 and hi > 0) or (lo < 0 and hi <= 0)):
            return EVERYTHING
        pole = INFINITY if hi > 0 else -INFINITY
        return hull(*(pole if x.is_zero() else 1 / x if x.is_finite() else ZERO for x in (lo, hi)))
    return hull(*(x**exponent if x.is_finite() else x for x in (lo, hi)))


def _real_power(base: Interval, exponent: Interval) -> Interval:
    """A negative base has a power only where the exponent is whole, and then of either sign."""
    never_whole = hull(exponent[1].floor())[1] < exponent[0]
    if base[0] < 0 and not never_whole:
        size = _real_power(_magnitude(base), exponent)[1]
        return hull(-size, size)
    if base[1] <= 0 < exponent[0]:
        return ZERO, ZERO
    return _exp(_times(_log(base), exponent))


def _magnitude(a: Interval) -> Interval:
    return max(ZERO, a[0], hull(-a[1])[0]), max(hull(-a[0])[1], a[1])


def _exp(a: Interval) -> Interval:
    return max(ZERO, hull(a[0].exp())[0]), hull(a[1].exp())[1]


def _log(a: Interval) -> Interval:
    if not a[1] > 0:
        return EVERYTHING
    return hull(a[0].log())[0] if a[0] > 0 else -INFINITY, hull(a[1].log())[1]


def _xlogx(a: Interval) -> Interval:
    ends = [x * x.log() if x > 0 else ZERO for x in a]
    bottom = 1 / arb.const_e()
    return hull(*ends) if a[1] < bottom or a[0] > bottom else hull(*ends, -bottom)


def _rounded(way: Callable[[arb], arb], a: Interval) -> Interval:
    return hull(*(way(x) if x.is_finite() else x for x in a))


_UNARY: dict[Any, Callable[[Interval], Interval]] = {
    sp.exp: _exp, sp.log: _log, magnitude: _magnitude, xlogx: _xlogx,
    sp.floor: partial(_rounded, arb.floor), sp.ceiling: partial(_rounded, arb.ceil),
}  # fmt: skip
