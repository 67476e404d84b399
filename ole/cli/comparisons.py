"""`ole fit`, `ole next` and `ole certify`: the commands that take a file of comparisons."""

import sys
from collections.abc import Callable
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

import typer
from rich.table import Table

from ole.cli.comparison_options import Shared, takes_comparisons
from ole.cli.terminal import JsonFlag, console, print_json, warn

MAX_PRINTED = 2000


@takes_comparisons
def fit(
    shared: Shared,
    plot: Annotated[Path | None, typer.Option(help="Draw the ranking: PNG, SVG or PDF.")] = None,
    position: Annotated[
        bool, typer.Option("--position", help="Fit the first side's advantage.")
    ] = False,
    covariate: Annotated[
        list[str] | None,
        typer.Option(help="A numeric column, or each side's as FIRST,SECOND. May be repeated."),
    ] = None,
    ties: Annotated[str, typer.Option(help="half (a win each) or davidson.")] = "half",
    json: JsonFlag = False,
) -> None:
    """Score the items of a file of comparisons, with 95% intervals."""
    from ole import comparisons
    from ole.comparisons.plot import check_format, draw_ranking

    if plot:
        check_format(plot)
    result = comparisons.fit(**shared, position=position, covariates=covariate or (), ties=ties)
    if plot:
        result["warnings"] += draw_ranking(result, plot)
    _report(result, print_json if json else _print_scores)


@takes_comparisons
def next_pairs(
    shared: Shared,
    pairs: Annotated[int, typer.Option(help="How many questions.")] = 5,
    repeats: Annotated[
        bool, typer.Option("--repeats", help="Repeat pairs even if there are enough distinct ones.")
    ] = False,
    goal: Annotated[str, typer.Option(help="What to learn: ranking or best.")] = "ranking",
    json: JsonFlag = False,
) -> None:
    """Suggest the pairs worth comparing next, by information gain."""
    from ole import comparisons

    result = comparisons.next_pairs(**shared, pairs=pairs, goal=goal, repeats=repeats)
    _report(result, print_json if json else _print_pairs)


@takes_comparisons
def certify(
    shared: Shared,
    delta: Annotated[float, typer.Option(help="The chance that the bound may fail.")] = 0.05,
    logit_bound: Annotated[
        float | None,
        typer.Option(help="Clip logits here. Fix it before seeing the data, or leave it out."),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Bound the ensemble's log-loss on future comparisons (Theorem 3.2, as proved)."""
    from ole import comparisons

    result = comparisons.certify(**shared, delta=delta, logit_bound=logit_bound)
    _report(result, print_json if json else _print_certificate)


def _report(result: dict[str, Any], show: Callable[[dict[str, Any]], None]) -> None:
    show(result)
    sys.stdout.flush()
    for warning in result["warnings"]:
        warn(f"warning: {warning}")


def _table(*headings: str, text: tuple[str, ...]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        is_text = heading in text
        justify: Any = "left" if is_text else "right"
        table.add_column(heading, justify=justify, overflow="fold", no_wrap=not is_text)
    return table


def _print_scores(result: dict[str, Any]) -> None:
    from ole.comparisons.plot import printable

    in_pieces = result["groups"] > 1
    first = "group" if in_pieces else "rank"
    table = _table(first, "item", "score", "se", "95% interval", "P(best)", "n", text=("item",))
    ranked = list(enumerate(result["items"][:MAX_PRINTED], start=1))
    for rank, item in sorted(ranked, key=lambda entry: entry[1]["group"]):
        table.add_row(
            str(item["group"] if in_pieces else rank),
            printable(item["name"], 80),
            f"{item['score']:+.3f}",
            f"{item['se']:.3f}",
            f"{item['low']:+.3f} to {item['high']:+.3f}",
            f"{item['p_best']:.1%}",
            f"{item['comparisons']:,}",
        )
    console().print(table)
    if len(ranked) < len(result["items"]):
        console().print(f"These are the top {MAX_PRINTED:,}; --json lists them all.")
    if result["effects"]:
        _print_effects(result["effects"])
    console().print(f"Read as: {result['read_as']}.", soft_wrap=True)
    state = "converged" if result["converged"] else "has NOT converged"
    rhat = result["sampler"]["rhat"]
    ending = (
        f"Gaussian approximation {state}" if rhat is None else f"sampler {state} (R-hat {rhat:.3f})"
    )
    console().print(
        f"{result['comparisons']:,} comparisons of {len(result['items']):,} items. The {ending}."
    )


def _print_effects(effects: list[dict[str, Any]]) -> None:
    table = _table("effect", "log-odds", "se", "95% interval", text=("effect",))
    for effect in effects:
        interval = "{low:+#.3g} to {high:+#.3g}" if effect["identified"] else "not identified"
        cells = ("{name}", "{value:+#.3g}", "{se:#.3g}", interval)
        table.add_row(*(cell.format(**effect) for cell in cells))
    console().print("", table, "", sep="")


def _print_pairs(result: dict[str, Any]) -> None:
    from ole.comparisons.plot import printable

    gain = f"gain for {result['goal']} (nats)"
    table = _table("compare", "with", gain, text=("compare", "with"))
    for (first, second), nats in zip(result["pairs"], result["gains"], strict=True):
        table.add_row(printable(first, 80), printable(second, 80), f"{nats:.3g}")
    console().print(table)
    warn(f"Read as: {result['read_as']}.")  # so that standard output holds the questions alone


def _print_certificate(result: dict[str, Any]) -> None:
    terms, classical = result["terms"], result["pac_bayes_kl"]
    rows = [
        ("  empirical risk", result["empirical_risk"], "m = {comparisons:,}"),
        ("+ smoothing, twice", terms["smoothing"], "L = {lipschitz:.3g}, h = {bandwidth:.3g}, "
         "d = {dimension}"),
        ("+ complexity", terms["complexity"], "KL ≤ {kl:.4g}, σ₀ = {sigma0:g}, δ over {choices:,} "
         "choices"),
        ("= bound", result["bound"], "Theorem 3.2, as proved"),
        ("  coin flip", result["coin_flip"], "ln 2"),
        ("  PAC-Bayes-kl", classical["bound"],
         f"for the ensemble plus noise of sd {classical['bandwidth']:.3g}"),
    ]  # fmt: skip
    verdict = "better than" if result["beats_coin_flip"] else "no better than"
    lines = [
        f"Expected log-loss in nats; each bound fails with probability at most {result['delta']:g}",
        *(f"{label:<19}{value:7.4f}  {note.format(**result)}" for label, value, note in rows),
        f"The bound is {verdict} a coin flip.",
        f"The logit bound {result['logit_bound']:g} clips {result['clipped_share']:.1%} of the "
        "ensemble's logits on this file.",
        f"Read as: {result['read_as']}.",
        "Assumptions:",
        *(fill(f"- {text}", 79, subsequent_indent="  ") for text in result["assumptions"]),
    ]
    console().print("\n".join(lines))
