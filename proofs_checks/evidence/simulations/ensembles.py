"""Live OLE ensembles against Lemma D.3, Theorem 3.2 and the exact posterior."""

import numpy as np

from proofs_checks.evidence.simulations.recordings import BASELINE, REWARDS, History, history

ROUNDS = 500
BANDWIDTH = 0.1
STANDARD_ERRORS = 6  # a two-sided normal tail of 2·10⁻⁹
MEAN_TOLERANCE = 0.15  # in posterior standard deviations
VARIANCE_TOLERANCE = 0.2


def _live(seed: int, full: bool, temperature: float = 1.0) -> History:
    return history(REWARDS, BASELINE, ROUNDS, 512 if full else 128, seed, temperature)


def logits_against(particles: np.ndarray, baseline: int) -> np.ndarray:
    """Each other arm's logit against the baseline, with particles moved to the last axis."""
    logits = np.delete(particles - particles[..., [baseline]], baseline, axis=-1)
    return np.swapaxes(logits, -1, -2).astype(float)


def ratios_and_limits(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Information over variance, and the sharp constants for each ensemble's own logit bound."""
    from theory.btl import information_and_variance, information_constants

    information, variance = information_and_variance(logits)
    tenths, which = np.unique(np.ceil(10 * np.abs(logits).max(axis=-1)), return_inverse=True)
    constants = [information_constants(f"{int(tenth)}e-1", 17) for tenth in tenths]
    lower = np.array([float(c["lambda_sharp"]) for c in constants])[which]
    return information / variance, lower, float(constants[0]["lambda_upper"])


def information_ratio(seed: int, full: bool) -> tuple[bool, str]:
    """In every round, each arm's ratio of information to logit variance in a live ensemble lies
    between the two sharp constants, for that ensemble's logit bound. The inequality holds for
    every ensemble, so the false-alarm rate is 0.
    """
    logits = logits_against(_live(seed, full).particles[:, : 128 if full else 16], BASELINE)
    ratios, lower, upper = ratios_and_limits(logits)
    outside = int(np.count_nonzero(~((lower <= ratios) & (ratios <= upper))))
    return outside == 0, (
        f"In {ratios.size:,} live ensembles information/variance ran from {ratios.min():.4f} to "
        f"{ratios.max():.4f}; {outside} fell outside the sharp constants, σ′(b)/2 and {upper:g}."
    )


def integrated_gap(
    particles: np.ndarray, sigma0: float, h: float, seed: int
) -> tuple[float, float]:
    """The closed form less the divergence integrated from its definition, and a margin of error."""
    from theory import mixture_kl

    integral, error = mixture_kl.kl_by_definition(particles, sigma0, h, seed)
    return mixture_kl.closed_form_kl(particles, sigma0, h) - integral, STANDARD_ERRORS * error


def command_agrees(
    particles: np.ndarray, sigma0: float, h: float, gap: float, margin: float
) -> bool:
    """`smoothed-kl` finds the gap by another route, as an information, without the closed form."""
    from theory.mixture_kl import smoothed_kl

    found = smoothed_kl(particles, sigma0, h)
    return abs(found["closed_form"] - found["exact"] - gap) <= margin + 3 * found["error"]


def smoothed_kl_bound(seed: int, full: bool) -> tuple[bool, str]:
    """The closed form exceeds the smoothed KL of live ensembles by between 0 and ln N, where that
    divergence is integrated from its definition; for the last, `smoothed-kl` finds the same gap.
    Each integral gets 6 standard errors, so the false-alarm rate is below 10⁻⁶.
    """
    live = _live(seed, full)
    ensembles = np.concatenate(live.particles[[0, 9, 99, ROUNDS - 1], : 16 if full else 1]).astype(
        float
    )
    gaps, margins = np.transpose(
        [integrated_gap(particles, live.prior_scale, BANDWIDTH, seed) for particles in ensembles]
    )
    agrees = command_agrees(ensembles[-1], live.prior_scale, BANDWIDTH, gaps[-1], margins[-1])
    largest = np.log(ensembles.shape[1])
    return bool(((-margins <= gaps) & (gaps <= largest + margins)).all() and agrees), (
        f"In {len(gaps)} live ensembles the closed form exceeded the integrated smoothed KL by "
        f"{gaps.min():.2f} to {gaps.max():.2f} nats (error at most {margins.max():.2f}), against "
        f"ln N = {largest:.2f}; smoothed-kl {'agreed' if agrees else 'disagreed'} on the last."
    )


def two_particle_gap(seed: int, full: bool) -> tuple[bool, str]:
    """For the particles ±1, the divergence integrated from its definition falls short of the
    closed form by between 0.4 and ln 2, and `smoothed-kl` finds the same gap. The integral gets 6
    standard errors, so the false-alarm rate is below 10⁻⁶.
    """
    setting = np.array([[1.0], [-1.0]]), 1.0, 0.5
    gap, margin = integrated_gap(*setting, seed)
    agrees = command_agrees(*setting, gap, margin)
    return bool(agrees and 0.4 < gap - margin < gap + margin < np.log(2)), (
        f"integrated from its definition, the divergence is {gap:.3f} ± {margin:.3f} below the "
        f"closed form; smoothed-kl {'agreed' if agrees else 'disagreed'}"
    )


def posterior_moments(live: History, baseline: int) -> tuple[np.ndarray, np.ndarray]:
    """The exact mean and variance of each logit against the baseline, of shape (runs, arms − 1).

    Given the baseline's reward the arms are independent, so two nested quadratures suffice.
    """
    reference = live.prior_scale * np.linspace(-6, 6, 121)
    logit = live.prior_scale * np.linspace(-9, 9, 721)
    pulls, wins = (np.delete(c, baseline, axis=1)[..., None] for c in (live.pulls, live.wins))
    log_likelihood = wins * logit - pulls * np.logaddexp(0, logit)
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=-1, keepdims=True))
    prior = np.exp(-0.5 * ((logit[:, None] + reference) / live.prior_scale) ** 2)
    mass, first, second = ((likelihood * logit**power) @ prior for power in range(3))
    weights = mass.prod(axis=1, keepdims=True) * np.exp(-0.5 * (reference / live.prior_scale) ** 2)
    weights /= weights.sum(axis=-1, keepdims=True)
    mean = (weights * first / mass).sum(axis=-1)
    return mean, (weights * second / mass).sum(axis=-1) - mean**2


def standardised_moments(live: History, baseline: int) -> tuple[float, float]:
    """The mean and mean square of the last particles, in units of the exact posterior: 0 and 1."""
    mean, variance = posterior_moments(live, baseline)
    logits = logits_against(live.particles[-1], baseline)
    scores = (logits - mean[..., None]) / np.sqrt(variance)[..., None]
    return float(scores.mean()), float((scores**2).mean())


def posterior_match(seed: int, full: bool) -> tuple[bool, str]:
    """After 500 rounds the particles, standardised by the exact posterior from quadrature, have
    mean 0 ± 0.15 and mean square 1 ± 0.2; particles run at twice the temperature must fail.
    Both limits are over 5 standard errors from the measured values, so the false-alarm rate is
    below 10⁻⁵.
    """

    def matches(mean: float, square: float) -> bool:
        return abs(mean) < MEAN_TOLERANCE and abs(square - 1) < VARIANCE_TOLERANCE

    mean, square = standardised_moments(_live(seed, full), BASELINE)
    hot = standardised_moments(_live(seed, full, temperature=2.0), BASELINE)
    return matches(mean, square) and not matches(*hot), (
        f"Standardised by the exact posterior, the particles had mean {mean:.3f} and mean square "
        f"{square:.3f}; a control at twice the temperature had mean square {hot[1]:.2f}."
    )
