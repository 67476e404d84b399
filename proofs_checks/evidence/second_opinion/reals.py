"""Real numbers: fractions while they stay exact and short, and intervals after that."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mpmath import libmp

Interval = tuple[Any, Any]
Real = Fraction | Interval
ZERO, ONE = Fraction(0), Fraction(1)
MAX_EXACT_BITS = 4096


class Undefined(Exception):
    """The expression has no value at this point."""


class Singular(Undefined):
    """It is ln 0 or 1/0, rather than the logarithm or root of a negative number."""


class Undecided(Exception):
    """The precision does not suffice."""


@dataclass
class Reals:
    """Arithmetic to `bits` bits. Numbers that agree to half of them count as equal.

    If `wary`, they do so only while no number in sight is extreme enough to explain that.
    """

    bits: int
    wary: bool = False
    extent: int = 0
    tied: bool = False

    def interval(self, x: Real) -> Interval:
        if isinstance(x, tuple):
            return x
        lo, hi = (libmp.from_rational(x.numerator, x.denominator, self.bits, way) for way in "fc")
        return lo, hi

    def kept(self, x: Real) -> Real:
        if isinstance(x, Fraction):
            size = max(x.numerator.bit_length(), x.denominator.bit_length())
        else:
            size = abs(_order(x[0])) if libmp.mpf_sign(x[0]) == libmp.mpf_sign(x[1]) else 0
        self.extent = max(self.extent, size)
        return self.interval(x) if size > MAX_EXACT_BITS else x

    def add(self, x: Real, y: Real) -> Real:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self.kept(x + y)
        return libmp.mpi_add(self.interval(x), self.interval(y), self.bits)

    def multiply(self, x: Real, y: Real) -> Real:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self.kept(x * y)
        if ZERO in (x, y):
            return ZERO
        return self.kept(libmp.mpi_mul(self.interval(x), self.interval(y), self.bits))

    def subtract(self, x: Real, y: Real) -> Real:
        return self.add(x, -y if isinstance(y, Fraction) else libmp.mpi_neg(y))

    def divide(self, x: Real, y: Real) -> Real:
        return self.multiply(x, self.power(y, -ONE))

    def sign(self, x: Real) -> int:
        if isinstance(x, Fraction):
            return (x > 0) - (x < 0)
        low, high = map(libmp.mpf_sign, x)
        if low == high:
            return int(low)
        close = all(end == libmp.fzero or _order(end) < -self.bits // 2 for end in x)
        if not close or (self.wary and 16 * self.extent > self.bits):
            raise Undecided
        self.tied = True
        return 0

    def exp(self, x: Real) -> Real:
        if x == ZERO:
            return ONE
        if max(map(_order, self.interval(x))) > self.bits * 3 // 4:
            raise Undecided
        return self.kept(libmp.mpi_exp(self.interval(x), self.bits))

    def log(self, x: Real) -> Real:
        if self.sign(x) <= 0:
            raise Undefined if self.sign(x) else Singular
        return ZERO if x == ONE else self.kept(libmp.mpi_log(self.interval(x), self.bits))

    def power(self, x: Real, y: Real) -> Real:
        """In the widest sense: 0⁰ is 1, and a negative number has whole powers and odd roots."""
        sign = self.sign(x)
        if sign == 0:
            if self.sign(y) < 0:
                raise Singular
            return ZERO if self.sign(y) else ONE
        if sign > 0:
            return self._positive_power(x, y)
        if not isinstance(y, Fraction):
            raise Undecided
        if y.denominator % 2 == 0:
            raise Undefined
        size = self._positive_power(self.subtract(ZERO, x), y)
        return self.subtract(ZERO, size) if y.numerator % 2 else size

    def _positive_power(self, x: Real, y: Real) -> Real:
        if not isinstance(y, Fraction) or abs(y) > 256 or y.denominator > 2:
            return self.exp(self.multiply(y, self.log(x)))
        base = self._root(x) if y.denominator == 2 else x
        if isinstance(base, Fraction):
            return self.kept(base**y.numerator)
        return self.kept(libmp.libmpi.mpi_pow_int(base, y.numerator, self.bits))

    def _root(self, x: Real) -> Real:
        if isinstance(x, Fraction):
            guess = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
            if guess**2 == x:
                return guess
        return libmp.mpi_sqrt(self.interval(x), self.bits)

    def floor(self, x: Real) -> Real:
        if isinstance(x, Fraction):
            return Fraction(math.floor(x))
        if max(map(_order, x)) > self.bits // 4:
            return self.subtract(x, (libmp.fzero, libmp.fone))
        nearest = Fraction(libmp.to_int(x[0], "n"))
        return nearest - (self.sign(self.subtract(x, nearest)) < 0)

    def pi(self) -> Real:
        return libmp.mpf_pi(self.bits, "f"), libmp.mpf_pi(self.bits, "c")


def _order(x: Any) -> int:
    """About the binary logarithm of an mpmath number."""
    _, _, exponent, length = x
    return int(exponent + length)


def nearby(x: Real) -> Fraction:
    """A short fraction close to x."""
    if isinstance(x, Fraction):
        return x
    if abs(_order(x[0])) > 900:
        raise Undecided
    return Fraction(f"{libmp.to_float(x[0]):.12g}")


def written(x: Real) -> str:
    short = isinstance(x, Fraction) and len(str(x)) < 40
    return str(x) if short else "≈" + libmp.to_str(Reals(64).interval(x)[0], 15)
