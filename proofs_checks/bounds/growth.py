"""Exponents: the slopes of regret, of the formula and of the least constant, on log axes.

Their errors come from resampling whole runs, so unlike the verdicts they are approximate.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from proofs_checks.bounds import judging
from proofs_checks.bounds.results import CellRow, GrowthRow
from proofs_checks.bounds.trials import CellTrial

RESAMPLES = 200
LEVELLED = 1 / 3  # a slope that falls below this share of the fitted one has levelled off


class _LogPoint(NamedTuple):
    """Points of one `line` differ only in what `x` measures. `noise` is the resampled change."""

    line: int
    x: float
    y: float
    noise: np.ndarray


def growth_row(cells: Sequence[tuple[CellTrial, CellRow]], over: str, miss: float) -> GrowthRow:
    """For one agent's cells. `miss` is the chance of wrongly saying that C keeps growing."""
    regret, formula, constant = [], [], []
    for trial, row in cells:
        x = row["horizon"] if over == "T" else row["environment"].get(over)
        if not (isinstance(x, int | float) and x > 0):
            continue
        place = row["variant"] if over == "T" else row["horizon"], math.log(x)
        if row["regret_mean"] > 0:
            regret.append(_LogPoint(*place, math.log(row["regret_mean"]), _noise(trial, None)))
        if row["value"] is not None and row["value"] > 0:
            formula.append(_LogPoint(*place, math.log(row["value"]), np.zeros(RESAMPLES)))
        if trial.stated and (least := row.get("least_constant")):
            nudged = trial.stated.least_constant(trial.situation, 1.001 * row["measured"]) or least
            noise = (nudged / least - 1) / 0.001 * _noise(trial, trial.stated.delta)
            constant.append(_LogPoint(*place, math.log(least), noise))
    trial, runs = cells[0][0], cells[0][0].player.runs
    exponent, error = _slope(regret)
    found = GrowthRow(
        agent=trial.player.label, over=over, exponent=exponent, low=None, high=None,
        formula_exponent=_slope(formula)[0],
    )  # fmt: skip
    if exponent is not None and runs > 1:
        margin = _margin(error, runs, 0.025)
        found["low"], found["high"] = exponent - margin, exponent + margin
    if "least_constant" in cells[0][1]:
        found["constant_exponent"] = _slope(constant)[0]
        found["constant_keeps_growing"] = runs > 1 and _keeps_growing(constant, over, runs, miss)
    return found


def _keeps_growing(points: list[_LogPoint], over: str, runs: int, miss: float) -> bool:
    """As T grows, or towards either end of a key: a bound may fail as the gap shrinks."""
    slope, error = _slope(points)
    if slope is None or (over == "T" and slope < 0):
        return False
    if abs(slope) <= _margin(error, runs, miss / 2) + judging.ROUNDING:
        return False
    later = []
    for line in {point.line for point in points}:
        along = sorted((p for p in points if p.line == line), key=lambda p: p.x * slope)
        later += along[min(len(along) // 2, len(along) - 2) :]
    return (_slope(later)[0] or 0) / slope > LEVELLED


def _margin(error: float, runs: int, miss: float) -> float:
    return -float(special.stdtrit(runs - 1, miss)) * error * math.sqrt(runs / (runs - 1))


def _noise(trial: CellTrial, delta: float | None) -> np.ndarray:
    """Cells share their seeds, so each resample takes the same runs from every cell."""
    regrets, random = trial.home.regrets, np.random.default_rng(trial.seed)
    again = [judging.measure(random.choice(regrets, len(regrets)), delta) for _ in range(RESAMPLES)]
    return np.array(again) / judging.measure(regrets, delta) - 1


def _slope(points: Sequence[_LogPoint]) -> tuple[float | None, float]:
    """By least squares, with one slope for all lines; and its standard error."""
    lines, x = np.array([p.line for p in points]), np.array([p.x for p in points])
    centred = np.array([point.x - x[lines == point.line].mean() for point in points])
    if (spread := centred @ centred) < 1e-20:
        return None, 0.0
    slope = centred @ [point.y for point in points] / spread
    return float(slope), float(np.std(centred @ [point.noise for point in points]) / spread)
