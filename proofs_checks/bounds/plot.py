"""Regret, a user's formula and the proved bounds in one picture, on log axes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from ole.io.plots import COLOURS, draw_curves, legend, plain, save
from proofs_checks.bounds.results import BoundRow, BoundsReport, CellRow

MAX_TICKS = 8
TALLEST = 1e100  # a log axis overflows not far above
Rows = Sequence[BoundRow | CellRow]


def plot_bounds(report: BoundsReport, path: Path) -> None:
    """A panel over the horizons and one over the swept key; with neither, one over the rounds."""
    rows: Rows = report.tested or report.bounds
    key, last = report["sweep"], report["environment"]
    overs = ["T"] * (len({row["horizon"] for row in rows}) > 1)
    overs += [key] * (bool(rows) and isinstance(last.get(key), int | float))
    figure = Figure(figsize=(9, 4.8 if len(overs) < 2 else 8), layout="constrained")
    panels = figure.subplots(max(len(overs), 1), squeeze=False)[:, 0]
    for axes, over in zip(panels, overs, strict=False):
        _draw_cells(axes, report, over)
    if not overs:
        _draw_rounds(panels[0], report)
    for axes in panels:
        axes.set_ylabel("cumulative regret")
        for line in axes.lines:
            heights = np.asarray(line.get_ydata(), float)
            line.set_ydata(np.where(heights < TALLEST, heights, np.nan))
        axes.relim()
        if any((np.asarray(line.get_ydata(), float) > 0).any() for line in axes.lines):
            axes.set_yscale("log")
        if axes.lines:
            legend(axes, loc="center left", bbox_to_anchor=(1, 0.5))
    where = "on the worst instances found" if report.worst else plain(f"in “{last['kind']}”")
    runs = f"; mean of {report['runs']:,} runs, with 95% bands" if report.tested else ""
    figure.suptitle(f"Regret and its bounds {where}{runs}", fontsize="medium")
    save(figure, path)


def _colours(report: BoundsReport) -> dict[str, Any]:
    """In the order in which `draw_curves` takes them."""
    upper = [row for row in report.bounds if row["side"] == "upper"]
    if report["bound"] is not None:  # other agents' bounds would crowd out the formula
        upper = [row for row in upper if "measured" in row] or upper
    covered = (row["agents"][0] for row in upper)
    agents = dict.fromkeys([*report["simulated"], *covered])
    return {agent: COLOURS[number % len(COLOURS)] for number, agent in enumerate(agents)}


def _formula_label(report: BoundsReport) -> str:
    at = ", C = 1" * ("least_constant" in report.tested[0])
    return plain(f"{report['bound']}{at}")


def _draw_cells(axes: Axes, report: BoundsReport, over: str) -> None:
    """Over T at the sweep's last value, or over the swept key at the longest horizon."""
    rows: Rows = report.tested or report.bounds
    fixed, key = "variant" if over == "T" else "horizon", report["sweep"]

    def along(group: Sequence[Any]) -> list[tuple[float, Any]]:
        chosen = [row for row in group if row[fixed] == rows[-1][fixed]]  # type: ignore[literal-required]
        places = [row["horizon"] if over == "T" else row["environment"][over] for row in chosen]
        return sorted(zip(places, chosen, strict=True), key=lambda point: point[0])

    def line(points: Sequence[tuple[float, Any]], name: str, style: str, **look: Any) -> None:
        heights = np.array([row[name] for _, row in points], float)
        axes.plot([x for x, _ in points], heights, style, **look)

    colours = _colours(report)
    played = {a: along([r for r in report.tested if r["agent"] == a]) for a in report["simulated"]}
    curves = {
        agent: [{"t": x, "mean": row["regret_mean"], "se": row["regret_se"]} for x, row in points]
        for agent, points in played.items()
    }
    draw_curves(axes, curves, marker="o")
    values = {tuple(row["value"] for _, row in points): agent for agent, points in played.items()}
    for agent, points in played.items():
        if report["delta"] is not None:
            label = plain(f"{agent}, {1 - report['delta']:g} quantile")
            line(points, "measured", "^:", color=colours[agent], label=label, markersize=4)
        if report["bound"] is not None and agent in values.values():
            # In a search each agent has its own instances, and the formula may differ with them.
            label = _formula_label(report) + plain(f", for {agent}") * (len(values) > 1)
            colour = colours[agent] if len(values) > 1 else "black"
            line(points, "value", "-.", color=colour, linewidth=2, label=label)
    for agent, colour in colours.items():
        own = [r for r in report.bounds if r["side"] == "upper" and r["agents"] == [agent]]
        if report.worst:  # only its own instances are worst for it
            own = [row for row in own if "measured" in row]
        least = dict(along(sorted(own, key=lambda row: -(row["value"] or 0))))
        if least:
            line([*least.items()], "value", "--", color=colour, label=f"proved for {agent}")
    ticks = sorted({x for x, _ in along(rows)})
    axes.set(xlabel="horizon T" if over == "T" else plain(over))
    axes.set_xscale("log" if ticks[0] > 0 else "linear")
    if len(ticks) <= MAX_TICKS:
        axes.set_xticks(ticks, [f"{x:,}" if isinstance(x, int) else f"{x:.3g}" for x in ticks])
        axes.xaxis.set_minor_formatter(NullFormatter())
    if key:
        title = f"the last value of {key}" if over == "T" else f"T = {report['horizon']:,}"
        axes.set_title(plain(f"At {title}"), fontsize="medium")


def _draw_rounds(axes: Axes, report: BoundsReport) -> None:
    """A bound is a level line: it is for an agent tuned to the horizon, and regret only grows."""
    horizon, ends = report["horizon"], [1, report["horizon"]]
    rows = [row for row in report.bounds if row["environment"] == report["environment"]]
    draw_curves(axes, {name: run["curve"] for name, run in report["simulated"].items()})
    if report["bound"] is not None:
        last = {row["agent"]: row["value"] or 0 for row in report.tested}
        for value in dict.fromkeys(last.values()):
            axes.plot(ends, [value] * 2, "-.", color="black", lw=2, label=_formula_label(report))
    for agent, colour in _colours(report).items():
        own = [row for row in rows if row["side"] == "upper" and row["agents"] == [agent]]
        if own:
            best = min(own, key=lambda row: row["value"] or 0)
            label = f"proved for {agent}: {round(best['value'] or 0, 0):,.9g}"
            label += "" if best["informative"] else " (says nothing)"
            axes.plot(ends, [best["value"] or 0] * 2, "--", color=colour, label=label)
    t = np.geomspace(2, horizon, 100)
    if report["uniform_regret"] is not None:
        uniform = report["uniform_regret"] * t / horizon
        axes.plot(t, uniform, color="grey", lw=1, label="uniform play")
    for row in rows:
        if row["claim"] == "prop-I.2/known-baseline" and row["value"]:
            slope = row["value"] / np.log(horizon)
            axes.plot(t, slope * np.log(t), ":", color="black", label="Lai–Robbins (asymptotic)")
    axes.set(xscale="log", xlabel=f"round t, of T = {horizon:,}")
