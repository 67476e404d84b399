"""A PAC-Bayes bound on the ensemble's log-loss on comparisons that it has not seen.

Logits are clipped to [−b, b], so the loss of a win, a loss or a tie (the mean of the two) lies in
[softplus(−b), softplus(b)], a range of exactly b, and is √2·σ(b)-Lipschitz in the scores.
"""

import math
from typing import Any

import numpy as np
from scipy import special

from ole.comparisons.columns import Columns
from ole.comparisons.hamiltonian import PARTICLES
from ole.comparisons.posterior import MAX_SWEEPS, sample_posterior
from ole.comparisons.reading import read_tally
from ole.comparisons.scores import warnings_about
from ole.comparisons.tally import Array, Tally
from ole.inference import btl
from theory.errors import InputError

PRIOR_SD = 3.0  # of the ensemble, which is never learned from the sample
# Fixed before any data is seen. δ is split evenly over every combination.
BANDWIDTHS = [2.0**-k for k in range(24)]
PRIOR_SDS = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0]
LOGIT_BOUNDS = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0]
TOLERATED_CLIPPING = 0.01
COIN_FLIP = math.log(2)
RANKING_LOSS = (
    "A ranking or choice is one comparison. Its loss is the mean over the pairs it orders."
)


def certify(
    data: Any,
    columns: Columns | None = None,
    *,
    delta: float = 0.05,
    logit_bound: float | None = None,
    prior_sd: float = PRIOR_SD,
    seed: int = 0,
    max_sweeps: int = MAX_SWEEPS,
    method: str = "auto",
    encoding: str | None = None,
) -> dict[str, Any]:
    """Bound the ensemble's expected log-loss, in nats, with probability at least 1 − `delta`.

    The bound is the proved form of Theorem 3.2 and holds under the result's `assumptions`.
    A `logit_bound` must be chosen without looking at the data; left out, it is chosen and paid for.
    """
    if not 1e-100 <= delta < 1:
        raise InputError(f"delta must be at least 1e-100 and below 1, not {delta}")
    if logit_bound is not None and not 0.01 <= logit_bound <= 100:
        raise InputError(f"the logit bound must be from 0.01 to 100, not {logit_bound}")
    tally = read_tally(data, columns, encoding=encoding)
    posterior = sample_posterior(tally, prior_sd, seed, max_sweeps, method)
    particles = posterior.draws[-PARTICLES:]
    return certify_particles(tally, particles, delta, logit_bound) | {
        "ensemble": dict(zip(tally.names, particles.T.tolist(), strict=True)),
        "read_as": tally.read_as,
        "warnings": warnings_about(tally, posterior),
    }


def clipped_risk(tally: Tally, particles: Array, logit_bound: float) -> float:
    """Mean log-loss over comparisons and particles, with logits clipped to the bound."""
    total = 0.0
    for scores in particles:
        logits = np.clip(scores[tally.first] - scores[tally.second], -logit_bound, logit_bound)
        total += btl.loss(logits, tally.wins, tally.games).sum()
    return float(total / len(particles) / tally.games.sum())


def certify_particles(
    tally: Tally, particles: Array, delta: float, logit_bound: float | None
) -> dict[str, Any]:
    # These load SymPy, which `fit` and `next_pairs` should not wait for.
    from theory.pac_bayes import pac_bayes_kl_bound, smoothed_bound
    from theory.smoothed_kl import closed_form_kl

    m, dimension = tally.comparisons, len(tally.names)
    logit_bounds = LOGIT_BOUNDS if logit_bound is None else [logit_bound]
    choices = len(BANDWIDTHS) * len(PRIOR_SDS) * len(logit_bounds)
    share = delta / choices
    b, clipped = _smallest_that_fits(tally, particles, logit_bounds)
    spread = math.sqrt(np.mean(particles**2))
    sigma0 = min(PRIOR_SDS, key=lambda sd: (spread / sd) ** 2 / 2 + math.log(sd))
    divergences = {h: closed_form_kl(particles, sigma0, h) for h in BANDWIDTHS}

    risk, floor = clipped_risk(tally, particles, b), float(np.logaddexp(0, -b))
    lipschitz = math.sqrt(2) * float(special.expit(b))

    def rescaled(loss: float) -> float:
        return min(max((loss - floor) / b, 0.0), 1.0)

    def theorem(h: float, lipschitz: float = lipschitz) -> float:
        kl = divergences[h]
        return floor + b * smoothed_bound(rescaled(risk), kl, m, share, lipschitz / b, h, dimension)

    def classical(h: float) -> float:
        smoothed_risk = rescaled(risk + cost_of_noise(h, b))
        return floor + b * pac_bayes_kl_bound(smoothed_risk, divergences[h], m, share)

    h, classical_h = min(BANDWIDTHS, key=theorem), min(BANDWIDTHS, key=classical)
    bound, unsmoothed = theorem(h), theorem(h, lipschitz=0.0)
    return {
        "empirical_risk": risk,
        "bound": bound,
        "delta": delta,
        "terms": {"smoothing": bound - unsmoothed, "complexity": unsmoothed - risk},
        "coin_flip": COIN_FLIP,
        "beats_coin_flip": bound < COIN_FLIP,
        "pac_bayes_kl": {
            "bound": classical(classical_h),
            "bandwidth": classical_h,
            "kl": divergences[classical_h],
        },
        "comparisons": m,
        "dimension": dimension,
        "logit_bound": b,
        "clipped_share": clipped,
        "lipschitz": lipschitz,
        "bandwidth": h,
        "sigma0": sigma0,
        "kl": divergences[h],
        "choices": choices,
        "assumptions": [
            "Comparisons are independent, and future ones come from the same distribution. Pairs "
            "chosen from earlier outcomes, as by `ole next`, and repeated judges can break this.",
            f"The {dimension} items were fixed in advance, and future comparisons use no others.",
            f"Predictions clip their logits to ±{b:g}. A tie costs the mean of a win and a loss.",
            *([RANKING_LOSS] if tally.rankings else []),
        ],
    }


def cost_of_noise(h: float, logit_bound: float) -> float:
    """The most that N(0, h²I) noise on the scores adds to the expected clipped loss.

    The logit gets variance 2h². The loss has curvature at most ¼, which costs h²/4, and convex
    kinks at ±b whose changes of slope add up to at most σ(−b), each unit of which costs h/√π.
    """
    return h**2 / 4 + float(special.expit(-logit_bound)) * h / math.sqrt(math.pi)


def _smallest_that_fits(tally: Tally, particles: Array, bounds: list[float]) -> tuple[float, float]:
    """The first bound that clips few of the ensemble's logits (else the last), and that share."""
    shares = np.zeros(len(bounds))
    for scores in particles:
        sizes = np.abs(scores[tally.first] - scores[tally.second])
        shares += [tally.games[sizes > bound].sum() for bound in bounds]
    shares /= len(particles) * tally.games.sum()
    position = min(int((shares > TOLERATED_CLIPPING).sum()), len(bounds) - 1)
    return bounds[position], float(shares[position])
