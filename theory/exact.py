"""Exact decimals in, correctly sized decimals out."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction

import sympy as sp

from theory.errors import InputError
from theory.functions import expand_named

Number = str | int | float | Fraction

MAX_DIGITS = 10_000
MAX_LENGTH = 1_000
MAX_EXPONENT = 1_000


def exact(value: Number, name: str) -> sp.Rational:
    """The rational that a decimal names: `0.1`, as text or as a float, is one tenth."""
    if isinstance(value, Fraction | sp.Rational):
        return sp.Rational(value)
    text = str(value).strip()
    if len(text) > MAX_LENGTH:
        raise InputError(f"{name} is longer than {MAX_LENGTH} characters")
    try:
        decimal = Decimal(text)
    except InvalidOperation:
        raise InputError(f"{name} must be a decimal number, not {text!r}") from None
    if not decimal.is_finite():
        raise InputError(f"{name} must be finite, not {text!r}")
    if abs(decimal.adjusted()) > MAX_EXPONENT:
        raise InputError(f"{name} must have a decimal exponent within ±{MAX_EXPONENT}")
    return sp.Rational(Fraction(decimal))


def exact_rewards(rewards: Sequence[Number], baseline: int) -> list[sp.Rational]:
    """Rewards in [0, 1], as Assumption 2.1 asks, with a baseline among them."""
    values = [exact(reward, f"the reward of arm {arm}") for arm, reward in enumerate(rewards)]
    if not values:
        raise InputError("no rewards were given")
    for arm, value in enumerate(values):
        if not 0 <= value <= 1:
            raise InputError(f"the reward of arm {arm} is {rewards[arm]}, outside [0, 1]")
    if baseline not in range(len(values)):
        raise InputError(f"the baseline is {baseline}, but the arms are 0 to {len(values) - 1}")
    return values


def decimal_string(expression: sp.Expr, digits: int) -> str:
    """`expression` to `digits` significant digits, with the precision raised past cancellation."""
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be between 1 and {MAX_DIGITS}, not {digits}")
    value = expand_named(sp.sympify(expression))
    if value == 0:
        return "0"
    guarded = value.evalf(digits + 15, maxn=digits + 10 * (MAX_EXPONENT + MAX_LENGTH))
    return f"{Decimal(str(guarded)):.{digits}g}"
