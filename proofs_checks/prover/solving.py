"""Guesses at where a formula is zero. The kernel never relies on them."""

import functools
from collections.abc import Iterator

import sympy as sp

from proofs_checks.kernel.algebra import factored
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Condition, Goal


def linear_parts(g: sp.Expr, atom: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    """The a and b, both free of the atom, for which g is a·atom + b."""
    unknown = sp.Dummy()
    hidden = g.xreplace({atom: unknown})
    slope = hidden.diff(unknown)
    if slope == 0 or slope.has(unknown):
        return None
    rest = hidden.xreplace({unknown: sp.S.Zero})
    return None if rest.has(sp.nan, sp.zoo) else (slope, rest)


def linear_root(g: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    parts = linear_parts(g, x) if g.is_polynomial(x) else None
    return None if parts is None else -parts[1] / parts[0]


def _inverses(side: sp.Expr, value: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    if side == x:
        yield value
    elif side.is_Add or side.is_Mul:
        free, bound = side.as_independent(x, as_Add=side.is_Add)
        if bound != side:
            yield from _inverses(bound, value - free if side.is_Add else value / free, x)
        elif side.is_Add:
            yield from _by_one_atom(side - value, x)
    elif side.func is value.func is sp.exp:  # SymPy keeps ln(exp(y)), not knowing that y is real
        yield from _inverses(side.args[0], value.args[0], x)
    elif side.func in (sp.exp, sp.log):
        yield from _inverses(side.args[0], (sp.log if side.func is sp.exp else sp.exp)(value), x)
    elif side.is_Pow and side.exp.is_Rational:
        for sign in (1, -1) if side.exp.is_even else (1,):
            yield from _inverses(side.base, sign * value ** (1 / side.exp), x)


def _by_one_atom(g: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    """Where x enters through one term, or through two logarithms with opposite signs."""
    parts = sp.collect(g, [x, *(a for a in g.atoms(sp.exp, sp.log) if a.has(x))], evaluate=False)
    rest = parts.pop(sp.S.One, sp.S.Zero)
    if any(part.has(x) for part in (rest, *parts.values())):
        return
    terms = list(parts.items())
    if len(terms) == 1:
        yield from _inverses(terms[0][0], -rest / terms[0][1], x)
    elif len(terms) == 2 and all(atom.func is sp.log for atom, _ in terms):
        (first, a), (second, b) = terms
        root = linear_root(first.args[0] - second.args[0] * sp.exp(-rest / a), x)
        yield from [root] if a == -b and root is not None else []


@functools.lru_cache(maxsize=4096)
def zeros(g: sp.Expr, x: sp.Symbol) -> tuple[sp.Expr, ...]:
    try:
        factors = [base for base, power in factored(g)[1] if power > 0 and base.has(x)]
    except Rejected:
        return ()
    found = (root for base in factors for root in _inverses(base, sp.S.Zero, x))
    return tuple(dict.fromkeys(r for r in found if not r.has(x, sp.I, sp.nan, sp.zoo, sp.oo)))


def pinned(goal: Goal) -> dict[sp.Symbol, sp.Expr]:
    """Variables that an equation among the conditions fixes, as formulas in the others."""
    return _pinned(goal.given, tuple(goal.box))


@functools.lru_cache(maxsize=512)
def _pinned(given: tuple[Condition, ...], order: tuple[sp.Symbol, ...]) -> dict[sp.Symbol, sp.Expr]:
    found: dict[sp.Symbol, sp.Expr] = {}
    for g in (g for g, _ in given if Condition(-g) in given):
        roots = ((x, linear_root(g.xreplace(found), x)) for x in reversed(order))
        for x, root in [pair for pair in roots if pair[1] is not None][:1]:
            found = {y: formula.xreplace({x: root}) for y, formula in found.items()} | {x: root}
    return found
