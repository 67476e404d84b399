"""What the joint draws say that single intervals cannot: differences, ranks and clear leads."""

import difflib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ole.comparisons.posterior import Z
from ole.comparisons.rankings import plain_name
from ole.comparisons.tally import Array, Indices
from theory.errors import InputError

Pair = str | Sequence[Any]
NEIGHBOURS = 100  # how far down the ranking a clear lead is looked for


def find_item(names: list[str], name: Any, flag: str) -> int:
    name = plain_name(name)
    if name in names:
        return names.index(name)
    close = difflib.get_close_matches(name[:100], names[:10_000], n=1)
    advice = f"; did you mean {close[0][:60]!r}?" if close else ""
    raise InputError(f"{flag}: there is no item {name[:60]!r}{advice}")


def find_pairs(names: list[str], compare: str | Sequence[Pair]) -> list[tuple[int, int]]:
    """One pair may stand without a list around it."""
    is_one = isinstance(compare, str) or (
        len(compare) == 2 and all(np.isscalar(x) and plain_name(x) in names for x in compare)
    )
    return [_find_pair(names, pair) for pair in ([compare] if is_one else compare)]


def _find_pair(names: list[str], pair: Pair) -> tuple[int, int]:
    """Names may hold commas, so a text is cut where that leaves two items."""
    if np.isscalar(pair):
        pair = str(pair)
        cuts = [(pair[:k], pair[k + 1 :]) for k, mark in enumerate(pair) if mark == ","]
        known = [cut for cut in cuts if all(plain_name(name) in names for name in cut)]
        if len(known or cuts) != 1:
            raise InputError(
                f"--compare takes two items as A,B, which {pair[:120]!r} does not name"
            )
        pair = (known or cuts)[0]
    found = [find_item(names, name, "--compare") for name in pair]
    if len(found) != 2 or found[0] == found[1]:
        raise InputError("--compare takes two different items")
    return found[0], found[1]


def rank_intervals(draws: Array) -> dict[str, Array]:
    ranks = np.empty(draws.shape, np.int32)
    for scores, row in zip(draws, ranks, strict=True):
        row[np.argsort(-scores)] = np.arange(1, len(scores) + 1)
    low, high = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    return {"rank_low": low, "rank_high": high}


def clear_leads(
    names: list[str], scores: Array, draws: Array, groups: Indices
) -> list[dict[str, Any] | None]:
    """For items in order, the nearest below that each leads by over 1.96 standard errors.

    Only the two items enter, so a vague item between them is passed over and changes nothing.
    """
    offsets = np.ascontiguousarray((draws - draws.mean(axis=0)).T) / np.sqrt(len(draws))
    variances = np.einsum("id,id->i", offsets, offsets)
    leads: list[dict[str, Any] | None] = [None] * len(names)
    for k in range(len(names)):
        below = slice(k + 1, k + 1 + NEIGHBOURS)
        shared = offsets[below] @ offsets[k]
        se = np.sqrt(np.maximum(variances[k] + variances[below] - 2 * shared, 0))
        lead = scores[k] - scores[below]
        is_clear = (lead > Z * se) & (groups[below] == groups[k])
        if is_clear.any():
            at = is_clear.argmax()
            leads[k] = {"name": names[below][at], "value": float(lead[at]), "se": float(se[at])}
    return leads
