"""The scales of `fit`, and names and numbers as its table and its plot both write them."""

import math
from typing import Any, NamedTuple

JOINERS = "\u200c\u200d"  # unseen, but part of Persian and Indic spelling
ODDS_OF = {"expected points": "expected points (a tie is half a win)"}


class Scale(NamedTuple):
    level: float  # of the mean, or of the anchor
    unit: float  # the points for one unit of log-odds


SCALES = {"log-odds": Scale(0.0, 1.0), "elo": Scale(1000.0, 400 / math.log(10))}


def short(name: str, width: int = 40) -> str:
    """A name on one short line, with control characters spelled out."""
    text = "".join(
        c if c.isprintable() or c in JOINERS else repr(c)[1:-1] for c in name[: width + 1]
    )
    return text if len(text) <= width else text[: width - 1] + "…"


def score(result: dict[str, Any], value: float, sign: str = "") -> str:
    return f"{value:{sign}.0f}" if result["scale"] == "elo" else f"{value:+.3f}"


def lead(result: dict[str, Any], difference: dict[str, Any]) -> str:
    """With its standard error, which keeps at least one digit."""
    value, se = difference["value"], difference["se"]
    decimals = max(0 if result["scale"] == "elo" else 2, -math.floor(math.log10(se or 1)))
    return f"{value:.{decimals}f} ± {se:.{decimals}f}"


def scale(result: dict[str, Any]) -> str:
    odds = ODDS_OF.get(result["odds_of"], result["odds_of"])
    origin = "the mean" if result["anchor"] is None else repr(short(result["anchor"]))
    if result["scale"] == "elo":
        return f"Elo points for the odds of {odds}, with {origin} at 1000"
    return f"log-odds of {odds}, with {origin} at 0"
