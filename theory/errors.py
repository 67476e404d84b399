"""The one exception that stands for a user's mistake."""

__all__ = ["InputError"]

import math
import sys
from numbers import Integral


class InputError(ValueError):
    """Input that cannot be used. The message names the cause; commands print it and exit 2.

    Example:
        >>> try:
        ...     freedman_bound(25, 1, delta=2)
        ... except InputError as error:
        ...     print(error)
        delta must be below 1, not 2
    """


def require(holds: bool, message: str) -> None:
    """Refuse input unless it `holds`. State it positively, so that NaN fails it."""
    if not holds:
        raise InputError(message)


def require_whole(name: str, value: object, low: int, high: int) -> None:
    require(
        isinstance(value, Integral) and low <= int(value) <= high,
        f"{name} must be a whole number from {low} to {high:,}, not {value!r}",
    )


def representable(value: float, name: str) -> float:
    require(
        math.isfinite(value),
        f"{name} is above {sys.float_info.max:.3g}, the largest number supported",
    )
    return value
