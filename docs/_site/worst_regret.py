"""The figure of the README and the front page: the worst regret over the gaps, against T.

It takes minutes, so `make figure` draws it and the site only shows it.
"""

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import ole

PENALTY = 1.0
RUNS = {10**2: 64, 10**3: 64, 10**4: 32, 10**5: 8, 10**6: 4}
LONGEST_FINITE = 10**5  # a round of ole-finite costs of order √T here
Curves = dict[float | None, dict[str, dict[int, float]]]  # by penalty, agent and horizon


def _rewards(gap: float) -> list[float]:
    return [0.5 - gap / 2, 0.5 + gap / 2]


def worst_regret(name: str, horizon: int, penalty: float | None) -> float:
    """On two arms, against the first. The gaps have both signs, and fall by √10 from 1 to 1/√T."""
    steps = round(math.sqrt(horizon))
    sizes = np.round(np.geomspace(1, steps, round(math.log10(horizon)) + 1)) / steps
    table = [_rewards(step / steps) for step in range(-steps, steps + 1)]
    agent: Any = ole.agent(name, functions=table) if name == "ole-finite" else name
    # Uniform play expects the same regret in every round.
    rounds = min(horizon, 10**4) if name == "uniform" else horizon
    means = []
    for gap in (*sizes, *-sizes):
        given = {"horizon": rounds, "runs": RUNS[rounds], "kl_penalty": penalty}
        (result,) = ole.simulate(_rewards(gap), agent, baseline=0, **given).agents.values()
        if result.diverged or result.unmet_hypothesis:
            raise RuntimeError(f"no theorem covers the runs of {name} at the gap {gap}")
        means.append(result.regrets.mean() * horizon / rounds)
    return max(means)


def worst_regret_curves() -> Curves:
    agents = {None: ["uniform", "ole-proved"], PENALTY: ["uniform", "ole-proved", "ole-finite"]}
    return {
        penalty: {
            name: {
                horizon: worst_regret(name, horizon, penalty)
                for horizon in RUNS
                if name != "ole-finite" or horizon <= LONGEST_FINITE
            }
            for name in names
        }
        for penalty, names in agents.items()
    }


def draw(figure: Figure, curves: Curves, colours: dict[str, str]) -> None:
    panels = figure.subplots(1, 2, sharey=True)
    for axes, lines in zip(panels, curves.values(), strict=True):
        for name, points in lines.items():
            label = "uniform play" if name == "uniform" else name
            axes.loglog(
                *zip(*points.items(), strict=True),
                "o-",
                color=colours[name],
                label=label,
                markersize=4,
            )
        axes.set(xlabel="horizon T")
    horizons, last = np.array([10**4, max(RUNS)]), curves[None]["ole-proved"][max(RUNS)]
    guide = last / 3 * np.sqrt(horizons / max(RUNS))
    panels[0].plot(horizons, guide, ":", color="black", label="the slope of √T")
    panels[0].set(title="Plain regret: like √T", ylabel="worst regret over the gaps")
    panels[1].set(title=f"With the KL penalty {PENALTY:g}: logarithmic")
