"""`next_pairs`: the comparisons most worth making, given those in a file."""

import math
from typing import Any

import numpy as np

from ole.comparisons.columns import Columns
from ole.comparisons.posterior import MAX_SWEEPS, Posterior, sample_posterior
from ole.comparisons.reading import read_tally
from ole.comparisons.scores import warnings_about
from ole.comparisons.tally import Indices
from ole.inference.information import SETTLED, check_goal, choose_pairs, share_of_leader
from theory.errors import InputError

MAX_PAIRS = 1000
SHORTLIST = 500


def next_pairs(
    data: Any,
    columns: Columns | None = None,
    *,
    pairs: int = 5,
    goal: str = "ranking",
    repeats: bool = False,
    prior_sd: float | None = None,
    seed: int = 0,
    max_sweeps: int = MAX_SWEEPS,
    method: str = "auto",
    encoding: str | None = None,
) -> dict[str, Any]:
    """The pairs worth asking next, for the `goal` "best" or "ranking", with gains in nats.

    A pair may come more than once if `repeats` is set, or if the items make too few pairs.
    """
    check_goal(goal)
    if not 1 <= pairs <= MAX_PAIRS:
        raise InputError(f"the number of pairs must be from 1 to {MAX_PAIRS:,}")
    tally = read_tally(data, columns, encoding=encoding)
    posterior = sample_posterior(tally, prior_sd, seed, max_sweeps, method)
    warnings = warnings_about(tally, posterior)
    names, draws = tally.names, posterior.draws
    if posterior.sampler["method"] == "gaussian":
        items = _shortlist(posterior, goal, pairs)
        names, draws = [names[k] for k in items], posterior.draws_of(items, seed)
        if len(names) < len(tally.names):
            which = "likeliest to be best" if goal == "best" else "least certain"
            warnings.append(f"Pairs and gains are among the {len(names):,} items {which}.")
    repeats = repeats or pairs > math.comb(len(names), 2)
    chosen = choose_pairs(draws, pairs, goal, repeats=repeats)
    if goal == "best" and share_of_leader(draws) > SETTLED:
        warnings.append(
            f"The best item is already over {SETTLED:.0%} certain. These pairs test it against its "
            "nearest rivals, and their gains are those of a widened posterior."
        )
    return {
        "pairs": [[names[first], names[second]] for first, second, _ in chosen],
        "gains": [gain for _, _, gain in chosen],
        "goal": goal,
        "read_as": tally.read_as,
        "warnings": warnings,
    }


def _shortlist(posterior: Posterior, goal: str, pairs: int) -> Indices:
    """Every pair of these items is scored, which all the items would make too slow."""
    se = posterior.draws.std(axis=0)
    promise = posterior.mean + 3 * se if goal == "best" else se
    return np.argsort(-promise, kind="stable")[: max(SHORTLIST, pairs)]
