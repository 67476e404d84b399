"""The range of a variable: LO:HI, or an interval such as (0,inf) or [0,1)."""

import re
from collections.abc import Iterator, Sized
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp

from proofs_checks.prover.ambiguities import THOUSANDS, depths
from proofs_checks.prover.questions import RangeLike
from theory.errors import InputError, require
from theory.exact import exact

_INFINITE = r"([+-]?)\s*(inf|infty|infinity|oo|∞|\\infty)"


@dataclass(frozen=True)
class Range:
    """An end is a rational, infinite, or the text of a formula."""

    name: str
    ends: tuple[Any, Any]
    is_open: tuple[bool, bool] = (False, False)

    @property
    def hull(self) -> tuple[sp.Expr, sp.Expr]:
        lo, hi = self.ends
        return -sp.oo if isinstance(lo, str) else lo, sp.oo if isinstance(hi, str) else hi

    def conditions(self) -> Iterator[str]:
        """What the hull leaves out."""
        for end, is_open, sign in zip(self.ends, self.is_open, "><", strict=True):
            if isinstance(end, str) or (is_open and end.is_finite):
                yield f"{self.name} {sign}{'=' * (not is_open)} {end}"

    def stored(self) -> list[str] | str:
        is_closed = not any(self.conditions()) and all(end.is_finite for end in self.hull)
        return [str(end) for end in self.ends] if is_closed else str(self)

    def __str__(self) -> str:
        lo, hi = (re.sub(r"^(-?)oo$", r"\1inf", str(end)) for end in self.ends)
        left, right = self.is_open[0] or lo == "-inf", self.is_open[1] or hi == "inf"
        return f"{'[('[left]}{lo}, {hi}{'])'[right]}"


def _end(value: Any, name: str) -> Any:
    text = str(value).strip().replace("−", "-") if isinstance(value, str | float) else ""
    if infinite := re.fullmatch(_INFINITE, text, re.IGNORECASE):
        return -sp.oo if infinite[1] == "-" else sp.oo
    if re.fullmatch(r"-?[0-9]{1,2100}/[1-9][0-9]{0,2100}|-?[0-9]{1,2100}", text):
        return sp.Rational(Fraction(text))
    is_formula = isinstance(value, str) and not re.fullmatch(
        r"[+-]?([0-9.]+([eE][+-]?[0-9]+)?)?", text
    )
    require(not re.search("[<>=≤≥≠]", text), f"an end of the range of {name} holds a comparison")
    return text if is_formula else exact(text or value, f"each end of the range of {name}")


def _around_comma(text: str) -> tuple[str, str] | None:
    """At the first comma outside brackets, since an end may be min(a, b)."""
    commas = (at for at, depth in enumerate(depths(text)) if text[at] == "," and depth == 0)
    return next(((text[:at], text[at + 1 :]) for at in commas), None)


def read_ends(name: str, given: RangeLike) -> Range:
    is_open = False, False
    if isinstance(given, str):
        found = re.fullmatch(r"\s*(?:([\[(])([^:]*)([\])])|([^:]*):([^:]*))\s*", given)
        ends = found and (_around_comma(found[2]) if found[1] else found.group(4, 5))
        require(
            not any(_around_comma(end) for end in ends or ()),
            f"in the range of {name}, {THOUSANDS}",
        )
        if not (found and ends):
            raise InputError(f"a range is written x=LO:HI or like x=(0,inf), not {name}={given}")
        given, is_open = ends, (found[1] == "(", found[3] == ")")
    require(isinstance(given, Sized) and len(given) == 2, f"{name} needs a low and a high end")
    read = Range(name, (_end(given[0], name), _end(given[1], name)), is_open)
    lo, hi = read.hull
    has_points = lo < hi or (lo == hi and lo.is_finite and not any(is_open))
    require(
        bool(has_points), f"the range of {name} is empty: it runs from {given[0]} to {given[1]}"
    )
    return read
