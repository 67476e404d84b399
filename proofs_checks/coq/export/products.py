"""The products of facts among which `combinations` looks for a contradiction."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce

from proofs_checks.coq.export.canonical import Forms
from proofs_checks.coq.export.combinations import Coefficients
from proofs_checks.coq.export.quotients import Polynomial, Quotient
from proofs_checks.coq.export.scripts import Fact, product_of, square, whole_number
from proofs_checks.coq.export.terms import ONE, Term
from proofs_checks.coq.toolchain import Untranslatable

MAX_DEGREE, MAX_PAIRED_UNKNOWNS = 12, 6


@dataclass(frozen=True, eq=False)
class Product:
    """The polynomial is the product of the facts, times a factor common to its whole list."""

    polynomial: Polynomial
    facts: tuple[Fact, ...]

    @cached_property
    def coefficients(self) -> Coefficients:
        return {bytes(map(int, powers)): c for powers, c in self.polynomial.terms()}

    @property
    def strict(self) -> bool:
        return all(fact.strict for fact in self.facts)


def unknowns_in(forms: Forms, facts: Iterable[Fact]) -> list[Term]:
    ring, quotients = forms.ring, [forms.of(fact.term) for fact in facts]
    tops = (p for q in quotients for p in (q.top, *(ring.factors[x] for x in q.bottom)))
    return [ring.unknowns[n] for n in sorted({n for p in tops for n in ring.used_in(p)})]


def as_they_stand(forms: Forms, facts: Sequence[Fact], paired: bool = False) -> list[Product]:
    """The facts, and if `paired` their products in twos, over one denominator."""
    ring, singles = forms.ring, [(fact,) for fact in (*facts, whole_number(1))]
    groups = [*singles, *(itertools.combinations(facts, 2) if paired else ())]
    quotients: list[Quotient] = [
        reduce(ring.multiply, (forms.of(fact.term) for fact in group)) for group in groups
    ]
    bottom = reduce(Counter.__or__, (q.bottom for q in quotients))
    tops = (ring.reduced(q.top * ring.expanded(bottom - q.bottom)) for q in quotients)
    return list(map(Product, tops, groups))


def _cleared(forms: Forms, fact: Fact) -> Iterator[Product]:
    """Times positive factors so that it is a polynomial, and then the signs of those factors."""
    form, parts = forms.of(fact.term), [fact]
    powers = forms.ring.factored(form)[1]
    for factor, n in powers.items():
        if n > 0 and not (factor.op == "exp" and len(powers) > 1):
            continue
        with forms.signs.under(factor**-1):
            signed = forms.signs.known(factor, True) or forms.signs.known(-factor, True)
        if signed is not None:
            parts.append(signed**-n)
            yield Product(forms.of(signed.term).top, (signed,))
        elif n < 0:
            parts.append(square(factor, forms.nonzero[factor]) ** ((1 - n) // 2))
    if not (whole := forms.of(product_of(parts).term)).bottom:
        yield Product(whole.top, tuple(parts))


def as_polynomials(forms: Forms, facts: Sequence[Fact], most: int) -> Iterator[list[Product]]:
    """Lists of ever higher degree. Each degree adds at `most` so many, or else fewer kinds."""
    ring, distinct = forms.ring, dict[str, Product]()
    for each in (each for fact in facts for each in _cleared(forms, fact)):
        if (p := each.polynomial) != 0:
            key = str(p / abs(p.leading_coefficient()))
            distinct[key] = each if each.strict else distinct.get(key, each)
    own = unknowns_in(forms, facts[:1])
    pairs = itertools.combinations([*own, ONE], 2) if len(own) < MAX_PAIRED_UNKNOWNS else ()
    roots = [*unknowns_in(forms, facts), *(x for a, b in pairs for x in (a - b, a + b))]
    squares = [Product(forms.of(x**2).top, (square(x),)) for x in roots]
    base = [each for each in distinct.values() if not each.polynomial.is_constant()]
    places = set(map(ring.unknowns.index, own))
    near = [each for each in base if set(ring.used_in(each.polynomial)) <= places]
    kinds = [*base, *squares], base, near, [x for x in near if x.polynomial.total_degree() == 1]
    one = Product(forms.of(ONE).top, (whole_number(1),))
    products = [one, *distinct.values(), *squares]
    highest = min(max(forms.of(facts[0].term).top.total_degree() + 1, 3), MAX_DEGREE)
    for degree in range(2, highest + 1):
        fitting = (kind for kind in kinds if math.comb(len(kind) + degree - 1, degree) <= most)
        for group in itertools.combinations_with_replacement(kind := next(fitting, []), degree):
            with suppress(Untranslatable):
                p = ring.reduced(math.prod(each.polynomial for each in group))
                products.append(Product(p, sum((each.facts for each in group), ())))
        if kind or degree == 2:
            yield products
