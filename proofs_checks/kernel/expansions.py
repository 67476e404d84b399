"""Expansions of a formula for large n, each with a bound on its remainder.

An expansion says that from some n on, the formula is the sum of its `terms`, to within a constant
times its `error`. Coefficients and exponents may hold constants. Every sign that matters is asked
of `sign`, which must answer for all values of the constants, or raise.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cmp_to_key, reduce

import sympy as sp

from proofs_checks.kernel.evident import is_whole
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.piecewise import Cased


@dataclass(frozen=True)
class GrowthScale:
    """The positive function exp(Σ a·g), over `powers` (g, a) in which each g tends to infinity.

    A whole number g stands for the logarithm of n, taken g times. So n² has the powers (1, 2).
    """

    powers: tuple[tuple["int | GrowthScale", sp.Expr], ...] = ()

    def __mul__(self, other: "GrowthScale") -> "GrowthScale":
        powers = dict(self.powers)
        for g, a in other.powers:
            powers[g] = powers.get(g, 0) + a
        return GrowthScale(tuple((g, a) for g, a in powers.items() if a != 0))

    def __pow__(self, exponent: sp.Expr | int) -> "GrowthScale":
        return GrowthScale(tuple((g, a * exponent) for g, a in self.powers))

    def formula(self, n: sp.Expr) -> sp.Expr:
        factors = (
            _iterated_log(n, g - 1) ** a if isinstance(g, int) else sp.exp(a * g.formula(n))
            for g, a in self.powers
        )
        return sp.Mul(*factors)


def _iterated_log(n: sp.Expr, times: int) -> sp.Expr:
    return sp.log(_iterated_log(n, times - 1)) if times else n


def _as_scale(g: int | GrowthScale) -> GrowthScale:
    return GrowthScale(((g + 1, sp.S.One),)) if isinstance(g, int) else g


ONE = GrowthScale()
Term = tuple[sp.Expr, GrowthScale]


@dataclass(frozen=True)
class Asymptotics:
    """Terms with nonzero coefficients, each of a larger order than the next and than the error."""

    terms: Sequence[Term]
    error: GrowthScale | None = None

    def leading(self) -> Term:
        if not self.terms:
            raise Rejected("its leading terms cancel")
        return self.terms[0]


@dataclass(frozen=True)
class Expander:
    """Expands formulas in `n`, keeping at most `length` terms."""

    n: sp.Symbol
    sign: Callable[[sp.Expr], int]
    length: int

    def compare(self, a: GrowthScale, b: GrowthScale) -> int:
        """1 if a/b tends to infinity, −1 if it tends to 0, and 0 if the two are the same."""
        powers = dict((a * b**-1).powers)
        logarithms = sorted(g for g in powers if isinstance(g, int))
        if len(logarithms) == len(powers):
            exponents = [powers[g] for g in logarithms]
        else:
            exponents = [c for c, _ in self.merged((c, _as_scale(g)) for g, c in powers.items())]
        return next(filter(None, map(self.sign, exponents)), 0)

    def merged(self, terms: Iterable[Term]) -> list[Term]:
        """Largest first, with like terms added."""
        order = cmp_to_key(self.compare)
        ranked = sorted(terms, key=lambda term: order(term[1]), reverse=True)
        groups = (list(like) for _, like in itertools.groupby(ranked, lambda term: order(term[1])))
        return [(sp.Add(*(c for c, _ in like)), like[0][1]) for like in groups]

    def collect(
        self, terms: Iterable[Term], errors: Iterable[GrowthScale | None] = ()
    ) -> Asymptotics:
        error = max(filter(None, errors), key=cmp_to_key(self.compare), default=None)
        kept: list[Term] = []
        for c, scale in self.merged(terms):
            if error is not None and self.compare(scale, error) <= 0:
                break
            if len(kept) == self.length:
                return Asymptotics(kept, scale)
            if self.sign(c):
                kept.append((c, scale))
        return Asymptotics(kept, error)

    def add(self, *parts: Asymptotics) -> Asymptotics:
        return self.collect((term for x in parts for term in x.terms), (x.error for x in parts))

    def multiply(self, x: Asymptotics, y: Asymptotics) -> Asymptotics:
        terms = [(a * b, s * t) for a, s in x.terms for b, t in y.terms]
        sizes = [(u.error, v.terms[0][1] if v.terms else v.error) for u, v in ((x, y), (y, x))]
        return self.collect(terms, (error * size for error, size in sizes if error and size))

    def series(self, small: Asymptotics, coefficient: Callable[[int], sp.Expr]) -> Asymptotics:
        """Taylor's theorem for a function that is smooth at 0, of something that tends to 0."""
        power, parts = Asymptotics([(sp.S.One, ONE)]), []
        for j in range(self.length + 1):
            parts.append(self.multiply(power, self.collect([(coefficient(j), ONE)])))
            power = self.multiply(power, small)
        return self.add(*parts, Asymptotics([], power.terms[0][1] if power.terms else power.error))

    def relative(self, x: Asymptotics) -> Asymptotics:
        """The small ε for which x is its leading term times 1 + ε."""
        c, scale = x.leading()
        return self.multiply(Asymptotics(x.terms[1:], x.error), Asymptotics([(1 / c, scale**-1)]))

    def power(self, x: Asymptotics, exponent: sp.Expr) -> Asymptotics:
        if exponent.is_Integer and 0 < exponent <= 4:
            return reduce(self.multiply, [x] * int(exponent))
        c, scale = x.leading()
        if not (is_whole(exponent) or self.sign(c) > 0):
            raise Rejected("it has a power of a negative number")
        binomial = self.series(
            self.relative(x), lambda j: sp.Mul(*((exponent - i) / (i + 1) for i in range(j)))
        )
        return self.multiply(Asymptotics([(c**exponent, scale**exponent)]), binomial)

    def log(self, x: Asymptotics) -> Asymptotics:
        c, scale = x.leading()
        if self.sign(c) < 0:
            raise Rejected("it has the logarithm of a negative number")
        leading = self.collect([(sp.log(c), ONE), *((a, _as_scale(g)) for g, a in scale.powers)])
        rest = self.series(self.relative(x), lambda j: sp.Rational(-((-1) ** j), j) if j else 0)
        return self.add(leading, rest)

    def exp(self, x: Asymptotics) -> Asymptotics:
        if x.error is not None and self.compare(x.error, ONE) >= 0:
            raise Rejected("an exponent is not known closely enough")
        large, steady, small = (
            [term for term in x.terms if self.compare(term[1], ONE) == side] for side in (1, 0, -1)
        )
        scale = GrowthScale(tuple((self.named(s), c) for c, s in large))
        leading = Asymptotics([(sp.exp(sum(c for c, _ in steady)), scale)])
        rest = self.series(Asymptotics(small, x.error), lambda j: 1 / sp.factorial(j))
        return self.multiply(leading, rest)

    @staticmethod
    def named(scale: GrowthScale) -> int | GrowthScale:
        (g, a), *others = scale.powers
        return g - 1 if not others and isinstance(g, int) and g > 1 and a == 1 else scale

    def expand_log(self, node: sp.Expr) -> Asymptotics:
        """Of the logarithm, which needs only the leading terms of an exponent."""
        if node.is_Mul:
            return self.add(*map(self.expand_log, node.args))
        if node.is_Pow:
            return self.multiply(self.expand(node.exp), self.expand_log(node.base))
        return self.expand(node.exp) if node.func is sp.exp else self.log(self.expand(node))

    def expand(self, node: sp.Expr) -> Asymptotics:
        if not node.has(self.n):
            return self.collect([(node, ONE)])
        if node == self.n:
            return Asymptotics([(sp.S.One, _as_scale(0))])
        if isinstance(node, Cased):
            test, above, below = node.cases()
            gap = self.expand(test)
            taken = gap != Asymptotics([]) and self.sign(gap.leading()[0]) > 0
            return self.expand(above if taken else below)
        parts = [self.expand(argument) for argument in node.args]
        if node.is_Add or node.is_Mul:
            return self.add(*parts) if node.is_Add else reduce(self.multiply, parts)
        if node.is_Pow and not node.exp.has(self.n):
            return self.power(parts[0], node.exp)
        if node.is_Pow:
            return self.exp(self.multiply(parts[1], self.log(parts[0])))
        if node.func in (sp.exp, sp.log):
            return self.exp(parts[0]) if node.func is sp.exp else self.log(parts[0])
        if node.func in (sp.floor, sp.ceiling):
            return self.add(parts[0], Asymptotics([], ONE))
        raise Rejected(f"{node} has no expansion")
