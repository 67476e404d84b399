"""The ranking plot: scores with intervals, the chance of being best, and clear leads."""

import warnings
from pathlib import Path
from typing import Any

from ole.comparisons.wording import SCALES, lead, scale, short
from theory.errors import InputError

MAX_ROWS = 60
FORMATS = (".png", ".svg", ".pdf")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"the plot must end in .png, .svg or .pdf: {path}")


def plot_ranking(result: dict[str, Any], path: str | Path) -> None:
    """Draw the top 60 items of a result of `fit` to a PNG, SVG or PDF file."""
    for warning in draw_ranking(result, path):
        warnings.warn(warning, stacklevel=2)


def draw_ranking(result: dict[str, Any], path: str | Path) -> list[str]:
    """Returns a warning for each font that the names need and the machine lacks."""
    from matplotlib.figure import Figure

    from ole.io.fonts import fonts_for
    from ole.io.plots import save

    check_format(Path(path))
    items = result["items"][:MAX_ROWS]
    rows, names = range(len(items)), [short(item["name"]) for item in items]
    leads = [
        f"{short(below['name'])}, by {lead(result, below)}" if (below := item["leads"]) else ""
        for item in items
    ]
    fonts = fonts_for([*names, *leads, scale(result)])
    figure = Figure(figsize=(10, 1.5 + 0.22 * len(items)), layout="constrained")
    scores, chances, leading = figure.subplots(1, 3, sharey=True, width_ratios=[4, 0.8, 1])
    colours = [f"C{(item['group'] - 1) % 10}" for item in items]
    scores.axvline(SCALES[result["scale"]].level, color="0.8", linewidth=1)
    scores.hlines(rows, [i["low"] for i in items], [i["high"] for i in items], colors=colours)
    scores.scatter([item["score"] for item in items], rows, c=colours, s=18, zorder=3)
    scores.set_yticks(rows, names, parse_math=False, fontfamily=fonts.families)
    scores.set(xlabel="score, with 95% interval", ylim=(len(items) - 0.4, -0.6))
    scores.grid(axis="y", color="0.94")
    scores.set_axisbelow(True)
    bars = chances.barh(rows, [item["p_best"] for item in items], color=colours)
    labels = [f"{item['p_best']:.0%}" if item["p_best"] >= 0.005 else "" for item in items]
    chances.bar_label(bars, labels, padding=2, fontsize=8)
    chances.set(xlabel="P(best)", xlim=(0, 1.4), xticks=[])
    chances.tick_params(left=False)
    scores.spines[["top", "right"]].set_visible(False)
    chances.spines[["top", "right", "bottom"]].set_visible(False)
    for row, text in enumerate(leads):
        leading.text(0, row, text, va="center", size=9, parse_math=False, family=fonts.families)
    leading.set_title("clearly leads (± se)", loc="left", size=10)
    leading.set_axis_off()
    note = f"Scores are {scale(result)}."
    figure.supxlabel(note, size=9, parse_math=False, family=fonts.families)
    figure.suptitle(_title(result), fontsize=11)
    with warnings.catch_warnings():
        # Matplotlib's own come one a character, and name no font that would help.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        save(figure, path)
    return fonts.warnings


def _title(result: dict[str, Any]) -> str:
    size = len(result["items"])
    title = f"{size} items, {result['comparisons']:,} comparisons"
    if size > MAX_ROWS:
        title = f"The top {MAX_ROWS} of {title}"
    if result["groups"] > 1:
        title += f"\n{result['groups']} disconnected groups: only the prior orders the colours"
    return title if result["converged"] else title + "\nThe sampler has not converged"
