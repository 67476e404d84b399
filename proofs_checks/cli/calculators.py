"""`ole-check pac-bayes`, `freedman`, `eluder` and `schedules`: the formulas of `theory`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ole.cli.terminal import EncodingOption, JsonFlag, console, print_json
from theory.errors import InputError, representable

Option = typer.Option
Delta = Annotated[float, Option(help="The chance δ that the bound fails.")]


def report(values: Mapping[str, tuple[Any, str]], json: bool) -> None:
    """Each value under its key, with what it means."""
    for key, (value, _) in values.items():
        if isinstance(value, float):  # exact constants are text
            representable(value, f"the value of {key}")
    if json:
        return print_json({key: value for key, (value, _) in values.items()})
    for key, (value, meaning) in values.items():
        shown = f"{value:.6g}" if isinstance(value, float) else value
        console().print(f"{key:15}{shown}\n{'':15}{meaning}", soft_wrap=True)


def pac_bayes(
    risk: Annotated[float, Option(help="The posterior's empirical risk, in [0, 1].")],
    kl: Annotated[float, Option(help="Its divergence from the prior, in nats.")],
    m: Annotated[int, Option("--m", help="The number of examples.")],
    delta: Delta = 0.05,
    smoothing: Annotated[
        tuple[float, float, int] | None,
        Option(metavar="L H D", help="For Theorem 3.2: Lipschitz constant, bandwidth, dimension."),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """PAC-Bayes bounds on the true risk. One of 1 or more says nothing."""
    from theory import pac_bayes as formulas

    given = risk, kl, m, delta
    values = {
        "mcallester": (formulas.mcallester_bound(*given), "eq. 3.1"),
        "pac_bayes_kl": (formulas.pac_bayes_kl_bound(*given), "the kl form, which is never larger"),
    }
    if smoothing:
        meaning = "Theorem 3.2 as repaired, with the smoothing term L·h·√(2d)"
        values["smoothed"] = formulas.smoothed_bound(*given, *smoothing), meaning
    report(values, json)


def freedman(
    variance: Annotated[float, Option(help="A bound on the sum of the conditional variances.")],
    increment: Annotated[float, Option(help="A bound on each increment.")],
    delta: Delta = 0.05,
    level: Annotated[float | None, Option(help="Also bound the chance of this level.")] = None,
    json: JsonFlag = False,
) -> None:
    """Freedman's bound for a martingale."""
    from theory.concentration import freedman_bound, freedman_tail

    meaning = f"the martingale ends below this with probability at least 1 − {delta:g}"
    values = {"level": (freedman_bound(variance, increment, delta), meaning)}
    if level is not None:
        meaning = f"at most this is the chance that it ends at {level:g} or above"
        values["tail"] = freedman_tail(level, variance, increment), meaning
    report(values, json)


def eluder(
    file: Annotated[Path, typer.Argument(help="CSV or .npy: a function a row, a point a column.")],
    epsilon: Annotated[str, Option(help="The scale ε.")],
    definition: Annotated[
        str, Option(help="russo-van-roy, or paper for Definition D.2.")
    ] = "russo-van-roy",
    encoding: EncodingOption = None,
    json: JsonFlag = False,
) -> None:
    """The eluder dimension of a table of functions, with a longest sequence."""
    from proofs_checks.bounds.particle_file import read_particles
    from theory.eluder import eluder_dimension

    table = read_particles(file, encoding)
    if table.ndim != 2:
        raise InputError(f"{file} must hold a table, with a function in each row")
    found = eluder_dimension(table.tolist(), epsilon, definition)
    if json:
        return print_json(found)
    console().print(f"Eluder dimension {found['dimension']}, at the scale {found['scale']:g}.")
    for step in found["sequence"]:
        first, second = step["functions"]
        console().print(f"  At point {step['point']}, functions {first} and {second} part.")


def schedules(
    horizon: Annotated[int, Option(help="T, the number of rounds.")],
    step: Annotated[float, Option(help="η₀, the first step size.")] = 1.0,
    power: Annotated[float, Option(help="The step is η₀/t^power.")] = 0.5,
    size: Annotated[float, Option(help="N₀ or B₀, the first ensemble or batch size.")] = 16.0,
    json: JsonFlag = False,
) -> None:
    """The sums that Theorem 5.1 charges for the schedules of App. G.3."""
    from theory.schedules import doubling_sum, logarithmic_sum, step_sum

    values = {
        "steps": (step_sum(step, power, horizon), f"Σ ηₜ, for ηₜ = {step:g}/t^{power:g}"),
        "logarithmic": (logarithmic_sum(size, horizon), f"Σ 1/Nₜ, for Nₜ = ⌈{size:g}·ln(t + 1)⌉"),
        "doubling": (doubling_sum(size, horizon), f"Σ 1/Nₜ, for Nₜ = {size:g}·2^⌊log₂ t⌋"),
    }
    report(values, json)
