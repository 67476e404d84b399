"""Scores with intervals, and what a reader must know before trusting their order."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ole.comparisons.clusters import is_none
from ole.comparisons.columns import Columns, Names
from ole.comparisons.differences import Pair, clear_leads, find_item, find_pairs, rank_intervals
from ole.comparisons.effects import (
    check_davidson,
    describe_effects,
    side_imbalance,
    warnings_about_effects,
    with_position,
)
from ole.comparisons.hamiltonian import RHAT_LIMIT
from ole.comparisons.posterior import MAX_SWEEPS, Posterior, sample_posterior
from ole.comparisons.reading import read_tally
from ole.comparisons.result import Fit
from ole.comparisons.tally import Array, Tally
from ole.comparisons.wording import SCALES
from theory.errors import InputError


def fit(
    data: Any,
    columns: Columns | None = None,
    *,
    compare: str | Sequence[Pair] = (),
    anchor: str | None = None,
    scale: str = "log-odds",
    cluster: Names | None = None,
    position: bool = False,
    covariates: str | Sequence[str] = (),
    ties: str = "half",
    prior_sd: float | None = None,
    seed: int = 0,
    max_sweeps: int = MAX_SWEEPS,
    method: str = "auto",
    encoding: str | None = None,
) -> Fit:
    """The BTL posterior of a file or data frame of comparisons, best item first.

    Scores are log-odds with mean 0, or with the item `anchor` at 0; the `scale` "elo" puts that at
    1000. `low` and `high` bound 95%. Each of `compare` is two names, or the text "A,B". The prior
    is learned, unless `prior_sd` fixes it. `cluster` names the columns that dependent rows share,
    or is "none"; left out, the headings decide. `position` fits the first side's advantage. Each
    of `covariates` is a numeric column, or each side's as "FIRST,SECOND". `ties` is "half", for
    half a win each, or "davidson". The `method` "auto" is "exact" on small files, and else
    "gaussian". Read `warnings` before trusting the order.
    """
    if ties not in ("half", "davidson"):
        raise InputError(f"ties are half or davidson, not {ties!r}")
    if scale not in SCALES:
        raise InputError(f"the scale is log-odds or elo, not {scale!r}")
    listed = [covariates] if isinstance(covariates, str) else list(covariates)
    tally = read_tally(data, columns, listed, cluster, encoding)
    pairs = find_pairs(tally.names, compare)
    origin = None if anchor is None else find_item(tally.names, anchor, "--anchor")
    if position:
        tally = with_position(tally)
    if ties == "davidson":
        check_davidson(tally)
    posterior = sample_posterior(
        tally, prior_sd, seed, max_sweeps, method, ties == "davidson", is_none(cluster)
    )
    effects, prior = describe_effects(posterior), posterior.energy.prior
    items, draws = _describe_items(tally, posterior, origin, scale)
    result = Fit(
        comparisons=tally.comparisons,
        items=items,
        differences=[_difference(tally, posterior, pair, scale) for pair in pairs],
        effects=effects,
        read_as=tally.read_as,
        scale=scale,
        odds_of=_odds_of(tally, ties),
        anchor=None if origin is None else tally.names[origin],
        prior={
            "learned": prior_sd is None,
            "sd": prior_sd or float(prior.precision[0] ** -0.5),
            "directions": len(prior.along),
        },
        dispersion=float(posterior.energy.dispersion),
        groups=max(item["group"] for item in items),
        converged=posterior.converged,
        sampler=posterior.sampler,
        warnings=[
            *warnings_about(tally, posterior),
            *warnings_about_effects(tally, effects),
            *side_imbalance(tally, posterior),
        ],
    )
    result.draws = draws
    return result


def _odds_of(tally: Tally, ties: str) -> str:
    if tally.ties is None or not tally.ties.any():
        return "winning"
    return "expected points" if ties == "half" else "winning a decisive game"


def _describe_items(
    tally: Tally, posterior: Posterior, origin: int | None, scale: str
) -> tuple[list[dict[str, Any]], Array]:
    """Best first, and the draws in that order."""
    size, (level, unit) = len(tally.names), SCALES[scale]
    order = np.argsort(-posterior.mean[:size], kind="stable")
    scores, draws = posterior.mean[order], posterior.draws.take(order, axis=1)
    if origin is not None:
        scores -= posterior.mean[origin]
        draws -= posterior.draws[:, [origin]]
    for values in (scores, draws):
        values *= unit
        values += level
    names, groups = [tally.names[k] for k in order], tally.groups()[order]
    numbers = {
        "score": scores,
        **posterior.intervals(scores, draws),
        **rank_intervals(draws),
        "p_best": np.bincount(draws.argmax(axis=1), minlength=size) / len(draws),
        "comparisons": tally.appearances()[order].astype(np.int64),
        "group": groups + 1,
    }
    fields = {"name": names, **{key: values.tolist() for key, values in numbers.items()}}
    fields["leads"] = clear_leads(names, scores, draws, groups)
    return [
        dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)
    ], draws


def _difference(
    tally: Tally, posterior: Posterior, pair: tuple[int, int], scale: str
) -> dict[str, Any]:
    (first, second), unit = pair, SCALES[scale].unit
    value, draws = (
        unit * (x[..., first] - x[..., second]) for x in (posterior.mean, posterior.draws)
    )
    numbers = {"value": value, **posterior.intervals(value, draws), "p_better": np.mean(draws > 0)}
    names = {"first": tally.names[first], "second": tally.names[second]}
    return names | {key: float(number) for key, number in numbers.items()}


def warnings_about(tally: Tally, posterior: Posterior) -> list[str]:
    warnings = list(tally.notes)
    rhat = posterior.sampler["rhat"]
    if not posterior.converged and rhat is None:
        warnings.append("The Gaussian approximation has not converged: give a small --prior-sd.")
    elif not posterior.converged:
        warnings.append(
            f"The sampler has not converged (R-hat {rhat:.3g}, limit {RHAT_LIMIT}): "
            "raise --max-sweeps or give a small --prior-sd."
        )
    if posterior.excess > 1:
        warnings.append(
            f"Pairs vary {posterior.excess:.1f} times as much as independent rows would, as when "
            f"rows are repeated, so the intervals are widened by up to {posterior.excess**0.5:.1f} "
            "times."
        )
    groups = tally.groups()
    if groups.max() > 0:
        pieces = [f"{{{_some(tally, groups == k)}}}" for k in range(min(groups.max() + 1, 4))]
        warnings.append(
            f"The comparison graph is disconnected: {groups.max() + 1} groups were never compared "
            f"with each other, such as {' and '.join(pieces)}. Only the prior orders items of "
            "different groups."
        )
    losses = tally.games - tally.wins
    for verb, totals in (
        ("lost", tally.per_item(losses, tally.wins)),
        ("won", tally.per_item(tally.wins, losses)),
    ):
        if (totals < 1e-12).any():
            names = _some(tally, totals < 1e-12)
            warnings.append(f"Never {verb}, so only the prior keeps the score finite: {names}.")
    return warnings


def _some(tally: Tally, chosen: np.ndarray) -> str:
    names = [repr(tally.names[k][:40]) for k in np.flatnonzero(chosen)]
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
