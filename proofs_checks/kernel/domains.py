"""Where an expression is defined.

Readers differ at the margins, over kl(0, q), 0·ln 0 or (−8)^(1/3). So there are two notions, and
each errs on the safe side. To *use* a term, a step must show its `domain`, on which all readings
agree. From a hypothesis it learns only what is `implied` under every reading.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import sympy as sp

from proofs_checks.kernel import arithmetic
from proofs_checks.kernel.algebra import guards, own_guards
from proofs_checks.kernel.evident import above_zero, is_whole
from proofs_checks.kernel.piecewise import Indicator
from proofs_checks.kernel.rewriting import unfold
from proofs_checks.kernel.statements import Relation
from proofs_checks.kernel.terms import Abbreviation, table
from theory.functions import NamedFunction, entropy, expand_named, kl

Terms = frozenset[sp.Expr]


def domain(expressions: Iterable[sp.Expr], granted: Terms = frozenset()) -> list[Relation]:
    """The conditions under which the expressions are defined, inner ones first.

    Terms that are `granted`, since a hypothesis holds them, add no condition.
    """
    nodes = (node for part in expressions for node in _terms(part, granted))
    return list(dict.fromkeys(condition for node in nodes for condition in _own_domain(node)))


def _terms(node: sp.Expr, granted: Terms) -> Iterator[sp.Expr]:
    """Node by node as written, since unfolding lets terms cancel: kl(x, x) becomes 0."""
    unfold(node)
    if node in granted:
        return
    parts = _parts(node)
    for product in (term for term in granted if node.is_Mul and term.is_Mul):
        factors = {factor for factor in product.args if not factor.is_Rational}
        if factors <= set(node.args):
            parts = tuple(part for part in parts if part not in factors)
    for part in parts:
        yield from _terms(part, granted)
    yield node


def _parts(node: sp.Expr) -> tuple[sp.Expr, ...]:
    return (node.body,) if type(node) is Abbreviation else node.args


@lru_cache(maxsize=65536)
def _own_domain(node: sp.Expr) -> tuple[Relation, ...]:
    own: Iterable[tuple[sp.Expr, str]] = ()
    if isinstance(node, NamedFunction):
        slots = {sp.Dummy(): unfold(argument) for argument in node.args}
        generic = guards(node.definition(*slots))
        own = [(g.xreplace(slots), op) for g, op in generic if not above_zero(g)]
    elif node.is_Pow:
        own = own_guards(sp.Pow(*map(unfold, node.args), evaluate=False))
    elif node.func is sp.log:
        own = own_guards(node)
    return tuple(Relation(expand_named(unfold(g)), op, 0) for g, op in own)


def asserted_terms(expressions: Iterable[sp.Expr], known: Sequence[Relation]) -> list[sp.Expr]:
    """The terms that have a value if the expressions do, inner ones first."""
    terms: list[sp.Expr] = []
    for node in expressions:
        # Only one entry of a table need have a value.
        parts = node.args[:1] if isinstance(node, table) else _parts(node)
        needed = [part for part in parts if not (node.is_Mul and _excused(part, node, known))]
        terms += [*asserted_terms(needed, known), node]
    return list(dict.fromkeys(terms))


def _excused(factor: sp.Expr, product: sp.Expr, known: Sequence[Relation]) -> bool:
    """By convention 1{x > 0}·f(x) and p·ln q are 0 where the first factor is."""
    rest = sp.Mul(*(unfold(other) for other in product.args if other != factor))
    if rest.is_Rational or not (rest.has(Indicator) or unfold(factor).has(sp.log)):
        return False
    vanishes = [Relation(rest, "=", 0)]
    return not all(arithmetic.follows(needed, vanishes, known) for needed in domain([factor]))


def implied(terms: Iterable[sp.Expr]) -> list[Relation]:
    """What follows, under every reading, from these very terms having values."""
    conditions: list[Relation] = []
    for node in terms:
        if isinstance(node, kl | entropy):
            conditions += [Relation(g.lhs, ">=", 0) for g in _own_domain(node)]
        elif not node.is_Pow or unfold(node.exp).is_Rational:
            conditions += _own_domain(node)
    return list(dict.fromkeys(conditions))


def doubtful_bases(expressions: Iterable[sp.Expr]) -> list[sp.Expr]:
    """Until these are known not to be negative, the expressions cannot be handled at all.

    A reader takes (−8)^(1/3) for −2, and SymPy rewrites it as if it were complex.
    """
    nodes = (node for part in expressions for node in _terms(part, frozenset()))
    return [unfold(node.base) for node in nodes if _is_doubtful(node)]


def _is_doubtful(node: sp.Expr) -> bool:
    """Any power but a whole one and an even root, which have one reading."""
    if not node.is_Pow:
        return False
    exponent = unfold(node.exp)
    return not (is_whole(exponent) or (exponent.is_Rational and exponent.q % 2 == 0))
