"""Exact algebra on real expressions, valid at every point where they are defined."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import sympy as sp

from proofs_checks.kernel.evident import above_zero, at_least_zero, is_even, is_whole
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.intervals import enclose, precision
from proofs_checks.kernel.normal import normal
from proofs_checks.kernel.piecewise import Cased, magnitude, xlogx

MAX_TERMS = 5_000
KnownPositive = Callable[[sp.Expr], bool]


def guards(expression: sp.Expr) -> Iterator[tuple[sp.Expr, str]]:
    """What must hold for the expression to be defined: pairs (g, op) for g op 0, inner first."""
    for node in sp.postorder_traversal(expression):
        yield from own_guards(node)


def own_guards(node: sp.Expr) -> Iterator[tuple[sp.Expr, str]]:
    if node.func is sp.log:
        yield node.args[0], ">"
    elif node.func is xlogx:
        yield node.args[0], ">="
    elif node.is_Pow and is_whole(node.exp):
        if not at_least_zero(node.exp):
            yield node.base, "!="
    elif node.is_Pow:
        yield node.base, ">=" if node.exp.is_number and above_zero(node.exp) else ">"


def even_powers_of_magnitudes(expression: sp.Expr) -> sp.Expr:
    """Write x^(2n) as |x|^(2n), since a power that varies is handled only for a positive base."""
    return expression.replace(
        lambda node: node.is_Pow and is_even(node.exp) and node.exp.free_symbols,
        lambda node: node if above_zero(node.base) else magnitude(node.base) ** node.exp,
    )


def expanded_size(node: sp.Expr) -> int:
    """A cheap estimate of the terms in an expansion. It only limits the time spent."""
    sizes = [expanded_size(argument) for argument in node.args]
    if node.is_Pow and node.exp.is_Integer:
        power = min(abs(int(node.exp)), MAX_TERMS)
        size = max(math.comb(sizes[0] + power - 1, power), power // 20)
    elif node.is_Add or node.is_Mul:
        size = sum(sizes) if node.is_Add else math.prod(sizes)
    else:
        size = MAX_TERMS + 1 if max(sizes, default=0) > MAX_TERMS else 1
    return min(size, MAX_TERMS + 1)


def as_fraction(expression: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    parts = sp.together(expression).as_numer_denom()
    if max(map(expanded_size, parts)) > MAX_TERMS:
        raise Rejected("the expression is too large to expand")
    return parts


@lru_cache(maxsize=4096)
def factored(expression: sp.Expr) -> tuple[sp.Rational, tuple[tuple[sp.Expr, int], ...]]:
    """A rational constant, and factors with whole powers, whose product is the expression."""
    hidden: dict[sp.Expr, sp.Dummy] = {}
    exponents = [term for node in expression.atoms(sp.exp) for term in _terms(node.exp)]

    def stand_in(node: sp.Expr) -> sp.Dummy:
        return hidden.setdefault(node, sp.Dummy(f"a{len(hidden):04}"))

    def exponential(coefficient: sp.Rational, rest: sp.Expr) -> sp.Expr:
        root = math.lcm(coefficient.q, *(c.q for c, other in exponents if other == rest))
        if abs(coefficient * root) > 64:
            return stand_in(sp.exp(coefficient * rest))
        return stand_in(sp.exp(rest / root)) ** (coefficient * root)

    def hide(node: sp.Expr) -> sp.Expr:
        if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer):
            return node.func(*map(hide, node.args))
        if node.func is sp.exp or node is sp.E:
            return sp.Mul(*(exponential(*term) for term in _terms(node.as_base_exp()[1])))
        return node if node.is_Rational else stand_in(node)

    top: Any
    bottom: Any
    top, bottom = (
        (part, []) if part.is_Rational else sp.factor_list(sp.Poly(part, *hidden.values()))
        for part in as_fraction(hide(expression))
    )
    if bottom[0] == 0:
        raise Rejected("a denominator vanishes")
    shown = {dummy: node for node, dummy in hidden.items()}
    factors = [*top[1], *((base, -power) for base, power in bottom[1])]
    return top[0] / bottom[0], tuple((p.as_expr().xreplace(shown), int(n)) for p, n in factors)


def _terms(exponent: sp.Expr) -> list[tuple[sp.Rational, sp.Expr]]:
    small = expanded_size(exponent) <= MAX_TERMS
    total = sp.expand_mul(exponent, deep=False) if small else exponent
    return [term.as_coeff_Mul() for term in sp.Add.make_args(total)]


def split_logs(expression: sp.Expr, known_positive: KnownPositive) -> sp.Expr:
    """Write each logarithm as a sum over those factors of its argument whose sign is known."""

    def split(argument: sp.Expr) -> sp.Expr:
        constant, factors = factored(argument)
        if constant == 0:
            raise Rejected("a logarithm of zero")
        small = abs(constant.p) * constant.q < 2**256
        primes = sp.factorrat(abs(constant), limit=10_000) if small else {abs(constant): 1}
        total = sp.Add(*(power * sp.log(prime) for prime, power in primes.items()))
        for base, power in factors:
            if base.func is sp.exp:
                total += power * base.exp
            elif base.is_Pow and known_positive(base.base):
                total += power * base.exp * split(base.base)
            elif known_positive(base) or known_positive(-base):
                total += power * sp.log(base if known_positive(base) else -base)
            else:
                return sp.log(argument)
        return total

    return normal(expression.replace(sp.log, split))


def is_zero(expression: sp.Expr, known_positive: KnownPositive) -> bool:
    """Whether the expression simplifies to 0. False means only that it did not."""
    if expression.is_Rational:
        return bool(expression == 0)
    expression = expression.replace(
        xlogx, lambda g: g * sp.log(g) if known_positive(g) else xlogx(g)
    )
    expression = expression.replace(
        lambda node: node.is_Pow and not node.exp.is_Rational and known_positive(node.base),
        lambda node: sp.exp(node.exp * sp.log(node.base)),
    )
    powers = split_logs(normal(expression), known_positive).replace(
        sp.exp, lambda exponent: sp.Mul(*(sp.exp(c * rest) for c, rest in _terms(exponent)))
    )
    return any(
        sp.expand(as_fraction(form)[0], log=False) == 0
        for form in map(normal, (powers, _roots_in_lowest_terms(powers)))
    )


def _roots_in_lowest_terms(expression: sp.Expr) -> sp.Expr:
    return expression.replace(
        lambda node: node.is_Pow and node.exp.is_Rational and not node.exp.is_Integer,
        lambda node: sp.Pow(sp.Mul(*_as_product(node.base)), node.exp),
    )


def _as_product(expression: sp.Expr) -> list[sp.Expr]:
    constant, factors = factored(expression)
    return [constant, *(base**power for base, power in factors)]


@lru_cache(maxsize=65536)
def sign_of(constant: sp.Expr) -> int:
    """The sign of an expression without variables. Rejected if it is undefined or undecided."""
    constant = _cases_taken(normal(constant))
    if constant.is_Rational:
        return (constant.p > 0) - (constant.p < 0)
    for guard, op in guards(constant):
        if not satisfies(sign_of(guard), op):
            raise Rejected(f"{constant} is undefined")
    for bits in (128, 2048, 16384):
        with precision(bits):
            lo, hi = enclose(constant, {})
        if lo > 0 or hi < 0:
            return 1 if lo > 0 else -1
    if lo.is_finite() and hi.is_finite() and is_zero(constant, lambda g: sign_of(g) > 0):
        return 0
    raise Rejected(f"the sign of {constant} could not be decided")


def _cases_taken(node: sp.Expr) -> sp.Expr:
    if isinstance(node, Cased):
        test, above, below = node.cases()
        return _cases_taken(normal(above if sign_of(test) > 0 else below))
    return normal(node.func(*map(_cases_taken, node.args))) if node.has(Cased) else node


def satisfies(sign: int, op: str) -> bool:
    allowed = {">": (1,), ">=": (0, 1), "=": (0,), "<=": (-1, 0), "<": (-1,), "!=": (-1, 1)}
    return sign in allowed[op]
