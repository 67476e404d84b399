"""The style of plots. Bands and bars are 95% intervals for the mean."""

import io
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from ole.io.store import write_atomically
from theory.errors import InputError

Curve = Sequence[Mapping[str, Any]]
COLOURS = matplotlib.color_sequences["tab10"]
DASHES = ("-", "--", "-.", ":")
DPI = 110


def plain(text: str) -> str:
    """Keep a user's dollar signs from being read as mathematics."""
    return text.replace("$", r"\$")


def line_label(name: str, diverged: int) -> str:
    return f"{name} ({diverged} diverged, left out)" if diverged else name


def legend(axes: Axes, **placement: Any) -> None:
    # Named explicitly, or Matplotlib would drop a label that starts with an underscore.
    labels = [textwrap.fill(str(line.get_label()), 44) for line in axes.lines]
    axes.legend(axes.lines, labels, frameon=False, fontsize="small", **placement)


def check_destination(path: Path) -> None:
    formats = sorted(FigureCanvasBase.get_supported_filetypes())
    if path.suffix[1:].lower() not in formats:
        raise InputError(f"the plot's name must end in a format such as .png, .svg or .pdf: {path}")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent} for the plot")


def save(figure: Figure, path: str | Path) -> None:
    content, path = io.BytesIO(), Path(path)
    figure.savefig(content, format=path.suffix[1:].lower() or None, dpi=DPI)
    write_atomically(path, content.getvalue())


def draw_curves(axes: Axes, curves: Mapping[str, Curve], marker: str | None = None) -> None:
    for number, (label, curve) in enumerate(curves.items()):
        at, mean, error = (np.array([p[key] for p in curve], float) for key in ("t", "mean", "se"))
        colour, dash = COLOURS[number % len(COLOURS)], DASHES[number // len(COLOURS) % len(DASHES)]
        axes.plot(at, mean, dash, color=colour, marker=marker, markersize=4, label=plain(label))
        axes.fill_between(at, mean - 1.96 * error, mean + 1.96 * error, fc=colour, alpha=0.2)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def scale_regret_axis(axes: Axes, finals: Sequence[float | None], room_below: float = 30) -> None:
    """Linear, where log T growth is a straight line, unless one agent would flatten the rest."""
    positive = [value for value in finals if value]
    if positive and max(positive) > 8 * min(positive):
        axes.set_yscale("log")
        axes.set_ylim(min(positive) / room_below, 2 * max(positive))
    else:
        axes.set_ylim(bottom=0)
