"""A study's plots: regret over time, and final regret against each number that was swept."""

import math
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ole.experiments.study_file import Cell
from ole.io import plots

PANELS_A_PAGE = 6
MAX_TICKS = 8
Results = list[tuple[Cell, dict[str, Any]]]
Panels = dict[str, dict[str, list[dict[str, Any]]]]  # panel title, then line label, then points


def draw_study(title: str, results: Results, folder: Path) -> list[Path]:
    folder.mkdir(exist_ok=True)
    for earlier in (*folder.glob("regret-over-time*.png"), *folder.glob("regret-against-*.png")):
        earlier.unlink()
    written = _draw(title, _over_time(results), "round t", folder / "regret-over-time")
    for key in dict.fromkeys(key for cell, _ in results for key in _numbers(cell)):
        panels = _against(key, results)
        if any(len(points) > 1 for lines in panels.values() for points in lines.values()):
            written += _draw(title, panels, key, folder / f"regret-against-{key}")
    return written


def _numbers(cell: Cell) -> dict[str, float]:
    swept = {"horizon": cell.effort.horizon} | cell.environment.swept | cell.agent.swept
    return {key: value for key, value in swept.items() if type(value) in (int, float)}


def _panel(cell: Cell, summary: dict[str, Any], without: str = "") -> tuple[str, list[Any]]:
    """The title of the cell's panel, and its curve: pair regret where there is a free pair."""
    title = cell.environment.label(without)
    title += "" if without == "horizon" else f", T = {cell.effort.horizon:,}"
    title += "" if cell.kl_penalty is None else f", KL penalty {cell.kl_penalty:g}"
    if "pair_regret_curve" in summary:
        return f"{title} (pair regret)", summary["pair_regret_curve"]
    return title, summary["curve"]


def _over_time(results: Results) -> Panels:
    panels: Panels = defaultdict(dict)
    for cell, summary in results:
        title, curve = _panel(cell, summary)
        panels[title][plots.line_label(cell.agent.label(), summary["diverged"])] = curve
    return panels


def _against(key: str, results: Results) -> Panels:
    panels: Panels = defaultdict(lambda: defaultdict(list))
    for cell, summary in results:
        if key in _numbers(cell):
            title, curve = _panel(cell, summary, key)
            point = curve[-1] | {"t": _numbers(cell)[key], "diverged": summary["diverged"]}
            panels[title][cell.agent.label(key)].append(point)
    return {
        title: {
            plots.line_label(label, sum(p["diverged"] for p in points)): sorted(
                points, key=lambda point: point["t"]
            )
            for label, points in lines.items()
        }
        for title, lines in panels.items()
    }


def _draw(title: str, panels: Panels, x_label: str, stem: Path) -> list[Path]:
    written, titles, over_time = [], list(panels), x_label == "round t"
    for first in range(0, len(titles), PANELS_A_PAGE):
        page = titles[first : first + PANELS_A_PAGE]
        columns = min(len(page), 2)
        rows = math.ceil(len(page) / columns)
        legend_rows = max(sum(1 + len(label) // 45 for label in panels[name]) for name in page)
        height = min(max(4.2, 1.2 + 0.2 * legend_rows), 40)
        figure = Figure(figsize=(1.5 + 6.5 * columns, height * rows), layout="constrained")
        for number, name in enumerate(page, 1):
            axes, lines = figure.add_subplot(rows, columns, number), panels[name]
            plots.draw_curves(axes, lines, marker=None if over_time else "o")
            points = [point for curve in lines.values() for point in curve]
            shown = [curve[-1] for curve in lines.values()] if over_time else points
            plots.scale_regret_axis(
                axes, [point["mean"] for point in shown], 30 if over_time else 2
            )
            scale = "log" if min(point["t"] for point in points) > 0 else "linear"
            axes.set(xscale=scale, xlabel=x_label, ylabel="regret, with 95% band")
            ticks = sorted({point["t"] for point in points})
            if not over_time and len(ticks) <= MAX_TICKS:
                axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
                axes.set_xticks([], minor=True)
            axes.set_title(plots.plain(textwrap.shorten(name, 70)), fontsize="medium")
            plots.legend(axes, loc="upper left", bbox_to_anchor=(1, 1))
        figure.suptitle(plots.plain(title))
        suffix = f"-{first // PANELS_A_PAGE + 1}" if first else ""
        written.append(stem.with_name(f"{stem.name}{suffix}.png"))
        plots.save(figure, written[-1])
    return written
