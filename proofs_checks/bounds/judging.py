"""Whether runs contradict a bound. The tests assume only independent runs with regret ≥ 0."""

import bisect
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from theory.concentration import betting_evidence

# The simulator adds up to 1,024 costs in float32, which may be off by this share.
ROUNDING = 1e-4
MOST_RUNS = 10**9


class Judgement(NamedTuple):
    """`runs_needed` is None if the bound is contradicted, or if more runs promise nothing."""

    measured: float
    contradicted: bool
    can_contradict: bool
    runs_needed: int | None


def measure(regrets: np.ndarray, delta: float | None) -> float:
    """What a bound limits: the mean, or the least level that at most a share δ of runs pass."""
    if delta is None:
        return float(regrets.mean())
    return float(np.quantile(regrets, 1 - delta, method="inverted_cdf"))


def against_ceiling(
    regrets: np.ndarray, value: float, delta: float | None, most: float | None, miss: float
) -> Judgement:
    """A true bound is contradicted with chance at most `miss`. No run has more than `most`."""
    level = value + ROUNDING * abs(value)

    def rejects(sample: np.ndarray, runs: int) -> bool:
        if delta is None:
            return betting_evidence(sample, level, runs) >= -math.log(miss)
        above = int(np.count_nonzero(sample > level)) * runs // len(sample)
        return above > 0 and bool(special.bdtrc(above - 1, runs, delta) <= miss)

    measured, worst = measure(regrets, delta), np.array([1e100 if most is None else most])
    if rejects(regrets, len(regrets)):
        return Judgement(measured, True, True, None)
    can_contradict, needed = rejects(worst, len(regrets)), None
    if measured > level:
        # With the fewest runs whose expected evidence is enough, half of all trials would fail.
        fewest = _fewest(lambda runs: rejects(regrets, runs))
        needed = fewest and 2 * fewest
    elif not can_contradict:
        needed = _fewest(lambda runs: rejects(worst, runs))
    return Judgement(measured, False, can_contradict, needed)


def against_floor(regrets: np.ndarray, floor: float, most: float, miss: float) -> Judgement:
    """A floor on mean regret is a ceiling on what the runs save from `most`."""
    saved = against_ceiling((most - regrets).clip(0), most - floor, None, most, miss)
    return saved._replace(measured=float(regrets.mean()))


def _fewest(is_enough: Callable[[int], bool]) -> int | None:
    if not is_enough(MOST_RUNS):
        return None
    return 1 + bisect.bisect_left(range(1, MOST_RUNS), True, key=is_enough)
