"""The site's plots, each in a light and a dark version."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from _site import worst_regret
from theory import btl, mixture_kl, schedules

PHONE_WIDTH = 4.0  # inches: at this width a phone shows the lettering at nearly its full size
BLUE, ORANGE, GREEN, GREY = "#2b7bba", "#e07b00", "#2a9d55", "#888888"


def story(figure: Figure, curves: Mapping[str, Any]) -> None:
    panels = figure.subplots(2, 1)
    for axes, key, colour in zip(panels, ("fixed_gaps", "worst_gap"), (BLUE, ORANGE), strict=True):
        t, mean, error = (
            np.array([point[k] for point in curves[key]]) for k in ("t", "mean", "se")
        )
        axes.errorbar(t, mean, 1.96 * error, color=colour, marker="o", markersize=4, label="ole")
        axes.set(xscale="log", xlabel="horizon T", ylim=(0, None))
    floor = [point["bayes"] for point in curves["worst_gap"]]
    panels[1].plot(t, floor, "--", color=GREY, label="best of all learners, ≈ 0.37√T")
    panels[0].set(title="Fixed gaps: like log T", ylabel="regret")
    panels[1].set(title="Gap 1/√T: like √T")


def information(figure: Figure) -> None:
    axes, centres = figure.subplots(), np.linspace(-1, 1, 201)
    for half_width, colour, dash in ((0.001, BLUE, "-"), (0.3, GREEN, "-."), (0.7, ORANGE, "-")):
        inside = centres[np.abs(centres) + half_width <= 1]
        gain, variance = btl.information_and_variance(inside[:, None] + [-half_width, half_width])
        axes.plot(
            inside,
            gain / variance,
            dash,
            color=colour,
            label=f"two logits {2 * half_width:g} apart",
        )
    constants = btl.information_constants()
    for key, name in (("upper", "1/8"), ("sharp", "σ′(1)/2"), ("paper", "the paper's 2σ′(1)²")):
        axes.axhline(value := float(constants[f"lambda_{key}"]), color=GREY, linestyle=":")
        axes.annotate(name, (-0.75, value), xytext=(0, 3), textcoords="offset points")
    axes.set(xlabel="mean logit", ylabel="information / variance", ylim=(0.072, 0.131))
    figure.legend(loc="outside upper center", frameon=False)


def smoothed_kl(figure: Figure) -> None:
    axes, bandwidths = figure.subplots(), np.geomspace(0.1, 4, 40)
    found = [mixture_kl.smoothed_kl([[1.0], [-1.0]], 1.0, float(h)) for h in bandwidths]
    closed, exact = (np.array([point[key] for point in found]) for key in ("closed_form", "exact"))
    axes.plot(bandwidths, closed, color=ORANGE, label="closed form")
    axes.plot(bandwidths, exact, color=BLUE, marker=".", label="true divergence")
    axes.plot(bandwidths, closed - np.log(2), "--", color=GREY, label="closed form − ln 2")
    axes.set(xscale="log", xlabel="bandwidth h", ylabel="nats", ylim=(0, None))


def schedule_sums(figure: Figure) -> None:
    axes, horizons = figure.subplots(), [int(t) for t in np.geomspace(10, 10**6, 16)]
    sums: list[tuple[str, Callable[[int], float], str, str]] = [
        ("Σ 1/⌈ln(t + 1)⌉", lambda t: schedules.logarithmic_sum(1, t), ORANGE, "-"),
        ("Σ 1/√t", lambda t: schedules.step_sum(1, 0.5, t), ORANGE, "--"),
        ("doubling", lambda t: schedules.doubling_sum(1, t), BLUE, "-."),
        ("Σ 1/t", lambda t: schedules.step_sum(1, 1, t), BLUE, ":"),
    ]
    for label, value, colour, dash in sums:
        axes.loglog(horizons, [value(t) for t in horizons], dash, color=colour, label=label)
    axes.set(xlabel="horizon T", ylabel="sum")


# Each plot, its caption, and the claims on whose pages it stands.
PLOTS: dict[Callable[..., None], tuple[str, list[str]]] = {
    story: (
        "The regret of ole, with 95% intervals over 256 to 2,048 runs; each point is its own "
        "experiment, and rare runs that settle on a worse arm widen some intervals. First: rewards "
        "0.9, 0.7, 0.5, 0.3, 0.1 with baseline 2. Second: two arms, averaged over the two signs.",
        ["theorem-5.1", "remark-5.2", "cor-5.3", "theorem-5.1/lower-bound"],
    ),
    information: (
        "The ratio for two equally likely logits in [−1, 1]. A close pair reaches both sharp "
        "constants.",
        ["lemma-D.3", "lemma-D.3/sharp", "lemma-D.3/attained"],
    ),
    smoothed_kl: (
        "The particles ±1 against a standard normal prior. The true divergence is by quadrature.",
        ["theorem-3.2/closed-form", "section-C.2/equality"],
    ),
    schedule_sums: (
        "The sums that Theorem 5.1 charges. Only the lower two are logarithmic.",
        [
            "section-G.3/steps",
            "section-G.3/ensemble",
            "section-G.3/harmonic",
            "section-G.3/doubling",
        ],
    ),
}


def save(
    plot: Callable[[Figure], None], path: Path, size: tuple[float, float], style: str = "default"
) -> None:
    with matplotlib.style.context(style):
        figure = Figure(figsize=size, layout="constrained")
        plot(figure)
        for axes in figure.axes:
            if not figure.legends:
                axes.legend(frameon=False)
            axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(path, dpi=120, transparent=path.suffix == ".svg")


def draw_all(folder: Path, curves: Mapping[str, Any]) -> None:
    for plot in PLOTS:
        draw = partial(story, curves=curves) if plot is story else plot
        size = (PHONE_WIDTH, 5.4 if plot is story else 3.6)
        save(draw, folder / f"{plot.__name__}-light.svg", size)
        save(draw, folder / f"{plot.__name__}-dark.svg", size, "dark_background")


def draw_for_readme() -> None:
    colours = {"uniform": GREY, "ole-proved": BLUE, "ole-finite": ORANGE}
    draw = partial(worst_regret.draw, curves=worst_regret.worst_regret_curves(), colours=colours)
    save(draw, Path("figures/worst-regret.png"), (7.2, 3.6))
