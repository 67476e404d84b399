"""What `simulate` returns. Each result is also the dict that `ole simulate --json` prints."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import polars as pl

    from ole.experiments.simulator import Played

Floats = NDArray[np.float64]
TAIL_SHARE = 1 / 20


def mean_and_error(values: Floats) -> tuple[float | None, float | None]:
    """The mean and its standard error; None for whichever too few runs leave undefined."""
    count = len(values)
    error = float(values.std(ddof=1) / count**0.5) if count > 1 else None
    return float(values.mean()) if count else None, error


def median_and_tail(values: Floats) -> tuple[float | None, float | None]:
    """The tail is the mean of the worst twentieth, rounded up to a whole number of runs."""
    if not len(values):
        return None, None
    worst = np.sort(values)[-math.ceil(TAIL_SHARE * len(values)) :]
    return float(np.median(values)), float(worst.mean())


class AgentResult(dict[str, Any]):
    """One agent's results. Runs that diverged are left out of every summary."""

    costs: Mapping[str, Floats]
    """Each run's final cost by name, such as `regret`; NaN where the run diverged."""

    @classmethod
    def of(cls, played: "Played", unmet: str | None = None) -> "AgentResult":
        result, sound = cls(), ~played.diverged
        names = sorted(played.costs, key=lambda name: name != "regret")
        result.costs = {name: np.where(sound, played.costs[name][-1], np.nan) for name in names}
        for name in names:
            points = [mean_and_error(row[sound]) for row in played.costs[name]]
            result[f"{name}_mean"], result[f"{name}_se"] = points[-1]
            spread = median_and_tail(result.costs[name][sound])
            result[f"{name}_median"], result[f"{name}_tail"] = spread
            result["curve" if name == "regret" else f"{name}_curve"] = [
                {"t": int(t), "mean": mean, "se": error}
                for t, (mean, error) in zip(played.times, points, strict=True)
            ]
        result["diverged"] = int(played.diverged.sum())
        result["rounds_per_second"] = int(played.times[-1]) * len(sound) / played.seconds
        result["compile_seconds"] = played.compile_seconds
        if unmet:
            result["unmet_hypothesis"] = unmet
        return result

    @property
    def regrets(self) -> Floats:
        """Each run's regret at the horizon."""
        return self.costs["regret"]

    @property
    def regret_mean(self) -> float | None:
        """None if every run diverged."""
        return self["regret_mean"]

    @property
    def regret_se(self) -> float | None:
        """The standard error of that mean."""
        return self["regret_se"]

    @property
    def regret_median(self) -> float | None:
        """The regret of a typical run."""
        return self["regret_median"]

    @property
    def regret_tail(self) -> float | None:
        """The mean of the worst twentieth of runs, which shows those that settled on a bad arm."""
        return self["regret_tail"]

    @property
    def diverged(self) -> int:
        """How many runs diverged."""
        return self["diverged"]

    @property
    def unmet_hypothesis(self) -> str | None:
        """Why the theorem of `ole-proved` or `ole-finite` does not cover this environment."""
        return self.get("unmet_hypothesis")


class Simulation(dict[str, Any]):
    """The results of several agents in one environment."""

    @property
    def agents(self) -> Mapping[str, AgentResult]:
        """By label."""
        return self["agents"]

    @property
    def horizon(self) -> int:
        """The rounds in a run."""
        return self["horizon"]

    @property
    def runs(self) -> int:
        """The runs of each agent."""
        return self["runs"]

    @property
    def lower_bound(self) -> float | None:
        """The coefficient of ln T in the asymptotic lower bound, where one is known."""
        return self["lower_bound"]

    def to_frame(self) -> "pl.DataFrame":
        """A row for each agent and run, with its final costs; null where the run diverged."""
        import polars as pl

        return pl.concat(
            pl.DataFrame({"agent": label, "run": range(self.runs), **result.costs}).fill_nan(None)
            for label, result in self.agents.items()
        )
