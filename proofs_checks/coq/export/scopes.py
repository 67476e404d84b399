"""What is known at one place in a Coq proof, and what follows from it by algebra.

Z3 gives no proof that Coq could check. So a consequence is found again here, as a sum of products
of known facts and the negated goal, which is positive and yet identically 0.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeVar

from proofs_checks.coq.export import analysis
from proofs_checks.coq.export.canonical import Finer, Forms
from proofs_checks.coq.export.combinations import vanishing
from proofs_checks.coq.export.products import Product, as_polynomials, as_they_stand
from proofs_checks.coq.export.scripts import Fact, Script, product_of, square, suffix, whole_number
from proofs_checks.coq.export.terms import ONE, ZERO, Term
from proofs_checks.coq.toolchain import Untranslatable

GLANCE, USUAL, THOROUGH = range(3)
MAX_PRODUCTS = {USUAL: 200, THOROUGH: 1_500}
MAX_PAIRED = 40
T = TypeVar("T")


@dataclass
class Scope:
    """`wholes` has the Coq proof for each variable that is whole."""

    script: Script = field(default_factory=Script)
    facts: list[Fact] = field(default_factory=list)
    wholes: dict[Term, str] = field(default_factory=dict)
    divisors: dict[Term, int] = field(default_factory=dict)
    _depth: float = math.inf

    def __post_init__(self) -> None:
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.forms = Forms(self.script, self, self.divisors)
        self._found: dict[Term, Fact] = {}
        self._missed: set[tuple] = set()

    def inner(self, facts: Iterable[Fact] | None = None) -> "Scope":
        kept = list(self.facts if facts is None else facts)
        return Scope(self.script.inner(), kept, dict(self.wholes), dict(self.divisors))

    def add(self, fact: Fact) -> Fact:
        if not any(x.term == fact.term and x.strict >= fact.strict for x in self.facts):
            self.facts.append(fact)
            self._missed.clear()
            if self.forms.undecided:
                self._start_afresh()
        return fact

    def _steadily(self, work: Callable[[], T]) -> T:
        while True:
            try:
                return work()
            except Finer:
                self._start_afresh()

    def attempt(
        self, term: Term, strict: bool, effort: int = USUAL, hints: Sequence[Fact] = ()
    ) -> Fact | None:
        with suppress(Untranslatable):
            return self._steadily(lambda: self._follows(term, strict, effort, hints))
        return None

    def need(self, term: Term, strict: bool, *hints: Fact) -> Fact:
        fact = self._steadily(lambda: self._follows(term, strict, THOROUGH, hints))
        if fact is None:
            raise Untranslatable("a step of algebra could not be retraced")
        return fact

    def apart_from_zero(self, term: Term) -> str:
        for side in (term, -term):
            if fact := self.attempt(side, True):
                return self.script.have(f"{term.text} <> 0", f"apart {fact.proof}.")
        fact = self.need(term**2, True)
        return self.script.have(
            f"{term.text} <> 0", f"apply (nonzero _ {term} {fact.proof}); ring."
        )

    @contextmanager
    def under(self, atom: Term) -> Iterator[None]:
        before, self._depth = self._depth, min(self._depth, atom.depth)
        try:
            yield
        finally:
            self._depth = before

    def known(self, term: Term, strict: bool) -> Fact | None:
        return self._follows(term, strict, USUAL)

    def glance(self, term: Term, strict: bool) -> Fact | None:
        return self._follows(term, strict, GLANCE)

    def nonzero(self, factor: Term) -> str:
        if (proof := self._nonzero(factor)) is None:
            raise Untranslatable("a denominator could not be kept from 0")
        return proof

    def _nonzero(self, factor: Term) -> str | None:
        claim = f"{factor.text} <> 0"
        if claim in self.script.asserted:
            return self.script.asserted[claim]
        for effort in (GLANCE, USUAL, THOROUGH):
            for side in (factor, -factor):
                if fact := self._by_form(side, True) or self._by_combination(side, True, effort):
                    return self.script.have(claim, f"apart {fact.proof}.")
            if effort == GLANCE and (proof := self._as_a_factor(factor)):
                return proof
        return None

    def _as_a_factor(self, factor: Term) -> str | None:
        """Of something that is known to be positive."""
        forms = self.forms
        for fact in (x for x in self._usable(self.facts) if x.strict):
            form = forms.of(fact.term)
            top, left = divmod(form.top, forms.ring.factors[factor])
            if left == 0:
                rest = forms.ring.term(form._replace(top=top))
                identity = forms.equal(factor * rest, fact.term)
                proof = f"apply (nonzero _ {rest} {fact.proof}); {identity}."
                return self.script.have(f"{factor.text} <> 0", proof)
        return None

    def _usable(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        for fact in (fact for fact in facts if fact.term.depth < self._depth):
            try:
                self.forms.of(fact.term)
            except Untranslatable:
                continue
            yield fact

    def _follows(
        self, term: Term, strict: bool, effort: int, hints: Sequence[Fact] = ()
    ) -> Fact | None:
        for fact in (*hints, *self.facts, *filter(None, [self._found.get(term)])):
            if fact.term == term and fact.strict >= strict:
                return fact
        found = self._by_form(term, strict) or self._by_combination(term, strict, GLANCE, hints)
        for level in range(USUAL, effort + 1):
            found = found or self._by_factors(term, strict, level)
            found = found or self._by_combination(term, strict, level, hints)
        return found

    def _by_form(self, term: Term, strict: bool) -> Fact | None:
        """As a sum of products of evidently positive things."""
        fact = self._evident(term)
        return fact if fact and fact.strict >= strict else None

    def _evident(self, term: Term) -> Fact | None:
        same = [fact for fact in (*self.facts, *analysis.signs_of(term)) if fact.term == term]
        if same or term.op not in ("+", "*", "^", "inv"):
            return max(same, key=lambda fact: fact.strict, default=None)
        a = self._evident(term.parts[0])
        if term.op == "inv":
            return a**-1 if a and a.strict else None
        if term.op == "^":
            return (
                a**term.label
                if a and term.label > 1
                else square(term.parts[0])
                if term.label == 2
                else None
            )
        b = a and self._evident(term.parts[1])
        return (a + b if term.op == "+" else a * b) if a and b else None

    def _by_factors(self, term: Term, strict: bool, effort: int) -> Fact | None:
        ring, form = self.forms.ring, self.forms.of(term)
        powers = ring.factored(form)[1]
        if ring.roots and sum(n for n in powers.values() if n > 0) == 1:
            powers = ring.factored(form._replace(top=ring.in_roots(form.top)))[1]
        if list(powers.values()) == [1] and not (strict and self._as_a_factor(*powers)):
            return None
        parts = []
        for factor, n in powers.items():
            if (fact := self._power_of(factor, n, strict or n < 0, effort)) is None:
                return None
            parts.append(fact)
        return self._by_combination(term, strict, GLANCE, [product_of(parts)])

    def _power_of(self, factor: Term, n: int, strict: bool, effort: int) -> Fact | None:
        """The n-th power of the factor or of its negative."""
        apart = (self.forms.nonzero.get(factor) or self._as_a_factor(factor)) if strict else None
        if n % 2 == 0 and (apart or not strict or (apart := self._nonzero(factor))):
            return square(factor, apart) ** (n // 2)
        for level, side in itertools.product(range(effort + 1), (factor, -factor)):
            if fact := self._by_combination(side, strict and not apart, level):
                weak_and_apart = Fact(
                    side,
                    True,
                    f"(strictly{'' if side is factor else '_below'} {fact.proof} {apart})",
                )
                return (weak_and_apart if apart and not fact.strict else fact) ** n
        return None

    def _by_combination(
        self, term: Term, strict: bool, effort: int, hints: Sequence[Fact] = ()
    ) -> Fact | None:
        if (known := self._found.get(term)) and known.strict >= strict:
            return known
        if (key := (term, strict, effort, self._depth, *hints)) in self._missed:
            return None
        self._missed.add(key)
        plain, denial = self.forms.ring.term(self.forms.of(term)), Fact(-term, not strict, "denial")
        if not plain.variables and (value := analysis.by_evaluation(self.script, plain)):
            hints = [*hints, value]
        for listed in self._tries(denial, effort, hints):
            weights = vanishing([x.coefficients for x in listed], [x.strict for x in listed])
            if weights is not None:
                self._found[term] = self._refuted(
                    denial, {listed[n].facts: w for n, w in weights.items()}
                )
                return self._found[term]
        return None

    def _refuted(self, denial: Fact, weights: dict[tuple[Fact, ...], int]) -> Fact:
        term, strict = denial.term.parts[0], not denial.strict
        used = [fact for facts in weights for fact in facts if fact is not denial]
        is_linear = all(len(facts) == 1 for facts in weights) and all(
            x.term.is_linear for x in (denial, *used)
        )
        if is_linear:
            given = " ".join(fact.proof for fact in used if fact.term != ONE)
            return self.script.fact(
                term, strict, f"{f'generalize {given}; ' * bool(given)}clear; lra."
            )
        parts = (product_of([whole_number(w)] * (w > 1) + [*facts]) for facts, w in weights.items())
        total = reduce(Fact.__add__, parts)
        proof = (
            f"apply suppose_{suffix(strict)}; intro denial.\n"
            f"apply (absurd_sum {total.term} {total.proof}).\n"
            f"{self.forms.equal(total.term, ZERO)}."
        )
        return self.script.fact(term, strict, proof)

    def _tries(self, denial: Fact, effort: int, hints: Sequence[Fact]) -> Iterator[list[Product]]:
        """Ever longer lists, first from the facts on the goal's own variables."""
        if hints:
            yield as_they_stand(self.forms, [denial, *hints])
        own = denial.term.variables.union(*(fact.term.variables for fact in hints))
        near = [fact for fact in self.facts if fact.term.variables <= own]
        for chosen in (near, self.facts)[: 1 + (len(near) < len(self.facts))]:
            facts = [denial, *hints, *self._usable(chosen)]
            facts += self._usable(analysis.bounds(self.forms, facts))
            if effort > GLANCE:
                facts += self._usable(analysis.orders(self.forms, facts))
            yield as_they_stand(self.forms, facts)
            if effort > GLANCE:
                yield from as_polynomials(self.forms, facts, MAX_PRODUCTS[effort])
            if effort == THOROUGH:
                more = list(self._usable(analysis.tangents(self.forms, facts)))
                yield as_they_stand(self.forms, [*facts, *more], len(facts + more) <= MAX_PAIRED)
                yield from (
                    as_polynomials(self.forms, [*facts, *more], MAX_PRODUCTS[USUAL]) if more else ()
                )
