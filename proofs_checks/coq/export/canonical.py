"""Each term as a quotient of polynomials in a few basic terms, with a Coq proof that it is one.

Logarithms and roots of products, and exponentials of sums, are taken apart as far as the known
signs allow. Coq's `field` then decides an identity.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple, Protocol

import sympy as sp
from flint import fmpq

from proofs_checks.coq.export.quotients import Field, Quotient, Root, constant
from proofs_checks.coq.export.scripts import Fact, Script, product_of, whole_number
from proofs_checks.coq.export.terms import ARITHMETIC, KINKS, ONE, ZERO, Term, number
from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.kernel.intervals import precision

MAX_POWER, MAX_ROOT = 64, 12


class Signs(Protocol):
    """What is known in a block of the proof."""

    def under(self, atom: Term) -> AbstractContextManager[None]:
        """Only shallower facts may decide the form of a term, so that none rests on itself."""

    def known(self, term: Term, strict: bool) -> Fact | None: ...

    def glance(self, term: Term, strict: bool) -> Fact | None:
        """As `known`, with little effort."""

    def nonzero(self, factor: Term) -> str: ...


class Finer(Exception):
    """A fraction of an exponent has turned up, and must be the basic one from the start."""


class Exponential(NamedTuple):
    """exp(exponent) = value."""

    exponent: Term
    value: Term
    proof: str

    def power(self, n: int) -> "Exponential":
        a, value, proof = self
        a, proof = (a, proof) if n > 0 else (-a, f"(e_neg {proof})")
        if abs(n) > 1:
            a, proof = number(abs(n)) * a, f"(e_times {abs(n)} {proof})"
        return Exponential(a, value**n, proof)

    def times(self, other: "Exponential") -> "Exponential":
        proof = f"(e_add {self.proof} {other.proof})"
        return Exponential(self.exponent + other.exponent, self.value * other.value, proof)


def _joined(parts: list[Exponential]) -> Exponential:
    return reduce(Exponential.times, parts) if parts else Exponential(ZERO, ONE, "exp_0")


def _itself(atom: Term) -> Exponential:
    return Exponential(atom.parts[0], atom, f"(eq_refl {atom})")


def _summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op in ("+", "-", "neg"):
        yield from (x for part in term.parts[:-1] for x in _summands(part, sign))
        yield from _summands(term.parts[-1], sign if term.op == "+" else -sign)
    else:
        yield sign, term


def _primes(value: fmpq) -> list[tuple[Fact, int]]:
    size = sp.Rational(abs(int(value.p)), int(value.q))
    small = size.p * size.q < 2**128
    powers = sp.factorrat(size, limit=1_000) if small else {size.p: 1, size.q: -1}
    return [(whole_number(int(p)), int(n)) for p, n in powers.items() if p != 1]


@dataclass
class Forms:
    """`divisors` says, for each basic exponent, which fraction of it has its own unknown."""

    script: Script
    signs: Signs
    divisors: dict[Term, int]
    ring: Field = field(default_factory=Field)
    forms: dict[Term, Quotient] = field(default_factory=dict)
    rewrites: dict[Term, str] = field(default_factory=dict)
    nonzero: dict[Term, str] = field(default_factory=dict)
    # For each basic logarithm or root, the sign of its argument.
    arguments: dict[Term, Fact] = field(default_factory=dict)
    undecided: bool = False

    def of(self, term: Term) -> Quotient:
        if term not in self.forms:
            with nullcontext() if term.op in ARITHMETIC else self.signs.under(term):
                self.forms[term] = self._form(term)
        return self.forms[term]

    def equal(self, a: Term, b: Term) -> str:
        """A tactic that proves a = b."""
        if a == b:
            return "reflexivity"
        if self.of(a - b).top != 0:
            raise Untranslatable("two forms of a formula could not be shown equal")
        atoms = sorted(set(self._atoms(a - b)), key=lambda atom: (-len(atom.text), atom.text))
        below = dict.fromkeys(factor for atom in atoms for factor in self.of(atom).bottom)
        tops = [self.of(atom).top for atom in atoms] + [self.ring.factors[x] for x in below]
        used = {n for p in tops for n in self.ring.used_in(p)}
        for n in sorted(self.ring.roots, reverse=True):
            used.update(self.ring.used_in(self.ring.roots[n].value) * (n in used))
        roots = " ".join(root.proof for n, root in self.ring.roots.items() if n in used)
        steps = [f"use {self.rewrites[atom]}" for atom in atoms if atom in self.rewrites]
        steps.append(f"field [{roots}]" if roots else "field")
        steps += ["repeat split"] * bool(below) + [f"apart {self.nonzero[x]}" for x in below]
        return "; ".join(steps)

    def _atoms(self, term: Term) -> Iterator[Term]:
        if term.op in ARITHMETIC:
            yield from (atom for part in term.parts for atom in self._atoms(part))
        elif not term.is_reciprocal:
            yield term

    def _form(self, term: Term) -> Quotient:
        if not term.parts:
            return constant(term.label) if term.op == "number" else self.ring.unknown(term)
        if term.op in KINKS:
            return self._kink(term)
        if term.op == "exp":
            return self._exp(term)
        a, b = self.of(term.parts[0]), self.of(term.parts[-1])
        if term.op in ("+", "-"):
            return self.ring.add(a, b, 1 if term.op == "+" else -1)
        if term.op in ("*", "neg"):
            return self.ring.multiply(a, b if term.op == "*" else constant(-1))
        if term.op == "^":
            return reduce(self.ring.multiply, [a] * term.label, constant(1))
        rules = {"inv": self._inverse, "ln": self._ln, "sqrt": self._sqrt, "power": self._power}
        return rules.get(term.op, self._rounded)(term, a)

    def _rewritten(
        self, atom: Term, form: Quotient, lemma: str, *sides: tuple[Term, Term]
    ) -> Quotient:
        """The lemma leaves the equations `sides`."""
        if (result := self.ring.term(form)) != atom:
            tactics = " | ".join(self.equal(*pair) for pair in sides)
            proof = f"apply {lemma}; [{tactics}]." if sides else f"exact {lemma}."
            self.rewrites[atom] = self.script.have(f"{atom.text} = {result.text}", proof)
        return form

    def _basic(self, atom: Term) -> Quotient:
        if atom in self.rewrites:
            raise Untranslatable("a term has two forms")
        return self.forms.setdefault(atom, self.ring.unknown(atom))

    def _opaque(self, atom: Term) -> Quotient:
        self.undecided = True
        plain = [self.ring.term(self.of(part)) for part in atom.parts]
        lemma = f"(f_equal{'2' * (len(plain) == 2)} {atom.op})"
        sides = zip(atom.parts, plain, strict=True)
        return self._rewritten(atom, self._basic(Term(atom.op, *plain)), lemma, *sides)

    def _root(self, atom: Term, degree: int, value: Term, proof: str) -> None:
        self._basic(atom)
        if not (form := self.of(value)).bottom:
            claim = f"{(atom**degree).text} = {value.text}"
            root = Root(degree, form.top, self.script.have(claim, f"exact {proof}."))
            self.ring.roots[self.ring.unknowns.index(atom)] = root

    def _inverse(self, atom: Term, u: Quotient) -> Quotient:
        if u.top == 0:
            raise Untranslatable("a denominator vanishes")
        content, powers = self.ring.factored(Quotient(u.top, Counter()))
        for factor in powers:
            if factor not in self.nonzero:
                self.nonzero[factor] = self.signs.nonzero(factor)
        form = self.ring.lowest(self.ring.expanded(u.bottom) / content, Counter(powers))
        if atom.is_reciprocal:
            return form
        self.forms[atom] = form  # The result may hold this very term.
        result = self.ring.term(form)
        if atom in set(result.nodes()) and result != atom:
            raise Untranslatable("a term has two forms")
        return self._rewritten(atom, form, "inv_is", (atom.parts[0] * result, ONE))

    def _signed_factors(
        self, u: Quotient, strict: bool
    ) -> tuple[list[tuple[Fact, int]], list[tuple[Term, int]]] | None:
        """Factors of known sign, the rest taken together; and for a root, squares of no sign."""
        content, powers = self.ring.factored(u)
        signed, squares, rest, sign = _primes(content), [], [], 1 if content > 0 else -1
        for factor, n in powers.items():
            turned = self.ring.polynomial(-self.ring.factors[factor])
            if fact := self.signs.known(factor, strict or n < 0):
                signed.append((fact, n))
            elif fact := self.signs.known(turned, strict or n < 0):
                signed.append((fact, n))
                sign *= (-1) ** abs(n)
            elif n % 2 == 0 and n > 0 and not strict:
                squares.append((factor, n))
            else:
                rest.append(factor**n)
        self.undecided |= bool(rest or squares)
        if not rest:
            return (signed, squares) if sign > 0 else None
        together = self.ring.term(self.of(reduce(Term.__mul__, rest, number(sign))))
        fact = self.signs.known(together, strict)
        return None if fact is None else ([*signed, (fact, 1)], squares)

    def _ln(self, atom: Term, u: Quotient) -> Quotient:
        if u.top == 0 or (found := self._signed_factors(u, True)) is None:
            return self._opaque(atom)
        v, w, proof = _joined([self._as_exponential(x).power(n) for x, n in found[0]])
        form = self.of(v)
        sides = (w, atom.parts[0]), (v, self.ring.term(form))
        return self._rewritten(atom, form, f"(ln_is {v} {w} {proof})", *sides)

    def _as_exponential(self, fact: Fact) -> Exponential:
        x = fact.term
        if x.op == "exp":
            return _itself(x)
        if x.op == "sqrt" and (inner := self.signs.known(x.parts[0], True)):
            return Exponential(
                number(2) ** -1 * Term("ln", inner.term), x, f"(e_half {inner.proof})"
            )
        self._basic(logarithm := Term("ln", x))
        self.arguments[logarithm] = fact
        return Exponential(logarithm, x, f"(e_ln {fact.proof})")

    def _sqrt(self, atom: Term, u: Quotient) -> Quotient:
        if u.top == 0:
            return self._rewritten(
                atom, u, "(sqrt_is 0 (Rle_refl 0))", (ZERO * ZERO, atom.parts[0]), (ZERO, ZERO)
            )
        if (found := self._signed_factors(u, False)) is None:
            return self._opaque(atom)
        parts = [
            fact ** (n // 2) if n % 2 == 0 else self._square_root(fact) ** n for fact, n in found[0]
        ]
        parts += [Fact(Term("Rabs", x), False, f"(Rabs_pos {x})") ** (n // 2) for x, n in found[1]]
        w = product_of(parts)
        form = self.of(w.term)
        sides = (w.term * w.term, atom.parts[0]), (w.term, self.ring.term(form))
        return self._rewritten(atom, form, f"(sqrt_is {w.term} {w.weak})", *sides)

    def _square_root(self, fact: Fact) -> Fact:
        x = fact.term
        if x.op == "exp":
            half = number(1, 2) * x.parts[0]
            return Fact(Term("exp", half), True, f"(exp_pos {half})")
        root = Term("sqrt", x)
        self._root(root, 2, x, f"(sqrt_2 {fact.weak})")
        self.arguments[root] = fact
        proof = f"(sqrt_lt_R0 _ {fact.proof})" if fact.strict else f"(sqrt_pos {x})"
        return Fact(root, fact.strict, proof)

    def _exp(self, atom: Term) -> Quotient:
        shares: dict[Term, fmpq] = {}
        for sign, summand in _summands(atom.parts[0]):
            top, bottom = self.of(summand)
            whole, rest = divmod(top, self.ring.expanded(bottom))
            for part, below in ((whole, Counter[Term]()), (rest, bottom)):
                for c, monomial in self.ring.monomials(part):
                    direction = self.ring.term(self.ring.lowest(monomial, below))
                    shares[direction] = shares.get(direction, 0) + sign * c
        v, w, proof = _joined([self._exp_of(c, x) for x, c in shares.items() if c != 0])
        form = self.of(w)
        sides = (atom.parts[0], v), (w, self.ring.term(form))
        return self._rewritten(atom, form, f"(exp_is {v} {w} {proof})", *sides)

    def _exp_of(self, c: fmpq, x: Term) -> Exponential:
        p, q = int(c.p), int(c.q)
        if abs(p) <= MAX_POWER and q <= MAX_ROOT and x.op == "ln" and x in self.arguments:
            fact, share = self.arguments[x], number(q) ** -1 * x
            if q == 1:
                return Exponential(x, fact.term, f"(e_ln {fact.proof})").power(p)
            if q == 2:
                return Exponential(share, Term("sqrt", fact.term), f"(e_half {fact.proof})").power(
                    p
                )
            self._root(Term("exp", share), q, fact.term, f"(e_root {q} {fact.proof})")
            return _itself(Term("exp", share)).power(p)
        divisor = self.divisors.get(x, 1)
        if (finer := math.lcm(divisor, q)) != divisor and finer <= MAX_ROOT:
            self.divisors[x] = finer
            raise Finer
        times = c * divisor
        n = int(times.p) if times.q == 1 and abs(times) <= MAX_POWER else 1 if c > 0 else -1
        basic = Term("exp", self.ring.term(self.ring.multiply(constant(c / n), self.of(x))))
        self._basic(basic)
        return _itself(basic).power(n)

    def _kink(self, atom: Term) -> Quotient:
        test, *values = atom.cases()
        for side, wanted, value in zip(("above", "below"), (test, -test), values, strict=True):
            if fact := self.signs.known(wanted, False):
                form, lemma = self.of(value), f"({atom.op[1:]}_{side} {fact.weak})"
                return self._rewritten(atom, form, lemma, (value, self.ring.term(form)))
        if atom.op != "Rabs":
            return self._opaque(atom)
        self.undecided, turned = True, self.of(test).top.leading_coefficient() < 0
        source = -test if turned else test
        inner = self.ring.term(self.of(source))
        basic = Term("Rabs", inner)
        self._root(basic, 2, inner**2, f"(pow2_abs {inner})")
        lemma = "abs_turned" if turned else "(f_equal Rabs)"
        return self._rewritten(atom, self.of(basic), lemma, (source, inner))

    def _power(self, atom: Term, base: Quotient) -> Quotient:
        x, y = atom.parts
        if base.top == 0:
            return self._rewritten(atom, base, "power_zero", (x, ZERO))
        if (fact := self.signs.known(x, True)) is None:
            raise Untranslatable("a root other than √ has a translation only for a positive base")
        form = self.of(value := Term("exp", y * Term("ln", x)))
        return self._rewritten(
            atom, form, f"(power_above {fact.proof})", (value, self.ring.term(form))
        )

    def _rounded(self, atom: Term, u: Quotient) -> Quotient:
        x = atom.parts[0]
        if x.variables:
            return self._opaque(atom)
        with precision(512):
            middle = self.ring.term(u).ball().mid()
            nearest = int((middle + 0.5).floor().unique_fmpz() or 0)
        for k in (nearest, nearest - 1, nearest + 1):
            gap = x - number(k) if atom.op == "floor" else number(k) - x
            low, high = self.signs.known(gap, False), self.signs.known(ONE - gap, True)
            if low and high:
                lemma = f"({atom.op}_is ({k}) {low.weak} {high.proof})"
                return self._rewritten(atom, constant(k), lemma)
        raise Untranslatable("a floor could not be found")
