"""The plot of one simulation."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ole.io.plots import check_destination, draw_curves, legend, line_label, save, scale_regret_axis


def plot_regret(result: Mapping[str, Any], path: str | Path) -> None:
    """Draw what `simulate` returned, against a logarithmic time axis."""
    check_destination(Path(path))
    agents = result["agents"]
    panels = {"curve": "regret"}
    if "kl_penalty" in result:
        panels["curve"] += f", with the KL penalty {result['kl_penalty']:g}"
    if all("pair_regret_curve" in summary for summary in agents.values()):
        panels["pair_regret_curve"] = "pair regret"
    figure = Figure(figsize=(3 + 4.5 * len(panels), 4.4), layout="constrained")
    for number, (key, name) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), number)
        draw_curves(
            axes,
            {
                line_label(agent, summary["diverged"]): summary[key]
                for agent, summary in agents.items()
            },
        )
        if result.get("lower_bound"):
            t = np.geomspace(1, result["horizon"], 100)
            label = f"Lai–Robbins {result['lower_bound']:.3g} ln t (asymptotic only)"
            axes.plot(t, result["lower_bound"] * np.log(t), ":", color="black", label=label)
        scale_regret_axis(axes, [summary[key][-1]["mean"] for summary in agents.values()])
        axes.set(xscale="log", xlabel="round t", ylabel=f"cumulative {name}")
        legend(axes)
    figure.suptitle(f"Mean of {result['runs']:,} runs, with 95% bands", fontsize="medium")
    save(figure, path)
