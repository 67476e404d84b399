"""A problem as it is typed, and the limits on its work. Importing this loads no SymPy."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from theory.errors import InputError

RangeLike = Sequence[str | int | float | Fraction] | str
DEFAULT_CELLS = 50_000
PROVE_SECONDS, BEST_SECONDS, REPLAY_SECONDS, EXPORT_SECONDS = 10.0, 30.0, 300, 60
_HALF_LINES = {
    ">": "({},inf)", ">=": "[{},inf)", "≥": "[{},inf)",
    "<": "(-inf,{})", "<=": "(-inf,{}]", "≤": "(-inf,{}]",
}  # fmt: skip


class Question(NamedTuple):
    """A problem as it was typed."""

    statement: str
    domain: Mapping[str, RangeLike]
    integer: Sequence[str] = ()
    assume: Sequence[str] = ()
    latex: bool = False


def read_range(text: str) -> tuple[str, str]:
    """`x=RANGE`, or a half-line such as `x>0`, as the name and the range."""
    if half := re.fullmatch(r"\s*\\?(\w+)\s*(<=|>=|[<>≤≥])(.*)", text):
        return half[1], _HALF_LINES[half[2]].format(half[3])
    found = re.fullmatch(r"\s*\\?([^=\s]+)\s*=(.*)", text)
    if not found:
        raise InputError(f"a range is written x=LO:HI or like x=(0,inf), not {text!r}")
    return found[1], found[2]


def has_evidence(answer: Mapping[str, Any]) -> bool:
    return "rules" in answer or bool(answer["certificate"]) or answer["verdict"] == "refuted"
