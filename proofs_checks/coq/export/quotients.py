"""Quotients of polynomials whose unknowns are Coq terms: variables, and exp, ln and √ of others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from proofs_checks.coq.export.terms import Term, number, product
from proofs_checks.coq.toolchain import Untranslatable

MAX_UNKNOWNS, MAX_TERMS, MAX_DEGREE = 32, 3_000, 255
RING = fmpq_mpoly_ctx.get(("a", MAX_UNKNOWNS), "lex")
Polynomial = Any


class Quotient(NamedTuple):
    """The denominator is a product of powers of irreducible factors, named by their terms."""

    top: Polynomial
    bottom: Counter[Term]


class Root(NamedTuple):
    """An unknown to the power `degree` is `value`, by the Coq equation `proof`."""

    degree: int
    value: Polynomial
    proof: str


def constant(value: Any) -> Quotient:
    return Quotient(RING.constant(value), Counter())


@dataclass
class Field:
    unknowns: list[Term] = field(default_factory=list)
    roots: dict[int, Root] = field(default_factory=dict)
    factors: dict[Term, Polynomial] = field(default_factory=dict)

    def unknown(self, term: Term) -> Quotient:
        if term not in self.unknowns:
            if len(self.unknowns) == MAX_UNKNOWNS:
                raise Untranslatable("a formula has too many different parts")
            self.unknowns.append(term)
        return Quotient(RING.gen(self.unknowns.index(term)), Counter())

    def used_in(self, p: Polynomial) -> list[int]:
        return [n for n, degree in enumerate(p.degrees()[: len(self.unknowns)]) if degree > 0]

    def reduced(self, p: Polynomial) -> Polynomial:
        """With each root to less than its degree."""
        for n, (degree, value, _) in sorted(self.roots.items(), reverse=True):
            while p.degrees()[n] >= degree:
                high, low = divmod(p, RING.gen(n) ** degree)
                p = high * value + low
        if len(p) > MAX_TERMS or p.total_degree() > MAX_DEGREE:
            raise Untranslatable("a formula is too large to expand")
        return p

    def in_roots(self, p: Polynomial) -> Polynomial:
        """With the square of √(x + c) for x + c, which may let it be factored."""
        for n, (degree, value, _) in self.roots.items():
            inside = self.used_in(value)
            if n in self.used_in(p) and value.total_degree() == 1:
                x, slope = RING.gen(inside[0]), value.derivative(inside[0])
                values = list(RING.gens())
                values[inside[0]] = (
                    x + (RING.gen(n) ** degree - value) / slope.leading_coefficient()
                )
                p = p.compose(*values)
        return p

    def expanded(self, powers: Counter[Term]) -> Polynomial:
        p = RING.constant(1)
        for factor, n in powers.items():
            p *= self.factors[factor] ** n
        return p

    def lowest(self, top: Polynomial, bottom: Counter[Term]) -> Quotient:
        bottom = Counter(bottom)
        for form in (lambda p: p, self.reduced):
            top = form(top)
            for factor in bottom:
                while bottom[factor] and (parts := divmod(top, self.factors[factor]))[1] == 0:
                    top, bottom[factor] = parts[0], bottom[factor] - 1
        return Quotient(self.reduced(top), +bottom)

    def add(self, a: Quotient, b: Quotient, sign: int = 1) -> Quotient:
        bottom = a.bottom | b.bottom
        first, second = (x.top * self.expanded(bottom - x.bottom) for x in (a, b))
        return self.lowest(first + sign * second, bottom)

    def multiply(self, a: Quotient, b: Quotient) -> Quotient:
        return self.lowest(a.top * b.top, a.bottom + b.bottom)

    def factored(self, q: Quotient) -> tuple[fmpq, dict[Term, int]]:
        """A number, and irreducible factors with their whole powers."""
        content, parts = q.top.factor()
        powers = {factor: -n for factor, n in q.bottom.items()}
        for p, n in parts:
            factor = self.polynomial(p)
            self.factors[factor], powers[factor] = p, powers.get(factor, 0) + int(n)
        return fmpq(content), powers

    def monomials(self, p: Polynomial) -> Iterator[tuple[fmpq, Polynomial]]:
        return ((c, RING.term(1, powers)) for powers, c in p.terms())

    def polynomial(self, p: Polynomial) -> Term:
        written: Term | None = None
        for powers, c in p.terms():
            factors = [x ** int(n) for x, n in zip(self.unknowns, powers, strict=False) if n]
            size = c if written is None else abs(c)
            if size == -1 and factors:
                term = -product(factors)
            else:
                term = product([number(size.p, size.q)] * (size != 1) + factors)
            written = term if written is None else written + term if c > 0 else written - term
        return written or number(0)

    def term(self, q: Quotient) -> Term:
        below = [factor**-n for factor, n in sorted(q.bottom.items(), key=lambda x: x[0].text)]
        return product([self.polynomial(q.top)] * (q.top != 1) + below)
