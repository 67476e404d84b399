"""`ole fit`, `ole next` and `ole certify`: the commands that take a file of comparisons."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

import typer
from rich.cells import cell_len

from ole.cli.comparison_options import Shared, takes_comparisons
from ole.cli.terminal import JsonFlag, print_json, printable, warn

MAX_PRINTED = 2000


@takes_comparisons
def fit(
    shared: Shared,
    plot: Annotated[Path | None, typer.Option(help="Draw the ranking: PNG, SVG or PDF.")] = None,
    compare: Annotated[
        list[str] | None, typer.Option(help="Two items as A,B: is A better? May be repeated.")
    ] = None,
    anchor: Annotated[str | None, typer.Option(help="Measure scores from this item.")] = None,
    scale: Annotated[str, typer.Option(help="log-odds or elo.")] = "log-odds",
    cluster: Annotated[
        list[str] | None,
        typer.Option(help="A column that dependent rows share, or none. May be repeated."),
    ] = None,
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
    result = comparisons.fit(
        **shared,
        compare=compare or (),
        anchor=anchor,
        scale=scale,
        cluster=cluster or None,
        position=position,
        covariates=covariate or (),
        ties=ties,
    )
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
    """Bound the ensemble's log-loss on future comparisons (Theorem 3.2, as repaired)."""
    from ole import comparisons

    result = comparisons.certify(**shared, delta=delta, logit_bound=logit_bound)
    _report(result, print_json if json else _print_certificate)


def _report(result: dict[str, Any], show: Callable[[dict[str, Any]], None]) -> None:
    show(result)
    sys.stdout.flush()
    for warning in result["warnings"]:
        warn(f"warning: {warning}")


def _say(*lines: str) -> None:
    print(printable("\n".join(lines)))


def _table(headings: Sequence[str], rows: list[list[str]], text: Sequence[str]) -> list[str]:
    """Its lines. Rich would take seconds over thousands of rows, and fold the names."""
    columns = []
    for cells in zip(headings, *rows, strict=True):
        sizes = [cell_len(cell) for cell in cells]
        width, is_text = max(sizes), cells[0] in text
        pads = (" " * (width - size) for size in sizes)
        columns.append(
            [c + pad if is_text else pad + c for c, pad in zip(cells, pads, strict=True)]
        )
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def _print_scores(result: dict[str, Any]) -> None:
    from ole.comparisons.wording import lead, scale, score, short

    items, in_pieces = result["items"], result["groups"] > 1
    places = {item["name"]: place for place, item in enumerate(items, start=1)}
    rows = [
        [
            *([str(item["group"])] if in_pieces else []),
            str(places[item["name"]]),
            short(item["name"], 80),
            score(result, item["score"]),
            f"{score(result, item['low'])} to {score(result, item['high'])}",
            "–".join(dict.fromkeys([str(item["rank_low"]), str(item["rank_high"])])),
            f"{item['p_best']:.1%}",
            f"{item['comparisons']:,}",
            f"#{places[below['name']]} by {lead(result, below)}"
            if (below := item["leads"])
            else "",
        ]
        for item in sorted(items[:MAX_PRINTED], key=lambda item: item["group"])
    ]
    headings = ["#", "item", "score", "95% interval", "rank", "P(best)", "n", "clearly leads"]
    _say(*_table(["group"] * in_pieces + headings, rows, text=("item", "clearly leads")))
    if len(rows) < len(items):
        _say(f"These are the top {MAX_PRINTED:,}; --json lists them all.")
    if result["differences"]:
        _print_differences(result)
    if result["effects"]:
        _print_effects(result["effects"])
    state = "converged" if result["converged"] else "has NOT converged"
    rhat = result["sampler"]["rhat"]
    ending = (
        f"Gaussian approximation {state}" if rhat is None else f"sampler {state} (R-hat {rhat:.3f})"
    )
    _say(
        "",
        f"Scores are {scale(result)}.",
        "Ranks hold with 95%. A lead is over the nearest clearly worse item, ± its se.",
        f"Read as: {result['read_as']}.",
        f"{result['comparisons']:,} comparisons of {len(items):,} items. The {ending}.",
    )


def _print_differences(result: dict[str, Any]) -> None:
    from ole.comparisons.wording import lead, score, short

    rows = [
        [
            short(pair["first"], 80),
            short(pair["second"], 80),
            lead(result, pair),
            f"{score(result, pair['low'], '+')} to {score(result, pair['high'], '+')}",
            f"{pair['p_better']:.1%}",
        ]
        for pair in result["differences"]
    ]
    headings = ("first", "second", "difference", "95% interval", "P(first is better)")
    _say("", *_table(headings, rows, text=("first", "second")))


def _print_effects(effects: list[dict[str, Any]]) -> None:
    rows = []
    for effect in effects:
        interval = "{low:+#.3g} to {high:+#.3g}" if effect["identified"] else "not identified"
        cells = ("{name}", "{value:+#.3g}", "{se:#.3g}", interval)
        rows.append([cell.format(**effect) for cell in cells])
    _say("", *_table(("effect", "log-odds", "se", "95% interval"), rows, text=("effect",)))


def _print_pairs(result: dict[str, Any]) -> None:
    from ole.comparisons.wording import short

    rows = [
        [short(first, 80), short(second, 80), f"{nats:.3g}"]
        for (first, second), nats in zip(result["pairs"], result["gains"], strict=True)
    ]
    headings = ("compare", "with", f"gain for {result['goal']} (nats)")
    _say(*_table(headings, rows, text=("compare", "with")))
    warn(f"Read as: {result['read_as']}.")  # so that standard output holds the questions alone


def _print_certificate(result: dict[str, Any]) -> None:
    terms, classical = result["terms"], result["pac_bayes_kl"]
    rows = [
        ("  empirical risk", result["empirical_risk"], "m = {comparisons:,}"),
        ("+ smoothing", terms["smoothing"], "L = {lipschitz:.3g}, h = {bandwidth:.3g}, "
         "d = {dimension}"),
        ("+ complexity", terms["complexity"], "KL ≤ {kl:.4g}, σ₀ = {sigma0:g}, δ over {choices:,} "
         "choices"),
        ("= bound", result["bound"], "Theorem 3.2, as repaired"),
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
    _say(*lines)
