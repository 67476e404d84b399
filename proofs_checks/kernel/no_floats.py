"""Keeps SymPy from deciding anything from a float.

While it builds an expression, SymPy asks for signs, comparisons and floors of constants, to turn
√(c²) into c for instance, and answers from a few digits that may have cancelled. Symbols carry no
assumptions, but a constant cannot be hidden from it. It asks in three places, and within
`no_floats()` Arb answers there instead, or the question stays undecided. The places are internal
to SymPy, which is why its version is capped.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core import relational
from sympy.core.cache import clear_cache
from sympy.core.evalf import PrecisionExhausted
from sympy.functions.elementary import integers

from proofs_checks.kernel.algebra import guards, satisfies, sign_of
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.intervals import enclose, precision
from proofs_checks.kernel.normal import normal
from theory.functions import expand_named

BITS = (64, 1024)


@lru_cache(maxsize=65536)
def _evident_sign(constant: sp.Expr) -> int | None:
    """By enclosures alone: algebra would build expressions, and SymPy would ask again."""
    plain = normal(expand_named(constant))
    for guard, op in guards(plain):
        sign = _evident_sign(guard)
        if sign is None or not satisfies(sign, op):
            return None
    for bits in BITS:
        with precision(bits):
            lo, hi = enclose(plain, {})
        if lo > 0 or hi < 0:
            return 1 if lo > 0 else -1
    return None


def _has_sign(expression: sp.Expr, positive: bool) -> bool | None:
    try:
        sign = _evident_sign(expression) if expression.is_number else None
    except Rejected:
        return None
    return None if sign is None else (sign > 0) == positive


def _compare_by_signs(a: sp.Expr, b: sp.Expr) -> None:
    """With no numeric difference on offer, SymPy goes on to ask for the sign of a − b."""


def _integer_part(constant: sp.Expr, direction: int, *_: Any, **__: Any) -> tuple[int, int]:
    """The floor (direction −1) or the ceiling (1), with an imaginary part of 0."""
    plain = normal(expand_named(-direction * constant))
    try:
        with precision(BITS[-1]):
            lo, hi = enclose(plain, {})
            if not (hi - lo < 1 and abs(hi) < 2 ** BITS[-1]):
                raise PrecisionExhausted
            whole = int(hi.fmpq().floor())
        return -direction * (whole - (sign_of(plain - whole) < 0)), 0
    except Rejected:
        raise PrecisionExhausted from None


_ANSWERS = [
    (sp.Expr, "_eval_is_extended_positive_negative", _has_sign),
    (relational, "_n2", _compare_by_signs),
    (integers, "get_integer_part", _integer_part),
]


@contextmanager
def no_floats() -> Iterator[None]:
    """Also a decorator. SymPy is as it was afterwards."""
    originals = [(home, name, getattr(home, name)) for home, name, _ in _ANSWERS]
    if originals != _ANSWERS:
        # What SymPy built earlier may rest on a float.
        clear_cache()
    try:
        for home, name, answer in _ANSWERS:
            setattr(home, name, answer)
        yield
    finally:
        for home, name, original in originals:
            setattr(home, name, original)
