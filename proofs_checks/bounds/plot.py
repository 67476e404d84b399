"""Regret curves and their bounds in one picture."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ole.io.plots import COLOURS, draw_curves, legend, save


def plot_bounds(result: Mapping[str, Any], path: Path) -> None:
    """An upper bound is a level line: it is for an agent tuned to the horizon, and regret grows."""
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    axes, horizon = figure.add_subplot(), result["horizon"]
    draw_curves(axes, {name: run["curve"] for name, run in result["simulated"].items()})
    upper = [row for row in result["bounds"] if row["side"] == "upper"]
    agents = list(dict.fromkeys([*result["simulated"], *(row["agents"][0] for row in upper)]))
    for number, agent in enumerate(agents):
        if own := [row for row in upper if row["agents"] == [agent]]:
            best = min(own, key=lambda row: row["value"])
            label = f"bound for {agent}: {round(best['value']):,.9g}"
            label += "" if best["informative"] else " (says nothing)"
            colour = COLOURS[number % len(COLOURS)]
            axes.plot([1, horizon], [best["value"]] * 2, "--", color=colour, label=label)
    t = np.geomspace(2, horizon, 100)
    axes.plot(t, result["uniform_regret"] * t / horizon, color="grey", lw=1, label="uniform play")
    for row in result["bounds"]:
        if row["claim"] == "prop-I.2/known-baseline" and row["value"]:
            slope = row["value"] / np.log(horizon)
            axes.plot(t, slope * np.log(t), ":", color="black", label="Lai–Robbins (asymptotic)")
    axes.set(xscale="log", xlabel="round t", ylabel="cumulative regret")
    if result["worst_regret"]:
        axes.set_yscale("log")
    legend(axes, loc="center left", bbox_to_anchor=(1, 0.5))
    runs = f"; mean of {result['runs']:,} runs, with 95% bands" if result["simulated"] else ""
    figure.suptitle(f"Proved bounds at T = {horizon:,}{runs}", fontsize="medium")
    save(figure, path)
