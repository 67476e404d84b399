"""What else decides a comparison: going first, covariates and ties."""

from dataclasses import replace
from typing import Any

import numpy as np

from ole.comparisons.energy import TIES, Energy
from ole.comparisons.posterior import Posterior
from ole.comparisons.tally import Tally
from theory.errors import InputError

POSITION = "position"
WEAKER_PRIOR = 0.05


def with_position(tally: Tally) -> Tally:
    if tally.sides is None:
        raise InputError(
            f"--position needs a file that says which side was first, and this one was read as "
            f"{tally.read_as}. If it has columns for the sides, name them with --left and --right"
        )
    if POSITION in tally.covariates:
        raise InputError(f"--position and a covariate would both be called {POSITION!r}")
    return replace(tally, covariates={POSITION: np.ones(len(tally.games)), **tally.covariates})


def check_davidson(tally: Tally) -> None:
    if tally.ties is None:
        raise InputError("--ties davidson needs a file that can hold ties: no matrix or rankings")
    if TIES in tally.covariates:
        raise InputError(f"--ties davidson and a covariate would both be called {TIES!r}")


def describe_effects(posterior: Posterior) -> list[dict[str, Any]]:
    items, names = posterior.energy.items, posterior.energy.effects
    values = posterior.mean[items:]
    fields = {"value": values, **posterior.intervals(values, posterior.draws[:, items:])}
    return [
        {"name": name, **{key: float(x[k]) for key, x in fields.items()}, "identified": identified}
        for k, (name, identified) in enumerate(zip(names, _are_identified(posterior), strict=True))
    ]


def _are_identified(posterior: Posterior) -> list[bool]:
    """Not if a far weaker prior doubles the variance: then the prior gave half the precision."""
    energy, (mean, precision, _) = posterior.energy, posterior.gaussian
    if not energy.effects:
        return []
    effects = np.arange(energy.items, energy.size)
    curvatures = energy.curvatures(mean[:, None])
    usual, weak = (
        type(precision)(energy.contrasts, curvatures, prior).variances(effects)
        for prior in (energy.prior, energy.prior.weakened(WEAKER_PRIOR))
    )
    return (weak < 2 * usual).tolist()


def warnings_about_effects(tally: Tally, effects: list[dict[str, Any]]) -> list[str]:
    warnings = []
    for effect in effects:
        name = effect["name"]
        if name not in tally.covariates and not np.any(tally.ties):
            warnings.append("There are no ties, so only the prior keeps their effect finite.")
        elif not effect["identified"]:
            warnings.append(
                f"The data cannot tell the effect {name!r} from the scores or the other effects. "
                "Its value comes mostly from the prior, and the scores share that doubt."
            )
    return warnings


def side_imbalance(tally: Tally, posterior: Posterior) -> list[str]:
    """A score test of the position effect, in a fit without one."""
    if tally.sides is None or POSITION in tally.covariates:
        return []
    fitted = posterior.energy
    energy, at = Energy(with_position(tally.without_clusters()), 1.0, fitted.davidson), fitted.items
    points = np.insert(posterior.draws[-32:].T, at, 0.0, axis=0)
    excess = -energy(points, with_value=False)[1][at].mean()
    variance = energy.contrasts[:, [at]].power(2).T @ energy.curvatures(points)
    # Home advantage is expected, so less evidence of it is worth a word.
    threshold = 2 if "home" in "".join(tally.sides).lower() else 3
    if abs(excess) < threshold * np.sqrt(fitted.dispersion * variance[0]):
        return []
    share = tally.wins.sum() / tally.games.sum()
    return [
        f"The first side, {tally.sides[0]!r}, won {share:.1%} of the comparisons, where the fit "
        f"expects {share - excess / tally.games.sum():.1%}. --position allows for its advantage."
    ]
