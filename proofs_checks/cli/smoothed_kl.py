"""`ole-check smoothed-kl`: the closed form of Theorem 3.2 beside the true KL."""

from decimal import ROUND_CEILING, Decimal, localcontext
from pathlib import Path
from typing import Annotated

import typer

from ole.cli.terminal import EncodingOption, JsonFlag, console, print_json
from theory.errors import InputError


def smoothed_kl(
    file: Annotated[Path, typer.Argument(help="CSV or .npy, one particle a row.")],
    sigma0: Annotated[float, typer.Option(help="The prior's standard deviation.")],
    h: Annotated[float, typer.Option("--h", help="The smoothing bandwidth.")],
    prior_mean: Annotated[
        str, typer.Option(help="One number, or one for each column, comma-separated.")
    ] = "0",
    encoding: EncodingOption = None,
    json: JsonFlag = False,
) -> None:
    """Compare the smoothed KL's closed form (Theorem 3.2) with its true value."""
    from proofs_checks.bounds.particle_file import read_particles
    from theory import mixture_kl

    try:
        mean = [float(number) for number in prior_mean.split(",")]
    except ValueError:
        raise InputError(f"--prior-mean takes numbers, not {prior_mean!r}") from None
    particles = read_particles(file, encoding)
    result = mixture_kl.smoothed_kl(particles, sigma0, h, mean[0] if len(mean) == 1 else mean)
    if json:
        print_json(result)
        return
    closed_form, exact, error = (result[key] for key in ("closed_form", "exact", "error"))
    console().print(
        f"Smoothed KL in nats (N = {len(particles):,}, d = {particles[0].size:,})\n"
        f"  closed form  {closed_form:.14g}  (an upper bound)\n"
        f"  exact        {with_error(exact, error)}\n"
        f"  gap          {with_error(closed_form - exact, error)}  (at most ln N)"
    )


def with_error(value: float, error: float) -> str:
    """The error, rounded up to one digit, and the value down to that digit's place."""
    if error == 0:
        return f"{value:.14g}"
    with localcontext(prec=1, rounding=ROUND_CEILING):
        bar = +Decimal(repr(error))
    with localcontext(prec=1000):
        shown = Decimal(value).quantize(Decimal(1).scaleb(bar.adjusted()))
    return f"{shown:g} ± {bar:g}"
