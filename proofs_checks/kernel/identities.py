"""Identities: found by SymPy, and tested again in ball arithmetic."""

import random

import sympy as sp

from proofs_checks.kernel.algebra import KnownPositive, guards, is_zero
from proofs_checks.kernel.evident import sort_of
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.intervals import Box, enclose, precision
from proofs_checks.kernel.normal import normal
from proofs_checks.kernel.piecewise import Cased
from proofs_checks.kernel.rewriting import linearize
from proofs_checks.kernel.terms import Aggregate, Family, table
from theory.functions import expand_named

POINTS, ATTEMPTS = 4, 400


def check_identity(difference: sp.Expr, known_positive: KnownPositive, rng: random.Random) -> None:
    """Rejected unless the difference is 0. Sums and families count as independent unknowns."""
    hidden: dict[sp.Expr, sp.Dummy] = {}

    def hide(node: sp.Expr) -> sp.Expr:
        if isinstance(node, Aggregate | Family | Cased | table | sp.floor | sp.ceiling):
            return hidden.setdefault(node, sp.Dummy())
        return node.func(*map(hide, node.args)) if node.args else node

    plain = normal(hide(normal(linearize(expand_named(difference)))))
    shown = {dummy: node for node, dummy in hidden.items()}
    if not is_zero(plain, lambda base: known_positive(base.xreplace(shown))):
        raise Rejected("the two sides do not simplify to the same expression")
    tested = 0
    for _ in range(ATTEMPTS):
        box = {x: (v, v) for x in sorted(plain.free_symbols, key=str) for v in [_draw(x, rng)]}
        with precision(256):
            if not _defined(plain, box):
                continue
            lo, hi = enclose(plain, box)
        if lo > 0 or hi < 0:
            raise Rejected(f"the two sides differ at {box}")
        tested += bool(hi - lo < 1e-30)
        if tested == POINTS:
            return
    raise Rejected("no points were found at which to test the identity")


def _draw(x: sp.Symbol, rng: random.Random) -> sp.Rational:
    if sort_of(x) == "count":
        return sp.Integer(rng.randint(1, 9))
    sign = 1 if sort_of(x) == "positive" else rng.choice([1, 1, 1, -1])
    return sign * rng.choice([1, 1, 1, 5, 50]) * sp.Rational(rng.randint(1, 10**6), 10**6 + 3)


def _defined(expression: sp.Expr, box: Box) -> bool:
    enclosures = ((enclose(guard, box), op) for guard, op in guards(expression))
    return all(lo > 0 or (op == "!=" and hi < 0) for (lo, hi), op in enclosures)
